package io.icewake.sink.internal.verify;

import io.icewake.sink.internal.verify.RowDifferences.Finding;
import io.icewake.sink.internal.verify.RowDifferences.Sample;
import io.icewake.sink.internal.verify.RowDifferences.Side;
import io.icewake.sink.internal.verify.RowHasher.Hash;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Compares two scans as multisets, in memory that does not grow with them. The first pass adds the
 * hash of each source row to a bucket and subtracts that of each target row, in any order. Only if
 * a bucket is left non-zero, or a key repeats, does a second pass look for the rows to blame.
 */
final class Comparison {
  private static final int BUCKETS = 1 << 18;
  private static final int BATCH_ROWS = 2048;
  private static final int SAMPLE_LENGTH = 1_000;

  private final Schema layout;
  private final List<Integer> keyIds;
  private final ScanLimits limits;
  private final int sampleCount;
  private final long[] sums = new long[BUCKETS];
  private final Map<Hash, Sample> surplus = new ConcurrentHashMap<>();

  /** Both scans give rows in the layout, to whose field ids the key refers. */
  Comparison(Schema layout, List<Integer> keyIds, ScanLimits limits, int sampleCount) {
    this.layout = layout;
    this.keyIds = keyIds;
    this.limits = limits;
    this.sampleCount = sampleCount;
  }

  RowDifferences run(Scan sourceScan, Scan targetScan) throws IOException {
    Tally source = new Tally(sourceScan, 1);
    Tally target = new Tally(targetScan, -1);
    source.sum();
    target.sum();

    int[] differing = IntStream.range(0, BUCKETS).filter(bucket -> sums[bucket] != 0).toArray();
    long bucketBytes = SAMPLE_LENGTH * (1 + (source.rows + target.rows) / BUCKETS);
    long wanted = differing.length * bucketBytes;
    try (Lease lease = Faults.await(limits.memory().forWork(wanted, wanted))) {
      long affordable = Math.max(1, lease.bytes() / bucketBytes);
      BitSet examined = new BitSet();
      Arrays.stream(differing).limit(affordable).forEach(examined::set);
      source.examine(examined);
      target.examine(examined);
      return new RowDifferences(source.side(), target.side(), differing.length <= affordable);
    }
  }

  private static int bucket(Hash hash) {
    return Math.floorMod(hash.high(), BUCKETS);
  }

  private static Sample sample(String text, long times) {
    return new Sample(
        text.length() > SAMPLE_LENGTH ? text.substring(0, SAMPLE_LENGTH) + "..." : text, times);
  }

  private static @Nullable Sample add(Sample one, Sample other) {
    long times = one.times() + other.times();
    return times == 0 ? null : new Sample(one.text(), times);
  }

  private List<Sample> first(Stream<Sample> samples) {
    return samples.sorted(Comparator.comparing(Sample::text)).limit(sampleCount).toList();
  }

  /** The two passes over one table. */
  private final class Tally {
    private final Scan scan;
    private final int sign;

    private final Map<Long, Sample> repeatedKeys = new ConcurrentHashMap<>();
    private long rows;
    private KeyHashes.Repeats repeats = new KeyHashes.Repeats(0, Set.of());

    Tally(Scan scan, int sign) {
      this.scan = scan;
      this.sign = sign;
    }

    void sum() throws IOException {
      try (KeyHashes keys = new KeyHashes()) {
        Map<Thread, Batch> batches = new ConcurrentHashMap<>();
        scan.forEach(
            limits,
            () -> batches.computeIfAbsent(Thread.currentThread(), thread -> new Batch(keys))::add);
        batches.values().forEach(Batch::flush);
        repeats = keys.repeats(sampleCount);
      }
    }

    void examine(BitSet buckets) {
      if (buckets.isEmpty() && repeats.samples().isEmpty()) {
        return;
      }
      scan.forEach(
          limits,
          () -> {
            RowHasher hasher = new RowHasher(layout, keyIds);
            return row -> {
              Hash hash = hasher.rowHash(row);
              if (buckets.get(bucket(hash))) {
                surplus.merge(hash, sample(hasher.rowText(row), sign), Comparison::add);
              }
              if (!repeats.samples().isEmpty()) {
                long keyHash = hasher.keyHash(row);
                if (repeats.samples().contains(keyHash)) {
                  repeatedKeys.merge(keyHash, sample(hasher.keyText(row), 1), Comparison::add);
                }
              }
            };
          });
    }

    Side side() {
      List<Sample> own =
          surplus.values().stream()
              .map(sample -> new Sample(sample.text(), sign * sample.times()))
              .filter(sample -> sample.times() > 0)
              .toList();
      return new Side(
          rows,
          new Finding(own.stream().mapToLong(Sample::times).sum(), first(own.stream())),
          new Finding(repeats.count(), first(repeatedKeys.values().stream())));
    }

    /** One thread's hashes. Were each added alone, the threads would fight over the sums. */
    private final class Batch {
      private final RowHasher hasher = new RowHasher(layout, keyIds);
      private final KeyHashes keys;
      private final Hash[] rowHashes = new Hash[BATCH_ROWS];
      private final long[] keyHashes = new long[BATCH_ROWS];
      private int size;

      Batch(KeyHashes keys) {
        this.keys = keys;
      }

      void add(Record row) {
        rowHashes[size] = hasher.rowHash(row);
        keyHashes[size] = keyIds.isEmpty() ? 0 : hasher.keyHash(row);
        if (++size == BATCH_ROWS) {
          flush();
        }
      }

      void flush() {
        synchronized (sums) {
          for (int i = 0; i < size; i++) {
            sums[bucket(rowHashes[i])] += sign * rowHashes[i].low();
            if (!keyIds.isEmpty()) {
              keys.add(keyHashes[i]);
            }
          }
          rows += size;
        }
        size = 0;
      }
    }
  }
}
