claim: Three simulated nodes stay for a while.
nodes: {big: {count: 3, capacity: {cpu: 64, memory: 256Gi}}}
steps:
  - apply: {pod: p}
  - expect: {pods: pod/p, running: 1, for: 5s}
