package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.kind.Totals;
import java.time.Duration;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One commit on a replica.
 *
 * @param sourceSnapshotId the snapshot that the replica now equals; null if the source has none
 * @param targetSnapshotId the replica's head; -1 for a mirror that has none
 * @param rowsAdded the rows in the data files added
 * @param deletesAdded the keys and positions in the delete files added
 * @param bytes the size of all files added
 */
public record ReplicaCommit(
    @Nullable Long sourceSnapshotId,
    long targetSnapshotId,
    long rowsAdded,
    long deletesAdded,
    int filesAdded,
    int filesRemoved,
    long bytes,
    Duration planTime,
    Duration writeTime,
    Duration commitTime) {

  static ReplicaCommit of(
      @Nullable Long sourceSnapshotId,
      TableMetadata committed,
      Totals totals,
      Duration planTime,
      Duration writeTime,
      Duration commitTime) {
    return new ReplicaCommit(
        sourceSnapshotId,
        committed.currentSnapshot() == null ? -1 : committed.currentSnapshot().snapshotId(),
        totals.rows(),
        totals.deletes(),
        totals.filesAdded(),
        totals.filesRemoved(),
        totals.bytes(),
        planTime,
        writeTime,
        commitTime);
  }
}
