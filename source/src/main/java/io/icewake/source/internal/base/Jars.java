package io.icewake.source.internal.base;

import io.icewake.serializers.internal.Line;

/** The check that every way into Icewake begins with. */
public final class Jars {
  private Jars() {}

  /** Refuses a Flink or an Iceberg that these jars were not built for. */
  public static void check() {
    Line.builtFor()
        .misfit()
        .ifPresent(
            message -> {
              throw new Refusal("%s", message);
            });
  }
}
