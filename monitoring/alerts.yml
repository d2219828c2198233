# Prometheus rules for bin/icewake and for a Flink cluster, whose reporter puts a scope before each name.
groups:
  - name: icewake
    rules:
      - alert: IcewakeLagHigh
        expr: max by (table, target) ({__name__=~"(flink_.+_)?icewake_lag_seconds"}) > 300
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.target }} is {{ $value | humanizeDuration }} behind {{ $labels.table }}"
          description: "A first load or a backlog ends by itself. Otherwise see what icewake status and the log of the job say."

      - alert: IcewakeLagCritical
        expr: max by (table, target) ({__name__=~"(flink_.+_)?icewake_lag_seconds"}) > 3600
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.target }} is {{ $value | humanizeDuration }} behind {{ $labels.table }}"
          description: "A failover would lose that much. Without a pin, the source may also expire the position of the replica."

      # A table that was given up is tried every five minutes, so the window is longer than that.
      # The lag tells it from one whose faults were mended.
      - alert: IcewakeFailing
        expr: >-
          sum by (table, target) (increase({__name__=~"(flink_.+_)?icewake_failures_total"}[10m])) > 0
          and max by (table, target) ({__name__=~"(flink_.+_)?icewake_lag_seconds"}) > 120
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "Replication of {{ $labels.table }} to {{ $labels.target }} keeps failing"
          description: "The log of the job has the cause and the remedy."

      - alert: IcewakeCompactionFailed
        expr: sum by (table, target) (increase({__name__=~"(flink_.+_)?icewake_compaction_failures_total"}[2h])) > 0
        labels:
          severity: warning
        annotations:
          summary: "A compaction of {{ $labels.target }} failed"
          description: "The replica is still exact, but gathers small files and deletes. The log of the job has the cause."

      # A job that stops takes its series with it, which silences the rules above.
      - alert: IcewakeReplicationGone
        expr: >-
          max by (table, target) (max_over_time({__name__=~"(flink_.+_)?icewake_lag_seconds"}[1d]))
          unless on (table, target) {__name__=~"(flink_.+_)?icewake_lag_seconds"}
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No job reports on {{ $labels.target }} any more"
          description: "Its job has stopped or cannot be scraped, or {{ $labels.table }} was dropped. This alert ends after a day."
