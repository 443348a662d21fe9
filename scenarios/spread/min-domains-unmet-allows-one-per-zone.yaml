claim: With minDomains 3 and only two zones, each zone takes one replica and the rest wait for a third zone.
nodes:
  general: {count: 2, zones: [a, b]}
  third: {zones: [c], later: true}
steps:
  - apply:
      deployment: web
      replicas: 6
      topologySpreadConstraints:
        - &three-zones
          topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          minDomains: 3
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: web}}
  - expect:
      pods: deployment/web
      running: 2
      pending: 4
      because: topology-spread
      spread: {by: topology.kubernetes.io/zone, counts: [1, 1]}
  - patch: {deployment: web, topologySpreadConstraints: [{<<: *three-zones, whenUnsatisfiable: ScheduleAnyway}]}
    rejected: {field: topologySpreadConstraints.minDomains, reason: FieldValueInvalid}

  - node: {add: third}
  - expect: {pods: deployment/web, running: 6, spread: {by: topology.kubernetes.io/zone, counts: [2, 2, 2]}}
