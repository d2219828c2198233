package io.icewake.sink.internal.job;

import io.icewake.sink.internal.job.Preflight.Checked;
import io.icewake.sink.internal.replica.Mode;
import io.icewake.sink.internal.upkeep.Compaction;
import io.icewake.source.internal.base.Faults;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Adds checked replications to a Flink job. */
public final class ReplicationJob {
  private ReplicationJob() {}

  /**
   * Creates the targets that are to be compacted, since Iceberg's operators need them to exist.
   *
   * @param uid tells this replication from any other in the same job
   */
  public static void add(
      StreamExecutionEnvironment env,
      Preflight preflight,
      int parallelism,
      ListenerHandle listener,
      String uid) {
    Set<String> compacted = addCompactions(env, preflight, parallelism, listener);
    List<Route> routes =
        preflight.routes().stream().map(route -> route.withCompacted(compacted)).toList();
    env.fromSource(
            new ReplicaSource(routes, listener),
            WatermarkStrategy.noWatermarks(),
            "Icewake",
            Types.LONG)
        .uid(uid)
        .setParallelism(parallelism)
        .sinkTo(new DiscardingSink<>())
        .name("Commits")
        .uid(uid + "-commits")
        .setParallelism(parallelism);
  }

  /** The tables that get compaction operators. A job's operators are fixed when it starts. */
  public static List<Checked> compacted(Preflight preflight) {
    return preflight.checked().stream()
        .filter(table -> table.preview().mode() == Mode.ROWS && table.route().compaction() != null)
        .toList();
  }

  /** Returns the names of the targets that got operators. */
  private static Set<String> addCompactions(
      StreamExecutionEnvironment env,
      Preflight preflight,
      int parallelism,
      ListenerHandle listener) {
    List<Checked> compacted = compacted(preflight);
    Set<String> targets = new HashSet<>();
    for (Checked table : compacted) {
      try {
        addCompaction(env, table, Math.max(1, parallelism / compacted.size()));
        targets.add(table.tables().target().name());
      } catch (IOException | RuntimeException e) {
        listener
            .find()
            .noted(
                table.tables().source().name(),
                "is not compacted until a restart: " + Faults.describe(e));
      }
    }
    return targets;
  }

  private static void addCompaction(StreamExecutionEnvironment env, Checked table, int parallelism)
      throws IOException {
    Preflight.replicator(table.route(), table.tables()).prepare();
    Compaction compaction = Objects.requireNonNull(table.route().compaction());
    compaction.addTo(env, table.tables().target(), table.route().interval(), parallelism);
  }
}
