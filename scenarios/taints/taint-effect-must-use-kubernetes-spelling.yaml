claim: The API server takes the three taint effects in Kubernetes' spelling, and refuses the capitals of the EKS API.
nodes:
  general: {}
steps:
  - node: {name: general, taint: "dedicated:NO_SCHEDULE"}
    rejected: {field: taints.effect, reason: FieldValueNotSupported}
  - node: {name: general, taint: "dedicated:PREFER_NO_SCHEDULE"}
    rejected: {field: taints.effect, reason: FieldValueNotSupported}
  - node: {name: general, taint: "dedicated:NO_EXECUTE"}
    rejected: {field: taints.effect, reason: FieldValueNotSupported}

  - node: {name: general, taint: ["dedicated:NoSchedule", "dedicated:PreferNoSchedule", "dedicated:NoExecute"]}
  - expect:
      object: node/general-0
      match:
        spec:
          taints:
            - {key: dedicated, effect: NoSchedule}
            - {key: dedicated, effect: PreferNoSchedule}
            - {key: dedicated, effect: NoExecute}
