claim: Node affinity has no Gte or Lte operator, and the API server refuses both. For "at least 100", write Gt 99.
nodes:
  general: {}
steps:
  - apply:
      - pod: required-gte
        affinity: &required-gte
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions: [&gte {key: karpenter.k8s.aws/instance-local-nvme, operator: Gte, values: ["100"]}]
      - {deployment: required-gte, affinity: *required-gte}
      - pod: preferred-gte
        affinity:
          nodeAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - {weight: 100, preference: {matchExpressions: [*gte]}}
      - pod: required-lte
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{<<: *gte, operator: Lte}]}]
    rejected: {field: matchExpressions.operator, reason: FieldValueInvalid}

  - apply:
      pod: preferred-gt
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, preference: {matchExpressions: [{<<: *gte, operator: Gt, values: ["99"]}]}}
  - expect: {pods: pod/preferred-gt, running: 1}
