package io.icewake.source.internal.keys;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * The indexes on disk, within a budget. One that is dropped keeps its room until its last user has
 * done.
 */
final class MappedIndexes {
  private final Map<Object, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;
  private long evictions;
  private boolean closed;

  /** One file's index, from its first segment on. Its builder is its first user. */
  final class Entry implements AutoCloseable {
    private final List<Segment> segments = new ArrayList<>();
    private long reserved;
    private long usedNanos;
    private int users = 1;

    /**
     * Makes sure of room for the whole index. Only those make way that nobody has used since a
     * time: were it the oldest, a table that does not fit would build all its indexes again in each
     * window.
     */
    boolean reserve(long total, long budget, long idleSinceNanos) {
      synchronized (MappedIndexes.this) {
        long more = Math.max(0, total - reserved);
        if (bytes + more > budget && bytes + more - idleBytes(idleSinceNanos) <= budget) {
          evictWhile(() -> bytes + more > budget, idleSinceNanos);
        }
        if (bytes + more > budget) {
          return false;
        }
        bytes += more;
        reserved += more;
        return true;
      }
    }

    void add(Segment mapped) {
      segments.add(mapped);
    }

    long writtenBytes() {
      return segments.stream().mapToLong(segment -> segment.content().capacity()).sum();
    }

    /** Lets others find it, and gives the builder a further use. */
    KeyIndex publish(Object id) {
      synchronized (MappedIndexes.this) {
        bytes -= reserved - writtenBytes();
        reserved = writtenBytes();
        usedNanos = System.nanoTime();
        if (!closed && entries.putIfAbsent(id, this) == null) {
          users++;
        }
        users++;
        return new KeyIndex(segments, this::close);
      }
    }

    /** Ends one use. */
    @Override
    public void close() {
      synchronized (MappedIndexes.this) {
        if (--users == 0) {
          segments.forEach(segment -> IndexFolder.unmap(segment.content()));
          bytes -= reserved;
        }
      }
    }
  }

  Entry begin() {
    return new Entry();
  }

  synchronized Optional<KeyIndex> use(Object id) {
    Entry entry = entries.get(id);
    if (entry == null) {
      return Optional.empty();
    }
    entry.users++;
    entry.usedNanos = System.nanoTime();
    return Optional.of(new KeyIndex(entry.segments, entry::close));
  }

  synchronized void evictIdle(long sinceNanos) {
    evictWhile(() -> true, sinceNanos);
  }

  synchronized void close() {
    closed = true;
    entries.values().forEach(Entry::close);
    entries.clear();
  }

  synchronized long bytes() {
    return bytes;
  }

  synchronized long files() {
    return entries.size();
  }

  synchronized long evictions() {
    return evictions;
  }

  private long idleBytes(long sinceNanos) {
    return entries.values().stream()
        .takeWhile(entry -> entry.usedNanos - sinceNanos < 0)
        .mapToLong(entry -> entry.reserved)
        .sum();
  }

  private void evictWhile(BooleanSupplier needed, long idleSinceNanos) {
    for (Iterator<Entry> oldest = entries.values().iterator();
        oldest.hasNext() && needed.getAsBoolean(); ) {
      Entry entry = oldest.next();
      if (entry.usedNanos - idleSinceNanos >= 0) {
        return;
      }
      oldest.remove();
      entry.close();
      evictions++;
    }
  }
}
