claim: A NodePool stops launching at its CPU limit, and a node is replaced once it is as old as expireAfter.
requires: {addOns: karpenter}
steps:
  # The kwok provider counts a starting node by its requests, so these are large enough to reach the limit too.
  - apply:
      - apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata: {name: capped}
        spec:
          limits: {cpu: 4}
          template:
            metadata: {labels: {example.com/case: capped}}
            spec:
              requirements:
                - {key: "${provider.prefix}/instance-cpu", operator: In, values: ["2"]}
      - deployment: web
        replicas: 3
        nodeSelector: {example.com/case: capped}
        requests: {cpu: 1200m}
  - expect:
      pods: deployment/web
      running: 2
      pending: 1
      because: insufficient cpu
      event: {reason: FailedScheduling, message: limits}
  - expect: {object: nodeclaim, count: 2}
  - patch: {kind: NodePool, metadata: {name: capped}, spec: {limits: {cpu: 6}}}
  - expect: {pods: deployment/web, running: 3}
  - delete: [deployment/web, nodepool/capped]
  # A budget of 0 stops drift but not expiry, so the patch below changes only the replacement.
  - apply:
      - apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata: {name: brief}
        spec:
          limits: {cpu: 4}
          disruption: {budgets: [{nodes: "0"}]}
          template:
            spec:
              expireAfter: 30s
              requirements:
                - {key: "${provider.prefix}/instance-cpu", operator: In, values: ["2"]}
      - {deployment: api}
  - expect:
      object: nodeclaim
      count: 1
      match: {spec: {expireAfter: {$contains: 30s}}}
  - patch:
      kind: NodePool
      metadata: {name: brief}
      spec:
        template:
          spec:
            expireAfter: 240h
  - expect:
      object: nodeclaim
      count: 0
      match: {spec: {expireAfter: {$contains: 30s}}}
      notBefore: 15s
  - expect:
      object: nodeclaim
      count: 1
      match: {spec: {expireAfter: {$contains: 240h}}}
  - expect: {pods: deployment/api, running: 1}
