package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Dataset;
import io.icewake.benchmarks.data.Digest;
import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Orders;
import io.icewake.sink.Replication;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * The time from a source commit's own timestamp until a follower shows it. The writer does not wait
 * for the follower, and pauses for a random time so as not to keep step with the poll.
 */
public final class CommitLag {
  static final Duration INTERVAL = Duration.ofMillis(200);
  private static final Duration LOOK = Duration.ofMillis(10);
  private static final int ROWS = 100_000;

  /**
   * Past this, Iceberg's reader takes too long over the source: it reads each delete file for each
   * older data file.
   */
  private static final int MOST_READ_COMMITS = 100;

  private final Table orders;
  private final int[] versions = new int[ROWS];
  private final Map<String, Long> sequenceNumbers = new ConcurrentHashMap<>();

  CommitLag(Table orders) {
    this.orders = orders;
  }

  public static Map<String, Double> measure(
      Bench bench, UnaryOperator<Replication> mode, int commits) throws Exception {
    Path source = bench.newFolder();
    Path target = bench.newFolder();
    CommitLag lag = new CommitLag(createSource(source));
    Map<String, Double> figures = new HashMap<>();
    bench.during(
        env -> mode.apply(Replicas.between(source, target)).interval(INTERVAL).appendTo(env),
        () -> {
          Patience.await(LOOK, () -> Files.exists(target.resolve("metadata/version-hint.text")));
          Table replica = Folders.load(target);
          figures.putAll(
              lag.watch(
                  Dataset.scaled(commits, bench.scale()),
                  snapshot ->
                      Patience.await(
                          LOOK, () -> lag.position(replica) >= snapshot.sequenceNumber())));
        });
    Oracle.rows(Folders.load(target))
        .check(
            "the rows of the replica",
            commits > MOST_READ_COMMITS ? lag.written() : Oracle.rows(lag.orders));
    return figures;
  }

  static Table createSource(Path folder) {
    Table orders = Folders.createOrders(folder);
    Orders.load(orders, ROWS, 2);
    return orders;
  }

  static Map<String, Double> quantiles(List<Double> seconds) {
    List<Double> sorted = seconds.stream().sorted().toList();
    return Map.of(
        "p50",
        quantile(sorted, 0.5),
        "p99",
        quantile(sorted, 0.99),
        "slowest",
        quantile(sorted, 1));
  }

  /** The follower is asked to wait for each snapshot in turn, from the current one. */
  Map<String, Double> watch(int wanted, ThrowingConsumer<Snapshot, Exception> follower)
      throws Exception {
    follower.accept(head());
    int commits = Math.max(10, wanted);
    BlockingQueue<Snapshot> committed = new LinkedBlockingQueue<>();
    FutureTask<List<Double>> watcher =
        new FutureTask<>(
            () -> {
              List<Double> seconds = new ArrayList<>();
              while (seconds.size() < commits) {
                Snapshot next = committed.take();
                follower.accept(next);
                seconds.add((System.currentTimeMillis() - next.timestampMillis()) / 1e3);
              }
              return seconds;
            });
    new Thread(watcher, "lag-watcher").start();
    SplittableRandom random = new SplittableRandom(1);
    for (int version = 1; version <= commits; version++) {
      long[] ids = random.longs(0, ROWS).distinct().limit(1000).toArray();
      for (long id : ids) {
        versions[(int) id] = version;
      }
      Orders.upsert(orders, LongStream.of(ids), version);
      committed.add(head());
      Thread.sleep(random.nextLong(100, 300));
    }
    return quantiles(watcher.get());
  }

  private Snapshot head() {
    Snapshot head = orders.currentSnapshot();
    sequenceNumbers.put(Long.toString(head.snapshotId()), head.sequenceNumber());
    return head;
  }

  /** The head may be a compaction, which has no marker. */
  private long position(Table replica) {
    replica.refresh();
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(replica)) {
      String marker = snapshot.summary().get("icewake.source.snapshot-id");
      if (marker != null) {
        return sequenceNumbers.getOrDefault(marker, 0L);
      }
    }
    return 0;
  }

  private Digest written() {
    return new Digest(
        ROWS,
        IntStream.range(0, ROWS).mapToLong(id -> Orders.hash(Orders.row(id, versions[id]))).sum());
  }

  private static double quantile(List<Double> sorted, double quantile) {
    return sorted.get((int) Math.ceil(quantile * sorted.size()) - 1);
  }
}
