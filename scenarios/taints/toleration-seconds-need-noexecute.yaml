claim: A toleration may have tolerationSeconds only when its effect is NoExecute.
nodes:
  general: {}
steps:
  - apply:
      pod: web
      tolerations: [&timed {key: maintenance, operator: Exists, effect: NoSchedule, tolerationSeconds: 60}]
    rejected: {field: tolerations.effect, reason: FieldValueInvalid}

  - apply: {pod: web, tolerations: [{<<: *timed, effect: NoExecute}]}
  - expect: {pods: pod/web, running: 1}
