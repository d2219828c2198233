package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.plan.WindowChooser;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * How far a replica is behind its source.
 *
 * @param position the source snapshot that the replica equals
 * @param head the source snapshot that it should equal
 * @param lag the age of the oldest source commit that it lacks; zero when it lacks none
 * @param positionExpired whether the source has lost the position, so that only a resync helps
 * @param targetChanged whether something else has changed the replica's data, which needs one too
 */
public record ReplicaStatus(
    Mode mode,
    @Nullable Long position,
    @Nullable Long head,
    int snapshotsBehind,
    Duration lag,
    boolean positionExpired,
    boolean targetChanged) {
  public boolean isCaughtUp() {
    return snapshotsBehind == 0 && !positionExpired;
  }

  static ReplicaStatus of(
      Table source, Mode mode, Optional<Position> position, @Nullable Snapshot head) {
    return of(
        source,
        mode,
        position.map(found -> found.marker().snapshotId()).orElse(null),
        position.filter(found -> found.isAbandonedBy(source)).isPresent(),
        head);
  }

  /** An abandoned position is no snapshot of the source, even if one has its id. */
  static ReplicaStatus of(
      Table source,
      Mode mode,
      @Nullable Long position,
      boolean abandoned,
      @Nullable Snapshot head) {
    Long headId = head == null ? null : head.snapshotId();
    if (!abandoned && Objects.equals(position, headId)) {
      return new ReplicaStatus(mode, position, headId, 0, Duration.ZERO, false, false);
    }
    Snapshot reached = position == null || abandoned ? null : source.snapshot(position);
    int behind = 0;
    // A rollback or an emptied table is one change, and has no snapshot of its own to date it.
    List<HistoryEntry> history = source.history();
    long sinceMillis =
        head == null || history.isEmpty()
            ? TableHandle.metadata(source).lastUpdatedMillis()
            : history.get(history.size() - 1).timestampMillis();
    if (head != null) {
      for (Snapshot snapshot : SnapshotUtil.ancestorsOf(head.snapshotId(), source::snapshot)) {
        if (reached != null
            && (snapshot.equals(reached) || WindowChooser.AGE.compare(snapshot, reached) < 0)) {
          break;
        }
        behind++;
        sinceMillis = snapshot.timestampMillis();
      }
    }
    Duration lag = Duration.ofMillis(Math.max(0, System.currentTimeMillis() - sinceMillis));
    return new ReplicaStatus(
        mode,
        position,
        headId,
        Math.max(1, behind),
        lag,
        position != null && reached == null && !abandoned,
        false);
  }

  ReplicaStatus withTargetChanged(boolean changed) {
    return new ReplicaStatus(mode, position, head, snapshotsBehind, lag, positionExpired, changed);
  }
}
