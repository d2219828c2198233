package io.icewake.sink.internal.rows;

import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_COMMITS;
import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_INTERVAL;
import static io.icewake.sink.internal.options.ReplicaOptions.NO_COMPACT;

import io.icewake.sink.internal.kind.Upkeep;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.rows.Compaction.Sequel;
import io.icewake.source.internal.base.Options;
import java.time.Duration;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Says when a replica is due for compaction: after so many commits or so long, whichever is first.
 */
final class CompactionSchedule {
  private long lastNanos = System.nanoTime();
  private @Nullable Long lastSequenceNumber;
  private Sequel sequel = Sequel.NONE;
  private @Nullable Snapshot running;

  Optional<Upkeep> due(Table target, Options options) {
    if (options.isOn(NO_COMPACT)) {
      return Optional.empty();
    }
    if (lastSequenceNumber == null) {
      lastSequenceNumber = lastCompaction(target);
    }
    Snapshot head = target.currentSnapshot();
    long commits = head.sequenceNumber() - lastSequenceNumber;
    boolean late =
        Duration.ofNanos(System.nanoTime() - lastNanos)
                .compareTo(
                    options.get(COMPACT_INTERVAL).orElse(ReplicaOptions.DEFAULT_COMPACT_INTERVAL))
            >= 0;
    if (sequel == Sequel.NONE
        && commits < options.get(COMPACT_COMMITS).orElse(ReplicaOptions.DEFAULT_COMPACT_COMMITS)
        && !(late && commits != 0)) {
      return Optional.empty();
    }
    lastSequenceNumber = head.sequenceNumber();
    lastNanos = System.nanoTime();
    running = head;
    return Optional.of(
        new Compaction(target, sequel == Sequel.ONE_THAT_SPARES_A_FILE, this::ended));
  }

  /** The snapshot that a compaction under way was planned on, which its commit will look at. */
  Optional<Snapshot> startOfRunning() {
    return Optional.ofNullable(running);
  }

  private void ended(Sequel next) {
    running = null;
    sequel = next;
  }

  private static long lastCompaction(Table target) {
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(target)) {
      if (DataOperations.REPLACE.equals(snapshot.operation())) {
        return snapshot.sequenceNumber();
      }
    }
    return 0;
  }
}
