claim: A PriorityClass needs a lower-case DNS name that does not start with "system-".
steps:
  - apply: {priorityClass: system-custom, value: 1000}
    rejected: {field: metadata.name, reason: FieldValueForbidden}
  - apply: {priorityClass: Bad_Name, value: 1000}
    rejected: {field: metadata.name, reason: FieldValueInvalid}

  - apply: {priorityClass: good-name, value: 1000}
  - expect: {object: priorityclass/good-name, match: {value: 1000}}
