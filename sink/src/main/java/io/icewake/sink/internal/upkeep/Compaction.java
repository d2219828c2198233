package io.icewake.sink.internal.upkeep;

import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.flink.maintenance.api.RewriteDataFiles;
import org.apache.iceberg.flink.maintenance.api.TableMaintenance;

/** Compacts a rows-mode replica after so many commits or so much time, whichever comes first. */
public record Compaction(int commits, Duration time) implements Serializable {
  public static final int DEFAULT_COMMITS = 100;
  public static final Duration DEFAULT_TIME = Duration.ofHours(1);

  public Compaction {
    if (commits < 1 || time.toSeconds() < 1) {
      throw new Refusal("Cannot compact that often: give at least 1 commit and at least 1s");
    }
  }

  /**
   * Adds Iceberg's maintenance operators. They share no edge with the replication, so Flink
   * restarts them on their own.
   */
  public void addTo(
      StreamExecutionEnvironment env, TableAddress target, Duration interval, int parallelism)
      throws IOException {
    MaintenanceKryo.register(env);
    TableMaintenance.forTable(env, new RowsReplicaLoader(target))
        .uidSuffix("icewake-" + target.name())
        .rateLimit(pollInterval(interval))
        .lockCheckDelay(pollInterval(interval))
        .maxReadBack(commits)
        .parallelism(parallelism)
        .add(
            RewriteDataFiles.builder()
                .scheduleOnCommitCount(commits)
                .scheduleOnInterval(time)
                // By default a file of a good size is never rewritten for its equality deletes.
                .deleteFileThreshold(1))
        .append();
  }

  /** How often to look at a replica that is written at the given interval. */
  Duration pollInterval(Duration interval) {
    return ObjectUtils.max(
        Duration.ofSeconds(1), ObjectUtils.min(interval, time, Duration.ofMinutes(1)));
  }
}
