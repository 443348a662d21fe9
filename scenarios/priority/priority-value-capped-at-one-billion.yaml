claim: Your own PriorityClass can be worth one billion at most, and the two system classes rank above that.
steps:
  - apply: {priorityClass: too-high, value: 1000000001}
    rejected: {field: value, reason: FieldValueForbidden}
  - apply: {priorityClass: highest, value: 1000000000}
  - expect: {object: priorityclass/highest, match: {value: 1000000000}}

  - expect: {object: priorityclass/system-cluster-critical, match: {value: 2000000000}}
  - expect: {object: priorityclass/system-node-critical, match: {value: 2000001000}}
