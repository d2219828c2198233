package io.icewake.cli.internal.status;

import io.icewake.cli.internal.process.Terminal;
import io.icewake.cli.internal.replicas.NamedReplicas;
import io.icewake.cli.internal.replicas.ReplicaLines;
import io.icewake.sink.internal.commit.Holding;
import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.replica.ReplicaReport;
import io.icewake.sink.internal.replica.StatusReader;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Durations;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.Table;

/** Puts a replica's status into words: a table for one that was named, and a line among many. */
final class StatusLines extends ReplicaLines {
  private final boolean isOne;
  private final Optional<Duration> maxLag;

  StatusLines(PrintWriter out, boolean json, boolean isOne, Optional<Duration> maxLag) {
    super(out, json);
    this.isOne = isOne;
    this.maxLag = maxLag;
  }

  @Override
  public int visit(NamedReplicas.Replica replica) {
    String name = replica.target().name();
    TableHandle handle = new TableHandle(replica.target());
    Optional<Table> target = isOne ? Optional.of(handle.require()) : handle.look();
    if (target.isEmpty()) {
      print(object(replica).put("state", "missing"), List.of(name + ": not replicated yet"));
      return maxLag.isPresent() ? 1 : 0;
    } else if (!isOne && replica.source() == null && !StatusReader.isOrWasReplica(target.get())) {
      return passOver(replica);
    }
    ReplicaReport report = StatusReader.report(replica.source(), target.get());
    boolean isLate = maxLag.filter(report::mayLagMoreThan).isPresent();
    ObjectNode json = json(replica, report);
    maxLag.ifPresent(limit -> json.put("over_max_lag", isLate));
    String late = isLate ? " (over --max-lag)" : "";
    print(json, isOne ? table(replica, report, late) : List.of(name + ": " + line(report) + late));
    return isLate ? 1 : 0;
  }

  private static ObjectNode json(NamedReplicas.Replica replica, ReplicaReport report) {
    Optional<ReplicaStatus> status = report.status();
    Holding holding = report.holding();
    ObjectNode json =
        object(replica)
            .put("mode", report.mode())
            .put("position", Objects.toString(holding.snapshotId(), null))
            .put("head", status.map(ReplicaStatus::head).map(String::valueOf).orElse(null))
            .put("snapshots_behind", status.map(ReplicaStatus::snapshotsBehind).orElse(null))
            .put(
                "lag_seconds",
                status.map(known -> BigDecimal.valueOf(known.lag().toMillis(), 3)).orElse(null))
            .put("position_expired", status.map(ReplicaStatus::positionExpired).orElse(null))
            .put("target_changed", report.targetChanged());
    return status.isPresent()
        ? json
        : json.put("state", report.promotion().isPresent() ? "promoted" : "following")
            .put("position_time", Objects.toString(holding.snapshotTime(), null))
            .put("synced_at", Objects.toString(holding.syncTime(), null))
            .put(
                "promoted_at",
                report.promotion().map(promotion -> promotion.time().toString()).orElse(null));
  }

  private static String line(ReplicaReport report) {
    if (report.promotion().isPresent()) {
      return "promoted "
          + time(report.promotion().get().time())
          + ", with "
          + describe(report.holding());
    }
    return report.mode()
        + " mode, "
        + report
            .status()
            .map(
                status ->
                    (status.isCaughtUp()
                            ? "up to date"
                            : Terminal.count(status.snapshotsBehind(), "snapshot")
                                + " and "
                                + lag(status)
                                + " behind")
                        + (status.position() == null ? "" : ", at snapshot " + status.position())
                        + positionNote(status)
                        + targetNote(status))
            .orElseGet(() -> holding(report));
  }

  private static List<String> table(
      NamedReplicas.Replica replica, ReplicaReport report, String late) {
    TableAddress source = replica.source();
    ReplicaStatus status = report.status().orElse(null);
    if (source == null || status == null) {
      return List.of(
          "target            " + replica.target().name(),
          "mode              " + report.mode(),
          "state             "
              + report
                  .promotion()
                  .map(promotion -> "promoted " + time(promotion.time()))
                  .orElse("following"),
          "position          " + holding(report) + late);
    }
    return List.of(
        "source            " + source.name(),
        "target            " + replica.target().name() + targetNote(status),
        "mode              " + status.mode(),
        "position          "
            + Objects.toString(status.position(), "no snapshot")
            + positionNote(status),
        "head              " + Objects.toString(status.head(), "no snapshot"),
        "snapshots behind  " + status.snapshotsBehind(),
        "lag               " + lag(status) + late);
  }

  private static String holding(ReplicaReport report) {
    return describe(report.holding())
        + (report.targetChanged() ? " (changed by something else since)" : "");
  }

  private static String lag(ReplicaStatus status) {
    return status.lag().isZero() ? "0s" : Durations.format(status.lag());
  }

  private static String targetNote(ReplicaStatus status) {
    if (!status.targetChanged()) {
      return "";
    }
    return status.mode() == Mode.MIRROR
        ? " (has changes that its source lacks: replicate with --keep-diverged-as)"
        : " (changed by something else: replicate with --resync)";
  }

  private static String positionNote(ReplicaStatus status) {
    if (status.positionExpired()) {
      return " (expired on the source: replicate with --resync)";
    }
    // A mirror also follows refs and columns, which change no head.
    return status.mode() != Mode.MIRROR
            && status.snapshotsBehind() > 0
            && Objects.equals(status.position(), status.head())
        ? " (rolled back on the source, which has given the id to another snapshot)"
        : "";
  }
}
