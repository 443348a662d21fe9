claim: A taint's value may be empty or up to 63 characters long, and must start with a letter or a digit.
nodes:
  general: {}
steps:
  - node:
      name: general
      taint: long=vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv:NoSchedule # 64
    rejected: {field: taints.value, reason: FieldValueInvalid}
  - node: {name: general, taint: "odd=_underscore:NoSchedule"}
    rejected: {field: taints.value, reason: FieldValueInvalid}

  - node:
      name: general
      taint:
        - empty:NoSchedule
        - long=vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv:NoSchedule # 63
  - expect:
      object: node/general-0
      match:
        spec:
          taints:
            - {key: empty, value: null}
            - {key: long, value: vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv}
