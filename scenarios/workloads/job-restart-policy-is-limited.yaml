claim: >-
  A Job cannot have restartPolicy Always. With Never, a failed pod is replaced by a new one, and with
  backoffLimit 2 the third failure fails the Job.
nodes:
  general: {}
steps:
  - apply: {job: always, restartPolicy: Always}
    rejected: {field: spec.restartPolicy}

  # Two at a time, since the wait before a replacement starts at ten seconds and doubles.
  - apply: {job: flaky, restartPolicy: Never, backoffLimit: 2, parallelism: 2, completions: 2}
  - pod: {fail: job/flaky, count: 1}
  - expect: {pods: job/flaky, failed: 1, running: 2}
  - pod: {fail: job/flaky}
  - expect:
      object: job/flaky
      match: {status: {failed: 3, conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded}]}}
  - expect: {pods: job/flaky, failed: 3, total: 0}
