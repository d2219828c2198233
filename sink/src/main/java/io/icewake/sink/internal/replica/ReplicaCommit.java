package io.icewake.sink.internal.replica;

import io.icewake.source.internal.plan.FileChanges;
import java.time.Duration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.ScanTaskUtil;
import org.jspecify.annotations.Nullable;

/**
 * One commit on a replica.
 *
 * @param sourceSnapshotId the snapshot that the replica now equals; null if the source has none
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
      Snapshot snapshot,
      FileChanges changes,
      Duration planTime,
      Duration writeTime,
      Duration commitTime) {
    return new ReplicaCommit(
        sourceSnapshotId,
        snapshot.snapshotId(),
        FileChanges.records(changes.addedData()),
        FileChanges.records(changes.addedDeletes()),
        changes.addedData().size() + changes.addedDeletes().size(),
        changes.removedData().size() + changes.removedDeletes().size(),
        changes.addedData().stream().mapToLong(DataFile::fileSizeInBytes).sum()
            + changes.addedDeletes().stream().mapToLong(ScanTaskUtil::contentSizeInBytes).sum(),
        planTime,
        writeTime,
        commitTime);
  }
}
