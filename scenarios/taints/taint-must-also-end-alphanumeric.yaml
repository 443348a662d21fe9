claim: A taint's key and value must end with a letter or a digit, as well as start with one.
nodes:
  general: {}
steps:
  - node: {name: general, taint: "a-:NoSchedule"}
    rejected: {field: taints.key, reason: FieldValueInvalid}
  - node: {name: general, taint: "a.:NoSchedule"}
    rejected: {field: taints.key, reason: FieldValueInvalid}
  - node: {name: general, taint: "a=a-:NoSchedule"}
    rejected: {field: taints.value, reason: FieldValueInvalid}

  - node: {name: general, taint: ["a-1=a-1:NoSchedule", "a.b:NoSchedule"]}
  - expect: {object: node/general-0, match: {spec: {taints: [{key: a-1, value: a-1}, {key: a.b}]}}}
