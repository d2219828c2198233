package io.icewake.source.internal.keys;

import java.util.function.LongSupplier;

/** A metric of a process's key indexes. A name that ends in {@code .total} is that of a counter. */
public record IndexFigure(String name, String description, LongSupplier value) {
  public boolean counts() {
    return name.endsWith(".total");
  }

  /** As Prometheus writes it. */
  public String exportedName() {
    return name.replace('.', '_');
  }
}
