claim: Pods can be held, evicted and preempted, and a node can fail.
nodes:
  general: {count: 2, capacity: {cpu: 2, memory: 1Gi}}
steps:
  - apply:
      - {priorityClass: urgent, value: 1000}
      - {deployment: web, replicas: 4, requests: {cpu: 1}}
      - {pdb: web, minAvailable: 3}
  - pod: {unready: deployment/web, count: 1}
  - expect: {object: pdb/web, match: {status: {disruptionsAllowed: 0}}}
  - evict: {pods: deployment/web, outcome: blocked}
  - pod: {release: deployment/web}
  - evict: {pods: deployment/web}
  - expect: {pods: deployment/web, running: 4, evicted: 1}
  - apply: {pod: victim, requests: {memory: 1Gi}, nodeSelector: {kubernetes.io/hostname: "${node.general-1}"}}
  - expect: {pods: pod/victim, running: 1}
  - apply:
      pod: urgent
      priorityClassName: urgent
      requests: {memory: 1Gi}
      nodeSelector: {kubernetes.io/hostname: "${node.general-1}"}
  - expect: {pods: pod/victim, preempted: 1}
  - delete: [pod/urgent, priorityclass/urgent]
  - expect: {pods: deployment/web, running: 4, preempted: 0}
  - node: {name: general-0, ready: false}
  - expect: {pods: deployment/web, unchanged: true, ready: 2}
  - node: {remove: general-0}
  - expect: {pods: deployment/web, running: 2, pending: 2, because: insufficient cpu, nodes: general-1}
