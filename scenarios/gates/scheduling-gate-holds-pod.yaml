claim: A scheduling gate holds its own pod, and no other, off a free node until it is removed; none can be added later.
nodes:
  general: {}
steps:
  - apply:
      - {pod: gated, schedulingGates: [&dataset {name: example.com/dataset-ready}]}
      - {pod: plain}
  - expect: {pods: pod/plain, running: 1}
  - expect:
      pods: pod/gated
      pending: 1
      because: gate
      match: {status: {conditions: [{type: PodScheduled, status: "False", reason: SchedulingGated}]}}
  - patch: {pod: gated, schedulingGates: [*dataset, {name: example.com/quota-granted}]}
    rejected: {field: schedulingGates.name, reason: FieldValueForbidden}

  - patch: {pod: gated, schedulingGates: null}
  - expect: {pods: pod/gated, running: 1}
