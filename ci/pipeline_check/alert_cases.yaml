# For "promtool test rules". Time starts at 0, and ALERTS holds what is firing.
rule_files: [../pipelines/alerts.yaml]
evaluation_interval: 5m
tests:
  - name: a good night is quiet until the next is two hours late
    interval: 5m
    input_series:
      - {series: 'kubectl_sched_job_exit_code', values: 0+0x340}
      - {series: 'kubectl_sched_run_exit_code{source="cluster"}', values: 0+0x340}
      - {series: 'kubectl_sched_run_start_timestamp_seconds{source="cluster"}', values: 0+0x340}
      - {series: 'kubectl_sched_pool_state{source="cluster", pool="gpu", state="passed"}', values: 1+0x340}
      - {series: 'kubectl_sched_pool_state{source="cluster", pool="gpu", state="failed"}', values: 0+0x340}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 25h, exp_samples: []}
      - expr: &firing count by (alertname, pool) (ALERTS{alertstate="firing"})
        eval_time: 27h
        exp_samples: [{labels: '{alertname="SchedNightMissing"}', value: 1}]

  - name: a failed night fires once, and names its broken pool
    interval: 5m
    input_series:
      - {series: 'kubectl_sched_job_exit_code', values: 1+0x30}
      - {series: 'kubectl_sched_run_exit_code{source="cluster"}', values: 1+0x30}
      - {series: 'kubectl_sched_run_start_timestamp_seconds{source="cluster"}', values: 0+0x30}
      - {series: 'kubectl_sched_pool_state{source="cluster", pool="gpu", state="failed"}', values: 1+0x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 2h
        exp_samples:
          - {labels: '{alertname="SchedNightFailed"}', value: 1}
          - {labels: '{alertname="SchedPoolBroken", pool="gpu"}', value: 1}

  - name: an unreachable cluster is a failed night, with no CronJob too
    interval: 5m
    input_series:
      - {series: 'kubectl_sched_run_exit_code{source="unknown"}', values: 3+0x30}
      - {series: 'kubectl_sched_run_start_timestamp_seconds{source="unknown"}', values: 0+0x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 2h, exp_samples: [{labels: '{alertname="SchedNightFailed"}', value: 1}]}

  - name: a job whose run never began fails at once, and is absent after an hour
    interval: 5m
    input_series:
      - {series: 'kubectl_sched_job_exit_code', values: 2+0x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="SchedNightFailed"}', value: 1}]}
      - expr: *firing
        eval_time: 2h
        exp_samples:
          - {labels: '{alertname="SchedNightFailed"}', value: 1}
          - {labels: '{alertname="SchedMetricsAbsent"}', value: 1}

  - name: a sandbox or a dump neither stands in for the cluster nor raises its alerts
    interval: 5m
    input_series:
      - {series: 'kubectl_sched_run_exit_code{source="sandbox"}', values: 0+0x30}
      - {series: 'kubectl_sched_run_start_timestamp_seconds{source="sandbox"}', values: 0+0x30}
      - {series: 'kubectl_sched_run_exit_code{source="dump"}', values: 1+0x30}
      - {series: 'kubectl_sched_pool_state{source="dump", pool="gpu", state="failed"}', values: 1+0x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 2h, exp_samples: [{labels: '{alertname="SchedMetricsAbsent"}', value: 1}]}
