package io.icewake.source.internal.keys;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/**
 * A chained hash table of keys in flat arrays, which only grows. Entries are numbered in the order
 * of their arrival, and a key may have many. One thread at a time adds entries, while any number
 * search {@linkplain #view views} without a lock.
 */
public final class KeyTable {
  /** A code, a link, the end of the key's bytes, and at most one bucket. */
  public static final int ENTRY_BYTES = 20;

  // Buckets and links hold an entry's number plus one, so that zero ends a chain.
  private AtomicIntegerArray buckets = new AtomicIntegerArray(1);
  private long[] codes = new long[0];
  private int[] links = new int[0];
  private int[] offsets = new int[1];
  private byte[] bytes = new byte[0];
  private int size;

  /** The entries from one number up to another. Spans are the same or do not overlap. */
  public record Span(int from, int to) {}

  /** Receives a key's code, and its bytes as a range of an array. */
  interface KeyVisitor {
    void visit(long code, byte[] bytes, int from, int to);
  }

  public int size() {
    return size;
  }

  public long usedBytes() {
    return (long) size * ENTRY_BYTES + offsets[size];
  }

  public long allocatedBytes() {
    return (long) codes.length * ENTRY_BYTES + bytes.length;
  }

  /** Makes room for more entries in one step. */
  public void reserve(int entries) {
    if (size + entries > codes.length) {
      int capacity = Math.max(size + entries, grown(codes.length));
      codes = Arrays.copyOf(codes, capacity);
      offsets = Arrays.copyOf(offsets, capacity + 1);
      links = new int[capacity];
      buckets = new AtomicIntegerArray(Integer.highestOneBit(capacity));
      for (int entry = 0; entry < size; entry++) {
        link(entry);
      }
    }
  }

  public void add(Key key) {
    reserve(1);
    int end = offsets[size] + key.length();
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, grown(bytes.length)));
    }
    System.arraycopy(key.bytes(), 0, bytes, offsets[size], key.length());
    offsets[size + 1] = end;
    codes[size] = key.code();
    link(size++);
  }

  /** The set of the keys of some entries. Entries that are added later do not disturb it. */
  public View view(List<Span> spans) {
    return new View(
        this,
        spans.stream()
            .filter(span -> span.from < span.to)
            .distinct()
            .sorted(Comparator.comparingInt(Span::from))
            .toList());
  }

  private void link(int entry) {
    int bucket = (int) Key.hash(codes[entry]) & (buckets.length() - 1);
    links[entry] = buckets.getPlain(bucket);
    // A view that finds the entry must find its link too.
    buckets.setRelease(bucket, entry + 1);
  }

  private static int grown(int length) {
    return length + length / 4 + 16;
  }

  public static final class View {
    private static final int SIEVE_BITS_PER_KEY = 16;
    private static final int DENSE_BITS_PER_SEARCH = 16;

    private final AtomicIntegerArray buckets;
    private final long[] codes;
    private final int[] links;
    private final int[] offsets;
    private final byte[] bytes;
    private final int[] starts;
    private final int[] ends;
    private long[] sieve = {-1L};
    private long[] dense = new long[0];
    private long firstDense;

    private View(KeyTable table, List<Span> sorted) {
      this.buckets = table.buckets;
      this.codes = table.codes;
      this.links = table.links;
      this.offsets = table.offsets;
      this.bytes = table.bytes;
      this.starts = sorted.stream().mapToInt(Span::from).toArray();
      this.ends = sorted.stream().mapToInt(Span::to).toArray();
    }

    /**
     * Prepares for a number of searches. When they outnumber the keys, it pays to build a bit array
     * that turns most of them away and, unlike the table, fits the processor's cache.
     */
    public View expecting(long searches) {
      int keys = size();
      if (keys <= searches) {
        sieve = new long[2 * Integer.highestOneBit(keys / (Long.SIZE / SIEVE_BITS_PER_KEY) + 1)];
        for (int span = 0; span < starts.length; span++) {
          for (int entry = starts[span]; entry < ends[span]; entry++) {
            long hash = Key.hash(codes[entry]);
            sieve[word(hash)] |= bits(hash);
          }
        }
      }
      return this;
    }

    /**
     * The same for lone integers that are likely to lie in a range. Ids that were counted up lie so
     * close that each can have a bit, which answers alone.
     */
    public View expecting(long searches, long lowest, long highest) {
      long width = highest - lowest;
      if (highest < lowest
          || width < 0
          || width / DENSE_BITS_PER_SEARCH > Math.min(searches, 1 << 22)
          || size() / DENSE_BITS_PER_SEARCH > searches) {
        return expecting(searches);
      }
      firstDense = lowest;
      dense = new long[(int) (width / Long.SIZE)];
      if (dense.length > 0) {
        forEachWithin(
            lowest,
            lowest + (long) dense.length * Long.SIZE - 1,
            (code, key, from, to) -> {
              if (from == to) {
                dense[(int) ((code - lowest) / Long.SIZE)] |= 1L << (code - lowest);
              }
            });
      }
      return this;
    }

    public boolean contains(Key key) {
      long bit = key.code() - firstDense;
      return (key.length() == 0 && bit >= 0 && bit < (long) dense.length * Long.SIZE)
          ? (dense[(int) (bit / Long.SIZE)] & (1L << bit)) != 0
          : contains(key.code(), key.bytes(), 0, key.length());
    }

    boolean contains(long code, byte[] key, int from, int to) {
      long hash = Key.hash(code);
      if ((sieve[word(hash)] & bits(hash)) != bits(hash)) {
        return false;
      }
      int entry = buckets.getAcquire((int) hash & (buckets.length() - 1)) - 1;
      for (; entry >= 0; entry = links[entry] - 1) {
        if (codes[entry] == code && holds(entry) && hasBytes(entry, key, from, to)) {
          return true;
        }
      }
      return false;
    }

    /** Visits the keys whose codes lie in a range, ends included. */
    void forEachWithin(long lowest, long highest, KeyVisitor visitor) {
      for (int span = 0; span < starts.length; span++) {
        for (int entry = starts[span]; entry < ends[span]; entry++) {
          if (codes[entry] >= lowest && codes[entry] <= highest) {
            visitor.visit(codes[entry], bytes, offsets[entry], offsets[entry + 1]);
          }
        }
      }
    }

    /** Among integers alone there are no bytes, which saves a cache miss. */
    private boolean hasBytes(int entry, byte[] key, int from, int to) {
      return bytes.length == 0
          ? from == to
          : Arrays.equals(bytes, offsets[entry], offsets[entry + 1], key, from, to);
    }

    private int size() {
      return IntStream.range(0, starts.length).map(span -> ends[span] - starts[span]).sum();
    }

    private boolean holds(int entry) {
      int found = Arrays.binarySearch(starts, entry);
      int before = -found - 2;
      return found >= 0 || (before >= 0 && entry < ends[before]);
    }

    private int word(long hash) {
      return (int) (hash >>> 32) & (sieve.length - 1);
    }

    private static long bits(long hash) {
      return (1L << hash) | (1L << (hash >>> 6));
    }
  }
}
