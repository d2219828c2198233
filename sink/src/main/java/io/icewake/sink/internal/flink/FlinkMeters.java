package io.icewake.sink.internal.flink;

import io.icewake.sink.internal.schedule.MeterExport;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;

/** One replica's figures among the metrics of the enumerator. */
final class FlinkMeters implements MeterExport {
  private final String target;
  private final MetricGroup owned;
  private final MetricGroup figures;

  FlinkMeters(MetricGroup parent, String source, String target) {
    this.target = target;
    this.owned = parent.addGroup("target", target);
    this.figures = owned.addGroup("table", source);
  }

  @Override
  public void gauge(String name, Supplier<Number> value) {
    figures.gauge(name, value::get);
  }

  @Override
  public void counter(String name, AtomicLong count) {
    figures.counter(name, new Shown(count));
  }

  /** Under the name and labels that Iceberg's own maintenance gives it. */
  @Override
  public void compactionFailures(AtomicLong count) {
    figures
        .addGroup("maintenance")
        .addGroup("tableName", target)
        .addGroup("taskName", "RewriteDataFiles")
        .addGroup("taskIndex", "0")
        .counter("error", new Shown(count));
  }

  /**
   * The group outlives a failover, and would go on showing these figures instead of the new ones.
   */
  @Override
  public void close() {
    if (owned instanceof AbstractMetricGroup<?> group) {
      group.close();
    }
  }

  private static final class Shown extends SimpleCounter {
    private final AtomicLong count;

    Shown(AtomicLong count) {
      this.count = count;
    }

    @Override
    public long getCount() {
      return count.get();
    }
  }
}
