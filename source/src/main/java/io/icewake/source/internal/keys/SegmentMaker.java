package io.icewake.source.internal.keys;

import java.util.Arrays;
import java.util.function.Consumer;

/** Takes the keys of a file's rows in order, and cuts them into segments that fit some heap. */
final class SegmentMaker {
  /** A code and an offset, and the row's part of the segment. */
  private static final int HEAP_PER_ROW = 32;

  /** In an array that grows, and in the segment. */
  private static final int HEAP_PER_KEY_BYTE = 4;

  private final long heapBytes;
  private final Consumer<Segment> segments;
  private final long[] codes;
  private final int[] offsets;
  private byte[] bytes = new byte[0];
  private int first;
  private int rows;

  SegmentMaker(long fileRows, long heapBytes, Consumer<Segment> segments) {
    this.heapBytes = heapBytes;
    this.segments = segments;
    this.codes = new long[(int) Math.max(1, Math.min(fileRows, heapBytes / HEAP_PER_ROW))];
    this.offsets = new int[codes.length + 1];
  }

  void add(Key key) {
    int end = offsets[rows] + key.length();
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * end);
    }
    System.arraycopy(key.bytes(), 0, bytes, offsets[rows], key.length());
    codes[rows] = key.code();
    offsets[++rows] = end;
    if (rows == codes.length
        || (long) HEAP_PER_ROW * rows + (long) HEAP_PER_KEY_BYTE * end >= heapBytes) {
      flush();
    }
  }

  void flush() {
    if (rows > 0) {
      Segment segment = Segment.of(first, rows, codes, offsets, bytes);
      first += rows;
      rows = 0;
      segments.accept(segment);
    }
  }
}
