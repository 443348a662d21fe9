claim: A taint key with no prefix has up to 63 letters, digits, dashes, underscores and dots, and starts alphanumeric.
nodes:
  general: {}
steps:
  - node: {name: general, taint: "kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk:NoSchedule"} # 64
    rejected: {field: taints.key, reason: FieldValueInvalid}
  - node: {name: general, taint: "-leading-dash:NoSchedule"}
    rejected: {field: taints.key, reason: FieldValueInvalid}
  - node: {name: general, taint: "with space:NoSchedule"}
    rejected: {field: taints.key, reason: FieldValueInvalid}
  - node: {name: general, taint: "example.com/two/slashes:NoSchedule"}
    rejected: {field: taints.key, reason: FieldValueInvalid}

  - node:
      name: general
      taint:
        - kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk:NoSchedule # 63
        - 9a-b_c.D:NoSchedule
  - expect:
      object: node/general-0
      match:
        spec:
          taints:
            - key: kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk
            - key: 9a-b_c.D
