claim: >-
  When a zone fails under a hard spread with minDomains 3, its two replicas stay Pending until the zone
  returns, even after its Node is deleted.
nodes:
  healthy: {count: 2, zones: [a, b]}
  lost: {zones: [c]}
steps:
  - apply:
      deployment: web
      replicas: 6
      tolerations: # leave a failed node at once, not after five minutes
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 0}
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          minDomains: 3
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: web}}
  - expect: {pods: deployment/web, running: 6, spread: {by: topology.kubernetes.io/zone, counts: [2, 2, 2]}}
  - node: {name: lost, ready: false}
  # Evictions are not counted: a replacement can land on the node before its NoSchedule taint does, and leave again.
  - expect: {pods: deployment/web, running: 4, nodes: healthy, pending: 2, because: [taint, topology-spread]}
  - node: {remove: lost}
  - expect: {pods: deployment/web, running: 4, pending: 2, because: topology-spread}

  - node: {add: lost}
  - expect: {pods: deployment/web, running: 6, placed: {lost: 2}}
