package io.icewake.source.internal.changelog.reader;

import io.icewake.source.internal.keys.KeyIndexes;
import org.apache.flink.metrics.MetricGroup;

/** Shows the figures of a process's key indexes among those of one of its tasks. */
public final class IndexMetrics {
  private IndexMetrics() {}

  public static void register(KeyIndexes indexes, MetricGroup task) {
    indexes
        .figures()
        .forEach(figure -> task.gauge(figure.exportedName(), figure.value()::getAsLong));
  }
}
