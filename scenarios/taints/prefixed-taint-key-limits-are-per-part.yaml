claim: A prefixed taint key has two limits, 253 characters before the slash and 63 after it, and none on the whole.
nodes:
  general: {}
steps:
  - node: # 76 characters in all, 64 of them in the name
      name: general
      taint: example.com/kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk:NoSchedule
    rejected: {field: taints.key, reason: FieldValueInvalid}
  - node: # 254 in the prefix
      name: general
      taint: "ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.\
        ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.\
        ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.\
        pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/name:NoSchedule"
    rejected: {field: taints.key, reason: FieldValueInvalid}

  - node: # 253, the slash and 63 make 317
      name: general
      taint: "ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.\
        ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.\
        ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp.\
        ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/\
        kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk=longest:NoSchedule"
  - expect:
      object: node/general-0
      match:
        spec:
          taints:
            - key: {$contains: ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp/}
              value: longest
