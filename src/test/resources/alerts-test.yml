rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a table that is stuck alerts, under both names, and one that catches up does not
    interval: 1m
    input_series:
      - series: icewake_lag_seconds{table="s", target="launcher"}
        values: 0+60x80
      - series: flink_jobmanager_job_operator_coordinator_enumerator_target_table_icewake_lag_seconds{table="s", target="cluster"}
        values: 0+60x80
      - series: icewake_lag_seconds{table="s", target="busy"}
        values: 0 400 400 0x80
    promql_expr_test:
      - expr: count by (alertname, target) (ALERTS{alertstate="firing"})
        eval_time: 8m
      - expr: count by (alertname, target) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="IcewakeLagHigh", target="launcher"}', value: 1}
          - {labels: '{alertname="IcewakeLagHigh", target="cluster"}', value: 1}
      - expr: count by (alertname, target) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - {labels: '{alertname="IcewakeLagHigh", target="launcher"}', value: 1}
          - {labels: '{alertname="IcewakeLagHigh", target="cluster"}', value: 1}
          - {labels: '{alertname="IcewakeLagCritical", target="launcher"}', value: 1}
          - {labels: '{alertname="IcewakeLagCritical", target="cluster"}', value: 1}

  - name: a failure every five minutes alerts, and faults that were mended do not
    interval: 1m
    input_series:
      - series: flink_jobmanager_job_operator_coordinator_enumerator_target_table_icewake_failures_total{table="s", target="broken"}
        values: 0x4 1x4 2x4 3x4 4x4 5x4 6x4
      - series: flink_jobmanager_job_operator_coordinator_enumerator_target_table_icewake_lag_seconds{table="s", target="broken"}
        values: 0x4 60+7x30
      - series: icewake_failures_total{table="s", target="mended"}
        values: 0x14 3+4x6 27x20
      - series: icewake_lag_seconds{table="s", target="mended"}
        values: 0x14 60+60x6 0x20
      - series: icewake_failures_total{table="s", target="twice"}
        values: 0x14 1x7 2x20
      - series: icewake_lag_seconds{table="s", target="twice"}
        values: 0x40
      - series: icewake_compaction_failures_total{table="s", target="compacted"}
        values: 0x24 1x10
    promql_expr_test:
      - expr: count by (alertname, target) (ALERTS{alertstate="firing"})
        eval_time: 15m
      - expr: count by (alertname, target) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="IcewakeFailing", target="broken"}', value: 1}
          - {labels: '{alertname="IcewakeCompactionFailed", target="compacted"}', value: 1}

  - name: a job that stops alerts, and one that restarts does not
    interval: 1m
    input_series:
      - series: icewake_lag_seconds{table="s", target="stopped"}
        values: 0x10 stale
      - series: icewake_lag_seconds{table="s", target="restarted"}
        values: 0x10 stale _ 0x30
    promql_expr_test:
      - expr: count by (alertname, target) (ALERTS{alertstate="firing"})
        eval_time: 13m
      - expr: count by (alertname, target) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="IcewakeReplicationGone", target="stopped"}', value: 1}
