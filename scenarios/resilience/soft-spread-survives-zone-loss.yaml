claim: When a zone fails under a soft spread, its replicas are replaced in the other two and all nine run again.
nodes:
  healthy: {count: 2, zones: [a, b], capacity: &large {cpu: 64, memory: 256Gi}}
  lost: {zones: [c], capacity: *large}
steps:
  - apply:
      deployment: web
      replicas: 9
      tolerations: # leave a failed node at once, not after five minutes
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 0}
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: web}}
  - expect: {pods: deployment/web, running: 9, spread: {by: topology.kubernetes.io/zone, counts: [3, 3, 3]}}

  - node: {name: lost, ready: false}
  # Evictions are not counted: a replacement can land on the node before its NoSchedule taint does, and leave again.
  - expect:
      pods: deployment/web
      running: 9
      nodes: healthy
      spread: {by: topology.kubernetes.io/zone, counts: [4, 5, 0]}
