package io.icewake.source.internal.keys;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt to index a file: on the heap if the result is small, and else on disk. */
final class IndexBuild {
  private final IndexFolder folder;
  private final long budget;
  private final MappedIndexes.Entry entry;
  private final long rows;
  private final long idleSinceNanos;
  private @Nullable Segment small;

  /** The index would take more than the budget has left. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final long bytes;

    TooLarge(long bytes) {
      this.bytes = bytes;
    }
  }

  /** A fault of the folder, and not of the data file. */
  static final class DiskFault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    DiskFault(IOException cause) {
      super(cause);
    }
  }

  /** Indexes that have been idle since the time may be evicted for it. */
  IndexBuild(
      IndexFolder folder, long budget, MappedIndexes.Entry entry, long rows, long idleSinceNanos) {
    this.folder = folder;
    this.budget = budget;
    this.entry = entry;
    this.rows = rows;
    this.idleSinceNanos = idleSinceNanos;
  }

  /** Nothing if the index is in the entry. */
  Optional<Segment> run(Consumer<Consumer<Key>> keys, long expectedBytes, long heapBytes) {
    if (!isSmall(expectedBytes)) {
      reserve(expectedBytes);
    }
    SegmentMaker maker = new SegmentMaker(rows, heapBytes, this::store);
    keys.accept(maker::add);
    maker.flush();
    return Optional.ofNullable(small);
  }

  private void store(Segment segment) {
    int size = segment.content().capacity();
    if (segment.rows() == rows && isSmall(size)) {
      small = segment;
      return;
    }
    long done = (long) segment.first() + segment.rows();
    reserve((long) Math.ceil((entry.writtenBytes() + size) * Math.max(1, (double) rows / done)));
    try {
      entry.add(segment.in(folder.map(segment.content())));
    } catch (IOException e) {
      throw new DiskFault(e);
    }
  }

  private void reserve(long bytes) {
    if (!IndexFolder.mayMapMore() || !entry.reserve(bytes, budget, idleSinceNanos)) {
      throw new TooLarge(bytes);
    }
  }

  /** A process can map only so many files, and each upsert commit adds a small one. */
  private boolean isSmall(long bytes) {
    return bytes <= Math.min(256 << 10, budget >> 10);
  }
}
