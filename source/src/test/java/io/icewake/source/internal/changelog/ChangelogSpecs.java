package io.icewake.source.internal.changelog;

import io.icewake.source.internal.changelog.spec.Callers;
import io.icewake.source.internal.changelog.spec.ChangelogRequest;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.flink.TableLoader;

/** For tests of one part of the source, without a job. */
public final class ChangelogSpecs {
  private ChangelogSpecs() {}

  /** The table's whole history, up to its head. */
  public static ChangelogSpec of(TableLoader loader) {
    Map<String, String> options =
        Map.of(
            "streaming",
            "false",
            "starting-strategy",
            "INCREMENTAL_FROM_EARLIEST_SNAPSHOT",
            "max-allowed-planning-failures",
            "0");
    return ChangelogSpec.of(
        new ChangelogRequest(
            loader,
            options,
            Callers.SQL,
            UnaryOperator.identity(),
            List.of(),
            Expressions.alwaysTrue(),
            List.of()),
        shape -> 1,
        false);
  }
}
