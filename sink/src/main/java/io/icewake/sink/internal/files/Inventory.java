package io.icewake.sink.internal.files;

import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * The live files of a files-mode replica, by origin. It follows the target a difference at a time.
 */
final class Inventory {
  private static final long BYTES_PER_FILE = 800;

  private final WindowPlanner planner = new WindowPlanner();
  private final Map<String, List<DataFile>> copies = new HashMap<>();
  private final Map<String, List<DeleteFile>> equalityCopies = new HashMap<>();
  private final Map<String, List<DeleteFile>> positions = new HashMap<>();
  private @Nullable Snapshot snapshot;
  private int schemaId;

  Inventory at(Table target, Lease lease) {
    // The schema gives partition values their types.
    if (snapshot == null
        || target.snapshot(snapshot.snapshotId()) == null
        || schemaId != target.schema().schemaId()) {
      snapshot = null;
      copies.clear();
      equalityCopies.clear();
      positions.clear();
    }
    FileChanges changes =
        planner.files(target, new Window(snapshot, target.currentSnapshot()), lease);
    changes
        .removedData()
        .forEach(file -> remove(copies, CopyNames.originOf(file.location()), file));
    changes.removedDeletes().forEach(file -> remove(index(file), key(file), file));
    changes.addedData().forEach(file -> add(copies, CopyNames.originOf(file.location()), file));
    changes.addedDeletes().forEach(file -> add(index(file), key(file), file));
    snapshot = target.currentSnapshot();
    schemaId = target.schema().schemaId();
    return this;
  }

  long heapBytes() {
    return BYTES_PER_FILE * (copies.size() + equalityCopies.size() + positions.size());
  }

  /** Several, where the source holds one file several times. */
  List<DataFile> copiesOf(String origin) {
    return copies.getOrDefault(origin, List.of());
  }

  List<DeleteFile> equalityCopiesOf(String origin) {
    return equalityCopies.getOrDefault(origin, List.of());
  }

  /** The position delete file or deletion vector of a copy, if it has one. */
  List<DeleteFile> positionsOf(DataFile copy) {
    return positions.getOrDefault(copy.location(), List.of());
  }

  List<DataFile> dataFiles() {
    return copies.values().stream().flatMap(List::stream).toList();
  }

  List<DeleteFile> deleteFiles() {
    return Stream.concat(equalityCopies.values().stream(), positions.values().stream())
        .flatMap(List::stream)
        .toList();
  }

  private Map<String, List<DeleteFile>> index(DeleteFile file) {
    return ContentFileUtil.isFileScoped(file) ? positions : equalityCopies;
  }

  private static String key(DeleteFile file) {
    return ContentFileUtil.isFileScoped(file)
        ? ContentFileUtil.referencedDataFileLocation(file)
        : CopyNames.originOf(file.location());
  }

  private static <F> void add(Map<String, List<F>> index, String key, F file) {
    index.computeIfAbsent(key, absent -> new ArrayList<>(1)).add(file);
  }

  private static <F extends ContentFile<F>> void remove(
      Map<String, List<F>> index, String key, F file) {
    index.computeIfPresent(
        key,
        (present, files) -> {
          files.removeIf(other -> other.location().equals(file.location()));
          return files.isEmpty() ? null : files;
        });
  }
}
