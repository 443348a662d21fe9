# Prometheus alerting rules for a nightly "kubectl sched verify --metrics". List this file under rule_files, or put its
# "groups" under the "spec" of a PrometheusRule. The source "unknown" is a run that could not reach its cluster.
groups:
  - name: kubectl-sched
    rules:
      - alert: SchedNightFailed
        # Only the CronJob pushes the first metric. It also covers a job that ended before its run wrote anything.
        expr: |
          kubectl_sched_job_exit_code != 0
          or ignoring (source) kubectl_sched_run_exit_code{source=~"cluster|unknown"} != 0
        labels: {severity: warning}
        annotations:
          summary: The nightly run of kubectl-sched exited with {{ $value }}.
          description: Code 1 is a failure, and any other means that there is no verdict. The job's log says why.

      - alert: SchedNightMissing
        expr: time() - kubectl_sched_run_start_timestamp_seconds{source=~"cluster|unknown"} > 26 * 3600
        labels: {severity: warning}
        annotations:
          summary: kubectl-sched last ran {{ $value | humanizeDuration }} ago.
          description: Check that the nightly job starts, and that its log shows no failed push.

      - alert: SchedMetricsAbsent
        # With several clusters, write this rule once for each, with its label in the selector.
        expr: absent(kubectl_sched_run_start_timestamp_seconds{source=~"cluster|unknown"})
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Prometheus has no run of kubectl-sched on a cluster.
          description: Check that the nightly job has run, and that Prometheus scrapes its Pushgateway or node_exporter.

      - alert: SchedPoolBroken
        expr: kubectl_sched_pool_state{source="cluster", state="failed"} == 1
        labels: {severity: critical}
        annotations:
          summary: The pool {{ $labels.pool }} failed its last check.
          description: For the node, the cause and the fix, run "kubectl sched verify --suite pools".
