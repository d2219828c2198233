package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.sink.internal.work.WindowWork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.util.PartitionMap;

/** Has Iceberg's planner choose and pack the files that are small, or of which enough is dead. */
final class RewriteGroups extends BinPackRewriteFilePlanner {
  static final double DEAD_SHARE = DELETE_RATIO_THRESHOLD_DEFAULT;

  /** Iceberg's own measure, three quarters of the target size, would take every file of a load. */
  private static final long SMALL_BYTES = 32L << 20;

  private static final long TINY_BYTES = 1L << 20;

  private RewriteGroups(Table table, long smallBytes) {
    super(table);
    init(
        Map.of(
            MIN_FILE_SIZE_BYTES, Long.toString(smallBytes),
            MAX_FILE_SIZE_BYTES, Long.toString(Long.MAX_VALUE),
            MIN_INPUT_FILES, "2",
            MAX_FILE_GROUP_SIZE_BYTES, Long.toString(WindowWork.PIECE_BYTES)));
  }

  /** Each group lies in one partition. */
  static List<List<DataChangeTask>> of(Table table, List<DataChangeTask> files) {
    long target = NewFiles.fileBytes(table.properties());
    long smallBytes = Math.min(SMALL_BYTES, (long) (target * MIN_FILE_SIZE_DEFAULT_RATIO));
    RewriteGroups smallOrDead = new RewriteGroups(table, smallBytes);
    RewriteGroups dead = new RewriteGroups(table, 0);
    PartitionMap<List<DataChangeTask>> partitions = PartitionMap.create(table.specs());
    files.forEach(
        task ->
            partitions
                .computeIfAbsent(task.file().specId(), task.file().partition(), ArrayList::new)
                .add(task));
    List<List<DataChangeTask>> groups = new ArrayList<>();
    for (List<DataChangeTask> partition : partitions.values()) {
      partition.sort(Comparator.comparingLong(DataChangeTask::length));
      int peers = peers(partition, smallBytes);
      groups.addAll(smallOrDead.pack(partition.subList(0, peers)));
      groups.addAll(dead.pack(partition.subList(peers, partition.size())));
    }
    return groups;
  }

  /**
   * How many of the smallest files are worth merging. One that dwarfs all below it is not, or each
   * compaction would write it again for the sake of a few rows.
   */
  private static int peers(List<DataChangeTask> bySize, long smallBytes) {
    int peers = 0;
    long below = 0;
    for (int i = 0; i < bySize.size() && bySize.get(i).length() < smallBytes; i++) {
      if (bySize.get(i).length() <= Math.max(TINY_BYTES, 2 * below)) {
        peers = i + 1;
      }
      below += bySize.get(i).length();
    }
    return peers;
  }

  private List<List<DataChangeTask>> pack(List<DataChangeTask> files) {
    IdentityHashMap<FileScanTask, DataChangeTask> originals = new IdentityHashMap<>();
    List<FileScanTask> tasks = new ArrayList<>();
    for (DataChangeTask file : files) {
      // The planner looks at sizes and counts alone.
      FileScanTask task =
          new BaseFileScanTask(
              file.file(), file.deletesAfter().toArray(DeleteFile[]::new), null, null, null);
      originals.put(task, file);
      tasks.add(task);
    }
    List<List<DataChangeTask>> groups = new ArrayList<>();
    planFileGroups(tasks).forEach(group -> groups.add(group.stream().map(originals::get).toList()));
    return groups;
  }
}
