claim: A GPU is asked for by a whole-number limit, with an equal request or none; anything else is refused.
nodes:
  gpu:
    taints: nvidia.com/gpu:NoSchedule
    devices: {nvidia.com/gpu: 1}
steps:
  - apply:
      - {pod: request-only, requests: {nvidia.com/gpu: 1}}
      - {deployment: request-only, requests: {nvidia.com/gpu: 1}}
    rejected: {field: resources.limits, reason: FieldValueRequired}
  - apply: {pod: unequal, requests: {nvidia.com/gpu: 1}, limits: {nvidia.com/gpu: 2}}
    rejected: {field: resources.requests, reason: FieldValueInvalid}
  - apply: {pod: half, limits: {nvidia.com/gpu: 0.5}}
    rejected: {field: resources.limits, reason: FieldValueInvalid}

  - apply: &limit-only
      pod: limit-only
      limits: {nvidia.com/gpu: 1}
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
  - expect:
      pods: pod/limit-only
      running: 1
      match: {spec: {containers: [{resources: {requests: {nvidia.com/gpu: 1}}}]}}
  - delete: pod/limit-only
  - apply: {<<: *limit-only, pod: equal, requests: {nvidia.com/gpu: 1}}
  - expect: {pods: pod/equal, running: 1}
