package io.icewake.sink.internal.verify;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.SharedCache;
import io.icewake.source.internal.file.DeleteScope;
import io.icewake.source.internal.file.DeletionVectors;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Table;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteIndexUtil;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.util.ContentFileUtil;

/** The position deletes of a snapshot, by the data files that their rows name. */
final class PositionDeletes implements AutoCloseable {
  private static final int BYTES_PER_INDEX = 600;
  private static final int BYTES_PER_POSITION = 4;

  private final Table table;
  private final Map<String, DeleteFile> vectors = new HashMap<>();
  private final Map<String, Queue<DeleteFile>> naming = new ConcurrentHashMap<>();
  private final SharedCache.Section<String, Map<String, PositionDeleteIndex>> decoded;

  PositionDeletes(Table table, List<DeleteFile> deletes, ScanLimits limits, ScanThreads crew) {
    this.table = table;
    this.decoded = limits.memory().cache(indexes -> heapBytes(indexes.values()));
    for (DeleteFile delete : deletes) {
      if (ContentFileUtil.isDV(delete)) {
        if (vectors.put(delete.referencedDataFile(), delete) != null) {
          throw new Refusal(
              "Cannot read %s: %s has two deletion vectors for it, and the table spec allows one. Roll the table back to before the second",
              delete.referencedDataFile(), table.name());
        }
      } else if (delete.content() == FileContent.POSITION_DELETES) {
        crew.start(
            () ->
                indexes(delete)
                    .keySet()
                    .forEach(
                        path ->
                            naming
                                .computeIfAbsent(path, first -> new ConcurrentLinkedQueue<>())
                                .add(delete)));
      }
    }
    crew.await();
  }

  /** The deleted positions of a data file, in an index that the caller may add to. */
  PositionDeleteIndex of(ContentFile<?> data) {
    DeleteFile vector = vectors.get(data.location());
    if (vector != null && vector.dataSequenceNumber() >= data.dataSequenceNumber()) {
      return DeletionVectors.read(table.io(), vector);
    }
    return PositionDeleteIndexUtil.merge(
        naming.getOrDefault(data.location(), new ArrayDeque<>()).stream()
            .filter(delete -> delete.dataSequenceNumber() >= data.dataSequenceNumber())
            // As in Iceberg's scans, a delete file for one data file may lie in any partition.
            .filter(
                delete ->
                    FileRows.partitionOf(delete).equals(FileRows.partitionOf(data))
                        || DeleteScope.dataFile(delete).equals(Optional.of(data.location())))
            .map(delete -> indexes(delete).get(data.location()))
            .toList());
  }

  @Override
  public void close() {
    decoded.removeIf(location -> true);
  }

  private Map<String, PositionDeleteIndex> indexes(DeleteFile delete) {
    return decoded.getOnce(
        delete.location(),
        () -> {
          Map<String, PositionDeleteIndex> indexes = new HashMap<>();
          new FileRows(table, delete)
              .forEach(
                  DeleteSchemaUtil.pathPosSchema(),
                  (row, unused) ->
                      indexes
                          .computeIfAbsent(
                              row.get(0).toString(),
                              path -> PositionDeleteIndexUtil.merge(List.of()))
                          .delete(row.get(1, Long.class)));
          return indexes;
        });
  }

  private static long heapBytes(Collection<PositionDeleteIndex> indexes) {
    return indexes.stream()
        .mapToLong(index -> BYTES_PER_INDEX + BYTES_PER_POSITION * index.cardinality())
        .sum();
  }
}
