package io.icewake.sink.internal.mirror;

import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.options.Mode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** How far a mirror is behind, in snapshots of any branch and in time. */
final class MirrorLag {
  private MirrorLag() {}

  static ReplicaStatus status(
      TableMetadata source,
      TableMetadata target,
      Optional<MirrorMarker> marker,
      boolean targetChanged) {
    HistoryPoint reached = marker.map(MirrorMarker::source).orElse(HistoryPoint.START);
    List<Snapshot> lacking =
        source.snapshots().stream()
            .filter(
                each ->
                    (reached.precedes(each) || target.snapshot(each.snapshotId()) != null)
                        && !WantedHistory.holds(target, each))
            .toList();
    boolean caughtUp = reached.isStill(source) && lacking.isEmpty();
    // A change of refs or columns has no snapshot to date it. It came after the mirror's last
    // commit.
    long synced = marker.map(found -> found.time().toEpochMilli()).orElse(0L);
    long sinceMillis =
        lacking.stream()
            .mapToLong(Snapshot::timestampMillis)
            .min()
            .orElseGet(
                () ->
                    source.previousFiles().stream()
                        .mapToLong(TableMetadata.MetadataLogEntry::timestampMillis)
                        .filter(millis -> millis > synced)
                        .min()
                        .orElse(source.lastUpdatedMillis()));
    return new ReplicaStatus(
        Mode.MIRROR,
        marker.map(MirrorMarker::snapshotId).orElse(null),
        source.currentSnapshot() == null ? null : source.currentSnapshot().snapshotId(),
        caughtUp ? 0 : Math.max(1, lacking.size()),
        Duration.ofMillis(caughtUp ? 0 : Math.max(0, System.currentTimeMillis() - sinceMillis)),
        false,
        targetChanged);
  }
}
