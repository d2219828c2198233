package io.icewake.source.internal.changelog.pair;

import io.icewake.source.internal.changelog.rows.Changes;
import io.icewake.source.internal.changelog.rows.Chunk;
import io.icewake.source.internal.changelog.split.WindowHeader;
import java.util.ArrayList;
import java.util.List;

/** Changes of one window and bucket: the older ones in state, the newer ones on the heap. */
final class BucketBuffer implements Changes {
  /** RocksDB reads up to 128 values of a map at once when it is restored. */
  private static final int STORED_CHUNK_BYTES = 256 << 10;

  private final ChunkStore store;
  private final int arity;
  private final int key;
  private final WindowHeader stamp;
  private final List<Long> stored = new ArrayList<>();
  private final List<byte[]> loose = new ArrayList<>();
  private long bytes;
  private long looseBytes;

  BucketBuffer(ChunkStore store, int arity, int key, WindowHeader stamp) {
    this.store = store;
    this.arity = arity;
    this.key = key;
    this.stamp = stamp;
  }

  WindowHeader stamp() {
    return stamp;
  }

  long bytes() {
    return bytes;
  }

  long looseBytes() {
    return looseBytes;
  }

  /** An empty pile of the same window and bucket. */
  BucketBuffer sibling() {
    return new BucketBuffer(store, arity, key, stamp);
  }

  void add(byte[] chunk) {
    loose.add(chunk);
    bytes += chunk.length;
    looseBytes += chunk.length;
  }

  void add(Chunk.Builder rows) {
    add(rows.take(key, stamp));
  }

  void addStored(long id, int length) {
    stored.add(id);
    bytes += length;
  }

  /** Moves what is on the heap into state. */
  void spill() {
    int start = 0;
    long gathered = 0;
    for (int end = 1; end <= loose.size(); end++) {
      gathered += loose.get(end - 1).length;
      if (gathered >= STORED_CHUNK_BYTES || end == loose.size()) {
        stored.add(store.put(Chunk.join(loose.subList(start, end))));
        start = end;
        gathered = 0;
      }
    }
    loose.clear();
    looseBytes = 0;
  }

  @Override
  public void forEach(Visitor visitor) {
    stored.forEach(id -> Chunk.forEach(store.get(key, id), arity, visitor));
    loose.forEach(chunk -> Chunk.forEach(chunk, arity, visitor));
  }

  void discard() {
    stored.forEach(id -> store.remove(key, id));
    stored.clear();
    loose.clear();
  }
}
