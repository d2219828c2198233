package io.icewake.sink.internal.schedule;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** A second home for one replica's figures, beside Micrometer's global registry. */
public interface MeterExport extends AutoCloseable {
  MeterExport NONE = new MeterExport() {};

  default void gauge(String name, Supplier<Number> value) {}

  default void counter(String name, AtomicLong count) {}

  default void compactionFailures(AtomicLong count) {}

  @Override
  default void close() {}
}
