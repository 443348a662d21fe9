claim: A Deployment's or a StatefulSet's selector cannot be changed, though its pods' other labels can.
nodes:
  general: {}
steps:
  - apply: [{deployment: web}, {statefulset: db}]
  - patch:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: &narrower
        selector: {matchLabels: {tier: gold}}
        template: {metadata: {labels: {tier: gold}}}
    rejected: {field: spec.selector, reason: FieldValueInvalid}
  - patch: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: *narrower}
    rejected: {field: [spec.selector, spec]} # before 1.37, the whole spec is blamed

  - patch:
      - {deployment: web, labels: {tier: gold}}
      - {statefulset: db, labels: {tier: gold}}
  - expect: {pods: tier=gold, running: 2}
