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
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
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
  private static final int SAMPLE_LENGTH = 1_000;

  private final Schema layout;
  private final List<Integer> keyIds;
  private final ScanLimits limits;
  private final int sampleCount;
  private final AtomicLongArray sums = new AtomicLongArray(BUCKETS);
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

    int[] differing = IntStream.range(0, BUCKETS).filter(bucket -> sums.get(bucket) != 0).toArray();
    long bucketBytes = SAMPLE_LENGTH * (1 + (source.rows.sum() + target.rows.sum()) / BUCKETS);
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
    private final LongAdder rows = new LongAdder();
    private final Map<Long, Sample> repeatedKeys = new ConcurrentHashMap<>();
    private KeyHashes.Repeats repeats = new KeyHashes.Repeats(0, Set.of());

    Tally(Scan scan, int sign) {
      this.scan = scan;
      this.sign = sign;
    }

    void sum() throws IOException {
      try (KeyHashes keys = new KeyHashes()) {
        forEach(
            (hasher, row) -> {
              Hash hash = hasher.hash(hasher.row(row));
              sums.addAndGet(bucket(hash), sign * hash.low());
              rows.increment();
              if (!keyIds.isEmpty()) {
                keys.add(hasher.hash(hasher.key(row)).low());
              }
            });
        repeats = keys.repeats(sampleCount);
      }
    }

    void examine(BitSet buckets) {
      if (buckets.isEmpty() && repeats.samples().isEmpty()) {
        return;
      }
      forEach(
          (hasher, row) -> {
            String text = hasher.row(row);
            Hash hash = hasher.hash(text);
            if (buckets.get(bucket(hash))) {
              surplus.merge(hash, sample(text, sign), Comparison::add);
            }
            if (!repeats.samples().isEmpty()) {
              String key = hasher.key(row);
              long keyHash = hasher.hash(key).low();
              if (repeats.samples().contains(keyHash)) {
                repeatedKeys.merge(keyHash, sample(key, 1), Comparison::add);
              }
            }
          });
    }

    Side side() {
      List<Sample> own =
          surplus.values().stream()
              .map(sample -> new Sample(sample.text(), sign * sample.times()))
              .filter(sample -> sample.times() > 0)
              .toList();
      return new Side(
          rows.sum(),
          new Finding(own.stream().mapToLong(Sample::times).sum(), first(own.stream())),
          new Finding(repeats.count(), first(repeatedKeys.values().stream())));
    }

    private void forEach(BiConsumer<RowHasher, Record> action) {
      scan.forEach(
          limits,
          () -> {
            RowHasher hasher = new RowHasher(layout, keyIds);
            return row -> action.accept(hasher, row);
          });
    }
  }
}
