claim: A pod chooses between a busy node and an empty one, which shows how the scheduler scores them.
nodes:
  busy: {capacity: {cpu: 8, memory: 32Gi}}
  empty: {capacity: {cpu: 8, memory: 32Gi}}
steps:
  - apply: {pod: tenant, nodeName: "${node.busy-0}", requests: {cpu: 6, memory: 24Gi}}
  - expect: {pods: pod/tenant, running: 1}
  - apply: {pod: probe, requests: {cpu: 1, memory: 4Gi}}
  - expect: {pods: pod/probe, running: 1}
