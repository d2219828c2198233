package io.icewake.sink.internal.schedule;

import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.SharedResources;
import io.icewake.source.internal.keys.IndexFigure;
import io.icewake.source.internal.keys.KeyIndexes;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Metrics;
import java.util.List;

/** The figures of a process's key indexes, in Micrometer's global registry. */
public final class IndexMeters implements AutoCloseable {
  private static final SharedResources<KeyIndexes, IndexMeters> SHOWN = new SharedResources<>(0);

  private final List<Meter> meters;

  private IndexMeters(KeyIndexes indexes) {
    meters = indexes.figures().stream().map(this::meter).toList();
  }

  /** They show until all workers that share the indexes have let go. */
  public static Hold register(KeyIndexes indexes) {
    Hold hold = SHOWN.hold(indexes);
    var unused = SHOWN.get(indexes, () -> new IndexMeters(indexes));
    return hold;
  }

  @Override
  public void close() {
    meters.forEach(Metrics.globalRegistry::remove);
  }

  private Meter meter(IndexFigure figure) {
    return figure.counts()
        ? FunctionCounter.builder(
                figure.name().replace(".total", ""),
                this,
                unused -> (double) figure.value().getAsLong())
            .description(figure.description())
            .register(Metrics.globalRegistry)
        : Gauge.builder(figure.name(), figure.value()::getAsLong)
            .description(figure.description())
            .register(Metrics.globalRegistry);
  }
}
