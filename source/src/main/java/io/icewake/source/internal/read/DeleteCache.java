package io.icewake.source.internal.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.StructType;

/** Decoded delete files. They never change, so all readers in a JVM share one cache of them. */
final class DeleteCache {
  private static final Duration IDLE_TIME = Duration.ofMinutes(30);
  private static final long MAX_INDEX_BYTES = 1L << 30;

  static final DeleteCache SHARED = new DeleteCache(Runtime.getRuntime().maxMemory() / 4);

  private final long maxIndexBytes;
  private final Cache<Scope, EqualityIndex> keys;
  private final Cache<TableDelete, PositionFile> positions;

  /** A cache with {@code keyBytes} for equality deletes, and a quarter as much for positions. */
  DeleteCache(long keyBytes) {
    // A table allocates up to a quarter more than it uses, and its arrays are indexed by int.
    this.maxIndexBytes = Math.min(keyBytes * 3 / 4, MAX_INDEX_BYTES);
    this.keys = bounded(keyBytes, EqualityIndex::allocatedBytes);
    this.positions = bounded(keyBytes / 4, PositionFile::estimatedBytes);
  }

  /** The equality delete files that can share an index. */
  record Scope(String tableId, StructType key, int specId, List<String> partition) {}

  private record TableDelete(String tableId, DeleteId file) {}

  long maxIndexBytes() {
    return maxIndexBytes;
  }

  KeyTable.View keys(Scope scope, List<DeleteFile> files, Function<DeleteFile, TableFile> opener) {
    EqualityIndex index =
        keys.get(
            scope, absent -> new EqualityIndex(new Schema(scope.key().fields()), maxIndexBytes));
    try {
      return index.keys(files, opener);
    } finally {
      keys.put(scope, index); // Has it weighed again.
    }
  }

  PositionFile positions(String tableId, DeleteFile file, Supplier<PositionFile> reader) {
    return positions.get(new TableDelete(tableId, DeleteId.of(file)), absent -> reader.get());
  }

  private static <K, V> Cache<K, V> bounded(long bytes, ToLongFunction<V> size) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .expireAfterAccess(IDLE_TIME)
        .maximumWeight(bytes >> 10)
        .weigher((K key, V value) -> Math.toIntExact(1 + (size.applyAsLong(value) >> 10)))
        .build();
  }
}
