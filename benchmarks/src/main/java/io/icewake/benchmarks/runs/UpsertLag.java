package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Expected;
import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Scattered;
import io.icewake.source.IcewakeSource;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/**
 * What a small commit costs on a large table. Each commit waits for the follower to have the one
 * before.
 */
public final class UpsertLag {
  private final Table recorded;
  private final List<Snapshot> commits;
  private final Path folder;
  private final Table source;

  private UpsertLag(Bench bench) throws IOException {
    recorded = bench.table();
    commits = Scattered.commits(recorded);
    folder = bench.newFolder();
    source = Folders.createOrders(folder);
    Scattered.replay(recorded, commits.get(0), source);
  }

  public static Map<String, Double> resolve(Bench bench, int formatVersion) throws Exception {
    MeterRegistry meters = new SimpleMeterRegistry();
    Metrics.addRegistry(meters);
    UpsertLag run = new UpsertLag(bench);
    Path target = bench.newFolder();
    Map<String, Double> figures = new HashMap<>();
    bench.during(
        env ->
            Replicas.between(run.folder, target)
                .resolveEqualityDeletes()
                .formatVersion(formatVersion)
                .interval(CommitLag.INTERVAL)
                .appendTo(env),
        () -> {
          Patience.await(() -> commits(meters) == 1);
          List<Double> work = new ArrayList<>(List.of(workSeconds(meters)));
          figures.putAll(
              run.replay(
                  CommitLag.INTERVAL,
                  done -> {
                    Patience.await(() -> commits(meters) > done);
                    work.add(workSeconds(meters));
                  }));
          figures.put(
              "work",
              CommitLag.quantiles(
                      IntStream.range(1, work.size())
                          .mapToObj(i -> work.get(i) - work.get(i - 1))
                          .toList())
                  .get("p50"));
          figures.put(
              "disk",
              meters.find("icewake.index.bytes").gauges().stream().mapToDouble(Gauge::value).sum());
        });
    Metrics.removeRegistry(meters);
    Oracle.rows(Folders.load(target))
        .check("the rows of the replica", Expected.of(run.recorded).head());
    return figures;
  }

  /** With so short an interval, the figure is all work. */
  public static Map<String, Double> changelog(Bench bench) throws Exception {
    UpsertLag run = new UpsertLag(bench);
    Duration interval = Duration.ofMillis(5);
    Expected expected = Expected.of(run.recorded);
    long events = 2 * expected.added().rows() / (run.commits.size() - 1);
    Map<String, Double> figures = new HashMap<>();
    bench.during(
        env ->
            IcewakeSource.forRowData()
                .tableLoader(Folders.loader(run.folder))
                .startSnapshotId(run.source.currentSnapshot().snapshotId())
                .monitorInterval(interval)
                .buildStream(env.setBufferTimeout(0))
                .sinkTo(DigestSink.live()),
        () ->
            figures.putAll(
                run.replay(
                    interval, done -> Patience.await(() -> DigestSink.rows() >= events * done))));
    DigestSink.check(expected.added(), expected.retracted());
    return figures;
  }

  /** The follower is told how many commits it is to wait for. */
  private Map<String, Double> replay(
      Duration interval, ThrowingConsumer<Integer, Exception> follower) throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    List<Double> lags = new ArrayList<>();
    for (Snapshot commit : commits.subList(1, commits.size())) {
      // So as not to keep step with the poll.
      Thread.sleep(random.nextLong(interval.toMillis()));
      long committed = Scattered.replay(recorded, commit, source).timestampMillis();
      follower.accept(lags.size() + 1);
      lags.add((System.currentTimeMillis() - committed) / 1e3);
    }
    return CommitLag.quantiles(lags);
  }

  private static double commits(MeterRegistry meters) {
    return meters.find("icewake.commits").functionCounters().stream()
        .mapToDouble(FunctionCounter::count)
        .sum();
  }

  private static double workSeconds(MeterRegistry meters) {
    return Stream.of("planning", "write", "commit")
        .mapToDouble(
            step -> meters.get("icewake." + step).functionTimer().totalTime(TimeUnit.SECONDS))
        .sum();
  }
}
