package io.icewake.source.internal.keys;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.BitSet;

/**
 * The keys of consecutive rows of a file, as a hash table that never changes. Its bytes hold:
 *
 * <ol>
 *   <li>the entries, a key's code and its row, bucket after bucket;
 *   <li>where each bucket starts, and where the last one ends;
 *   <li>unless all keys are lone integers, the same for each row's bytes, and then the bytes.
 * </ol>
 *
 * @param first the position of its first row in the file
 * @param lowest of its codes. Where ids grow with time, the range turns most keys away.
 */
record Segment(ByteBuffer content, int first, int rows, long lowest, long highest) {
  private static final int ENTRY_BYTES = Long.BYTES + Integer.BYTES;

  /** A bucket has four to eight entries: a cache line or two. */
  private static final int LEAST_BUCKET_ROWS = 4;

  /** The size for some rows whose keys have so many bytes in all. */
  static long bytes(long rows, long keyBytes) {
    return rows * ENTRY_BYTES
        + Integer.BYTES * (buckets(rows) + 1L)
        + (keyBytes == 0 ? 0 : Integer.BYTES * (rows + 1) + keyBytes);
  }

  /** Sorts the keys of some rows into buckets, on the heap. */
  static Segment of(int first, int rows, long[] codes, int[] offsets, byte[] keyBytes) {
    ByteBuffer content =
        ByteBuffer.allocate((int) bytes(rows, offsets[rows])).order(ByteOrder.nativeOrder());
    int buckets = buckets(rows);
    int[] starts = new int[buckets + 1];
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (int row = 0; row < rows; row++) {
      starts[bucket(codes[row], buckets)]++;
      lowest = Math.min(lowest, codes[row]);
      highest = Math.max(highest, codes[row]);
    }
    for (int bucket = 1; bucket <= buckets; bucket++) {
      starts[bucket] += starts[bucket - 1];
    }
    // Each bucket is filled from its end, which leaves its start behind.
    for (int row = 0; row < rows; row++) {
      int at = ENTRY_BYTES * --starts[bucket(codes[row], buckets)];
      content.putLong(at, codes[row]).putInt(at + Long.BYTES, row);
    }
    IntBuffer numbers = content.position(rows * ENTRY_BYTES).asIntBuffer().put(starts);
    if (offsets[rows] > 0) {
      numbers.put(offsets, 0, rows + 1);
      content.put(content.capacity() - offsets[rows], keyBytes, 0, offsets[rows]);
    }
    return new Segment(content.clear(), first, rows, lowest, highest);
  }

  /** The same, with its bytes in another place. */
  Segment in(ByteBuffer copy) {
    return new Segment(copy.order(ByteOrder.nativeOrder()), first, rows, lowest, highest);
  }

  /** Sets the position of each row that has one of the keys, unless that key is passed over. */
  void find(KeyTable.View keys, KeyTest passedOver, BitSet positions) {
    int buckets = buckets(rows);
    int starts = rows * ENTRY_BYTES;
    int offsets = starts + Integer.BYTES * (buckets + 1);
    keys.forEachWithin(
        lowest,
        highest,
        (code, bytes, from, to) -> {
          int start = starts + Integer.BYTES * bucket(code, buckets);
          int end = ENTRY_BYTES * content.getInt(start + Integer.BYTES);
          for (int at = ENTRY_BYTES * content.getInt(start); at < end; at += ENTRY_BYTES) {
            if (content.getLong(at) == code) {
              int row = content.getInt(at + Long.BYTES);
              if (hasBytes(offsets, row, bytes, from, to)
                  && !passedOver.test(code, bytes, from, to)) {
                positions.set(first + row);
              }
            }
          }
        });
  }

  /** Takes a key as {@link KeyTable.KeyVisitor} does. */
  interface KeyTest {
    boolean test(long code, byte[] bytes, int from, int to);
  }

  /** A checksum alone proves nothing: among millions of keys, some share one. */
  private boolean hasBytes(int offsets, int row, byte[] bytes, int from, int to) {
    if (offsets == content.capacity()) {
      return from == to;
    }
    int start = content.getInt(offsets + Integer.BYTES * row);
    int end = content.getInt(offsets + Integer.BYTES * (row + 1));
    return content
        .slice(offsets + Integer.BYTES * (rows + 1) + start, end - start)
        .equals(ByteBuffer.wrap(bytes, from, to - from));
  }

  private static int buckets(long rows) {
    return Integer.highestOneBit((int) Math.max(1, rows / LEAST_BUCKET_ROWS));
  }

  private static int bucket(long code, int buckets) {
    return (int) Key.hash(code) & (buckets - 1);
  }
}
