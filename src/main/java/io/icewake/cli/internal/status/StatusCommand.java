package io.icewake.cli.internal.status;

import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.cli.internal.process.Terminal;
import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.replica.StatusReader;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Durations;
import io.icewake.source.internal.base.Refusal;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Reads a replica's position from the two tables alone. */
@Command(
    name = "status",
    description = "Show how far a replica is behind its source. No job needs to run.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  icewake status /data/orders /backup/orders",
      "  icewake status prod.shop.orders dr.shop.orders --json"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class StatusCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ConfigFileFlag configOption;

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description = "A table's folder, or catalog.namespace.table.")
  String source;

  @Parameters(index = "1", paramLabel = "TARGET", description = "Its replica.")
  String target;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public Integer call() {
    Config config = configOption.load();
    if (config.pattern(source).isPresent()) {
      throw new Refusal("Cannot show the status of the pattern %s: name one table", source);
    }
    TableAddress from = config.table(source);
    TableAddress to = config.table(target);
    ReplicaStatus status = StatusReader.read(from, to);
    PrintWriter out = spec.commandLine().getOut();
    out.println(json ? json(from, to, status) : text(from, to, status));
    return 0;
  }

  /** Snapshot ids are strings, since many readers of JSON would round them. */
  private static String json(TableAddress source, TableAddress target, ReplicaStatus status) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("source", source.name())
        .put("target", target.name())
        .put("mode", status.mode().toString())
        .put("position", Objects.toString(status.position(), null))
        .put("head", Objects.toString(status.head(), null))
        .put("snapshots_behind", status.snapshotsBehind())
        .put("lag_seconds", BigDecimal.valueOf(status.lag().toMillis(), 3))
        .put("position_expired", status.positionExpired())
        .put("target_changed", status.targetChanged())
        .toString();
  }

  private static String positionNote(ReplicaStatus status) {
    if (status.positionExpired()) {
      return " (expired on the source: replicate with --resync)";
    }
    return status.snapshotsBehind() > 0 && Objects.equals(status.position(), status.head())
        ? " (rolled back on the source, which has given the id to another snapshot)"
        : "";
  }

  private static String text(TableAddress source, TableAddress target, ReplicaStatus status) {
    return String.join(
        System.lineSeparator(),
        "source            " + Terminal.escape(source.name()),
        "target            "
            + Terminal.escape(target.name())
            + (status.targetChanged()
                ? " (changed by something else: replicate with --resync)"
                : ""),
        "mode              " + status.mode(),
        "position          "
            + Objects.toString(status.position(), "no snapshot")
            + positionNote(status),
        "head              " + Objects.toString(status.head(), "no snapshot"),
        "snapshots behind  " + status.snapshotsBehind(),
        "lag               " + (status.lag().isZero() ? "0s" : Durations.format(status.lag())));
  }
}
