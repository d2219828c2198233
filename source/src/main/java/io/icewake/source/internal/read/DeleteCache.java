package io.icewake.source.internal.read;

import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.SharedCache;
import io.icewake.source.internal.keys.KeyTable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.StructType;

/** Decoded delete files. They never change, so all readers in a JVM share one cache of them. */
final class DeleteCache {

  /** An index's arrays are indexed by int. */
  private static final long MAX_INDEX_BYTES = 1L << 30;

  static final DeleteCache SHARED = new DeleteCache(MemoryBudget.shared());

  private final long maxIndexBytes;
  private final SharedCache.Section<Scope, EqualityIndex> keys;
  private final SharedCache.Section<TableDelete, PositionFile> positions;

  DeleteCache(MemoryBudget memory) {
    this.maxIndexBytes = Math.min(memory.leastCached(), MAX_INDEX_BYTES);
    this.keys = memory.cache(EqualityIndex::allocatedBytes);
    this.positions = memory.cache(PositionFile::estimatedBytes);
  }

  /** The equality delete files that can share an index. */
  record Scope(String tableId, StructType key, int specId, List<String> partition) {}

  private record TableDelete(String tableId, DeleteId file) {}

  long maxIndexBytes() {
    return maxIndexBytes;
  }

  KeyTable.View keys(
      Scope scope, List<DeleteFile> files, Function<List<DeleteFile>, Iterator<TableFile>> opener) {
    return keys.inTurn(scope, () -> load(scope, files, opener));
  }

  private KeyTable.View load(
      Scope scope, List<DeleteFile> files, Function<List<DeleteFile>, Iterator<TableFile>> opener) {
    EqualityIndex index =
        keys.get(scope, () -> new EqualityIndex(new Schema(scope.key().fields()), maxIndexBytes));
    try {
      return index.keys(files, opener);
    } finally {
      keys.put(scope, index); // Has it weighed again.
    }
  }

  boolean hasPositions(String tableId, DeleteFile file) {
    return positions.get(new TableDelete(tableId, DeleteId.of(file))) != null;
  }

  void replacePositions(
      String tableId, List<DeleteFile> old, DeleteFile file, PositionFile content) {
    old.forEach(each -> positions.remove(new TableDelete(tableId, DeleteId.of(each))));
    positions.put(new TableDelete(tableId, DeleteId.of(file)), content);
  }

  PositionFile positions(String tableId, DeleteFile file, Supplier<PositionFile> reader) {
    return positions.getOnce(new TableDelete(tableId, DeleteId.of(file)), reader);
  }
}
