package io.icewake.source.internal.read;

import static java.util.Objects.requireNonNull;

import io.icewake.source.internal.keys.KeyIndex;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.source.internal.keys.KeyTable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** One data file's key indexes, one for each set of columns by which it is deleted from. */
record FileIndexes(Map<Set<Integer>, KeyIndex> byColumns) implements AutoCloseable {
  /** A search for this many keys costs about as much as opening a file. */
  private static final long KEYS_PER_OPENING = 100_000;

  /**
   * All that decides the keys of a file.
   *
   * @param names what tells its columns apart if it has no field ids
   */
  private record Id(
      String table,
      String location,
      long length,
      long rows,
      @Nullable Long sequenceNumber,
      StructType key,
      Map<Integer, @Nullable Object> constants,
      @Nullable Object names) {}

  /**
   * Nothing if the file is to be scanned.
   *
   * @param sought the deletes that are new to the file
   * @param all those and the older ones
   */
  static Optional<FileIndexes> open(
      KeyIndexes indexes,
      ReadSpec spec,
      TableFile file,
      List<DeleteFile> sought,
      List<DeleteFile> all) {
    if (indexes.isOff()
        || sought.isEmpty()
        || DeleteKeys.count(sought) - KEYS_PER_OPENING > file.metadata().recordCount()) {
      return Optional.empty();
    }
    int occasion = sought.stream().map(DeleteId::of).toList().hashCode();
    Set<Set<Integer>> wanted = DeleteKeys.keyIds(all);
    FileIndexes found = new FileIndexes(new HashMap<>());
    try {
      for (Set<Integer> ids : wanted) {
        Schema key = TypeUtil.select(spec.allColumns(), ids);
        indexes
            .find(
                id(spec, file.metadata(), key),
                occasion,
                file::rowCount,
                keys -> file.keys(key, keys))
            .ifPresent(index -> found.byColumns.put(ids, index));
      }
    } finally {
      if (found.byColumns.size() < wanted.size()) {
        found.close();
      }
    }
    return Optional.of(found).filter(complete -> complete.byColumns.size() == wanted.size());
  }

  /** The rows that have one of some keys by these columns, and none of the others by the same. */
  BitSet rows(Set<Integer> ids, DeleteKeys keys, Supplier<List<KeyTable.View>> others) {
    BitSet rows = new BitSet();
    keys.by(ids).forEach(view -> requireNonNull(byColumns.get(ids)).find(view, others, rows));
    return rows;
  }

  @Override
  public void close() {
    byColumns.values().forEach(KeyIndex::close);
  }

  private static Id id(ReadSpec spec, ContentFile<?> file, Schema key) {
    return new Id(
        spec.tableId(),
        file.location(),
        file.fileSizeInBytes(),
        file.recordCount(),
        file.dataSequenceNumber(),
        key.asStruct(),
        Constants.of(file, spec, key),
        spec.nameMapping() != null || file.format() == FileFormat.PARQUET
            ? spec.nameMapping()
            : spec.filterSchema().asStruct());
  }
}
