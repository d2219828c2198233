package io.icewake.sink.internal.kind;

import io.icewake.source.internal.plan.FileChanges;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.util.ScanTaskUtil;

/**
 * What a commit added to a replica.
 *
 * @param rows in its data files
 * @param deletes the keys and positions in its delete files
 */
public record Totals(long rows, long deletes, int filesAdded, int filesRemoved, long bytes) {
  static Totals of(FileChanges changes) {
    return new Totals(
        FileChanges.records(changes.addedData()),
        FileChanges.records(changes.addedDeletes()),
        changes.addedData().size() + changes.addedDeletes().size(),
        changes.removedData().size() + changes.removedDeletes().size(),
        changes.addedData().stream().mapToLong(DataFile::fileSizeInBytes).sum()
            + changes.addedDeletes().stream().mapToLong(ScanTaskUtil::contentSizeInBytes).sum());
  }
}
