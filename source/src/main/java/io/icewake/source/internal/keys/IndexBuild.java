package io.icewake.source.internal.keys;

import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** One attempt to index a file. */
final class IndexBuild {
  /** Makes segments of about a million rows. */
  private static final long HEAP_BYTES =
      Math.min(32 << 20, MemoryBudget.shared().largestWork() / 4);

  private static final int HEAP_PER_ROW = 256;
  private static final Semaphore TURNS =
      new Semaphore((int) Math.min(1024, MemoryBudget.shared().largestWork() / 2 / HEAP_BYTES));

  private final IndexFolder folder;
  private final MappedIndexes.Entry entry;
  private final long rows;
  private final LongPredicate room;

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

  /** The room is asked whether the whole index may have so many bytes. */
  IndexBuild(IndexFolder folder, MappedIndexes.Entry entry, long rows, LongPredicate room) {
    this.folder = folder;
    this.entry = entry;
    this.rows = rows;
    this.room = room;
  }

  /**
   * Fills the entry, unless other builds hold the heap for that. Those may hang on a store, so it
   * does not wait.
   */
  boolean run(Consumer<Consumer<Key>> keys, long expectedBytes) {
    if (!TURNS.tryAcquire()) {
      return false;
    }
    try (Lease lease = MemoryBudget.shared().forBriefPlan()) {
      reserve(Math.max(expectedBytes, Segment.bytes(rows, 0)));
      long heapBytes = Math.min(HEAP_BYTES, HEAP_PER_ROW * rows + (1 << 20));
      lease.expect(heapBytes);
      SegmentMaker maker = new SegmentMaker(rows, heapBytes, this::store);
      keys.accept(maker::add);
      maker.flush();
      return true;
    } finally {
      TURNS.release();
    }
  }

  private void store(Segment segment) {
    double done = (double) segment.first() + segment.rows();
    reserve(
        (long)
            Math.ceil(
                (entry.writtenBytes() + segment.content().capacity()) * Math.max(1, rows / done)));
    try {
      entry.add(segment.in(folder.map(segment.content())));
    } catch (IOException e) {
      throw new DiskFault(e);
    }
  }

  private void reserve(long bytes) {
    if (!IndexFolder.mayMapMore() || !room.test(bytes)) {
      throw new TooLarge(bytes);
    }
  }
}
