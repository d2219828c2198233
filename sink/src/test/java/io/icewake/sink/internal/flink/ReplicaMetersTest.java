package io.icewake.sink.internal.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.replica.ReplicaCommit;
import io.icewake.sink.internal.schedule.ReplicaMeters;
import io.micrometer.core.instrument.Metrics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.NoOpMetricRegistry;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.runtime.metrics.groups.GenericMetricGroup;
import org.junit.jupiter.api.Test;

class ReplicaMetersTest {
  private final Map<String, Metric> reported = new HashMap<>();
  private final MetricGroup enumerator =
      new GenericMetricGroup(
          new NoOpMetricRegistry() {
            @Override
            @SuppressWarnings("rawtypes")
            public void register(Metric metric, String name, AbstractMetricGroup group) {
              assertThat(((MetricGroup) group).getAllVariables())
                  .containsEntry("<table>", "from")
                  .containsEntry("<target>", "to");
              reported.put(name, metric);
            }

            @Override
            @SuppressWarnings("rawtypes")
            public void unregister(Metric metric, String name, AbstractMetricGroup group) {
              reported.remove(name);
            }
          },
          null,
          "enumerator");

  @Test
  void flinkShowsTheFiguresOfTheLatestMonitorOnly() {
    Duration time = Duration.ofMillis(5);
    for (long rows : new long[] {7, 11}) {
      try (ReplicaMeters meters =
          new ReplicaMeters("from", "to", time, new FlinkMeters(enumerator, "from", "to"))) {
        meters.committed(new ReplicaCommit(1L, 2, rows, 0, 1, 0, 100, time, time, time));

        assertThat(((Counter) reported.get("icewake_rows_total")).getCount()).isEqualTo(rows);
        meters.compactionFailed();
        assertThat(((Counter) reported.get("error")).getCount()).isEqualTo(1);
        assertThat(reported).containsKeys("icewake_lag_seconds", "icewake_snapshots_behind");
      }
      assertThat(reported).isEmpty();
      assertThat(Metrics.globalRegistry.find("icewake.rows").tag("table", "from").meters())
          .isEmpty();
    }
  }
}
