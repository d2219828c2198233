package io.icewake.sink.internal.verify;

import io.icewake.source.internal.base.SharedCache;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.jspecify.annotations.Nullable;

/**
 * The equality deletes of a snapshot, in slices of as many keys as a thread may hold. A slice knows
 * the last commit that deleted each key, so it serves data files of any age.
 */
final class EqualityDeletes implements AutoCloseable {
  /** Generous for the text of a key of a few columns in a map. */
  private static final long BYTES_PER_KEY = 250;

  private static final List<@Nullable Object> EVERY_PARTITION = List.of();

  private final Table table;
  private final long sliceSize;
  private final Map<List<@Nullable Object>, List<Slice>> byPartition = new HashMap<>();
  private final SharedCache.Section<Slice, Map<String, Long>> decoded;

  /** Some rows of a delete file. */
  private record Part(DeleteFile file, long from, long to) {}

  private static final class Slice {
    private final Set<Integer> keyIds;
    private final List<Part> parts = new ArrayList<>();
    private long keys;
    private long newest;

    private Slice(Set<Integer> keyIds) {
      this.keyIds = keyIds;
    }
  }

  EqualityDeletes(Table table, List<DeleteFile> deletes, ScanLimits limits, ScanThreads crew) {
    // The slices that the threads are using may fill half the cache.
    long capacity = 2 * limits.memory().largestWork() / BYTES_PER_KEY;
    this.table = table;
    this.sliceSize = Math.max(1, capacity / limits.threads());
    this.decoded = limits.memory().cache(EqualityDeletes::heapBytes);
    List<DeleteFile> oldestFirst =
        deletes.stream()
            .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
            .sorted(Comparator.comparing(DeleteFile::dataSequenceNumber))
            .toList();
    Map<String, Long> counts = new ConcurrentHashMap<>();
    oldestFirst.forEach(
        file -> crew.start(() -> counts.put(file.location(), new FileRows(table, file).count())));
    crew.await();
    oldestFirst.forEach(file -> deal(file, Objects.requireNonNull(counts.get(file.location()))));
  }

  /** Each slice that may reach the file costs one pass over its key columns. */
  void markDead(FileRows data, PositionDeleteIndex dead) {
    long written = data.entry().dataSequenceNumber();
    Stream.of(EVERY_PARTITION, FileRows.partitionOf(data.entry()))
        .flatMap(partition -> byPartition.getOrDefault(partition, List.of()).stream())
        .filter(slice -> slice.newest > written)
        .forEach(
            slice -> {
              Map<String, Long> deletedAt = decoded.getOnce(slice, () -> decode(slice));
              forEachKey(
                  data,
                  slice,
                  (key, position) -> {
                    if (deletedAt.getOrDefault(key, written) > written) {
                      dead.delete(position);
                    }
                  });
            });
  }

  @Override
  public void close() {
    decoded.removeIf(slice -> true);
  }

  private static long heapBytes(Map<String, Long> keys) {
    return keys.keySet().stream()
        .mapToLong(key -> Math.max(BYTES_PER_KEY, 2L * key.length()))
        .sum();
  }

  private void deal(DeleteFile file, long rows) {
    boolean global = Objects.requireNonNull(table.specs().get(file.specId())).isUnpartitioned();
    List<Slice> slices =
        byPartition.computeIfAbsent(
            global ? EVERY_PARTITION : FileRows.partitionOf(file), first -> new ArrayList<>());
    Set<Integer> keyIds = new TreeSet<>(file.equalityFieldIds());
    long from = 0;
    while (from < rows) {
      Slice slice =
          slices.stream()
              .filter(open -> open.keyIds.equals(keyIds) && open.keys < sliceSize)
              .findFirst()
              .orElseGet(() -> new Slice(keyIds));
      if (slice.keys == 0) {
        slices.add(slice);
      }
      long taken = Math.min(rows - from, sliceSize - slice.keys);
      slice.parts.add(new Part(file, from, from + taken));
      slice.keys += taken;
      slice.newest = file.dataSequenceNumber();
      from += taken;
    }
  }

  private Map<String, Long> decode(Slice slice) {
    Map<String, Long> deletedAt = new HashMap<>();
    for (Part part : slice.parts) {
      forEachKey(
          new FileRows(table, part.file),
          slice,
          (key, position) -> {
            if (position >= part.from && position < part.to) {
              deletedAt.put(key, part.file.dataSequenceNumber());
            }
          });
    }
    return deletedAt;
  }

  private void forEachKey(FileRows file, Slice slice, ObjLongConsumer<String> action) {
    Schema key = SourceSchemas.including(new Schema(), table, slice.keyIds);
    file.forEach(key, (row, position) -> action.accept(RowText.of(key.asStruct(), row), position));
  }
}
