package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Dataset;
import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Orders;
import io.icewake.sink.Replication;
import io.icewake.sink.internal.replica.StatusReader;
import io.icewake.sink.internal.table.TableAddresses;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Table;

/** One job through 10,000 commits, with its default upkeep. Each waits for the one before. */
public final class Endurance {
  private static final int ROWS = 20;

  private Endurance() {}

  /** The mean time from commit to commit, in the second tenth of the run and in the last. */
  public static Map<String, Double> measure(Bench bench, UnaryOperator<Replication> mode)
      throws Exception {
    Metrics.addRegistry(new SimpleMeterRegistry());
    Path source = bench.newFolder();
    Path target = bench.newFolder();
    Table orders = Folders.createOrders(source);
    Orders.rewrite(orders, ROWS, 0);
    double[] seconds = new double[10];
    bench.during(
        env ->
            mode.apply(Replicas.between(source, target))
                .interval(Duration.ofMillis(5))
                .appendTo(env),
        () -> {
          awaitReplica(orders, target);
          commit(orders, Dataset.scaled(1_000, bench.scale()), seconds);
          awaitReplica(orders, target);
        });
    Oracle.rows(Folders.load(target)).check("the rows of the replica", Oracle.rows(orders));
    System.err.println("Seconds a commit, by tenth of the run: " + Arrays.toString(seconds));
    return Map.of("early", seconds[1], "late", seconds[9]);
  }

  private static void commit(Table orders, int tenth, double[] seconds) throws Exception {
    for (int commit = 0; commit < 10 * tenth; commit++) {
      if (commit % 20 == 0) {
        orders.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(5).commit();
      }
      long before = commits();
      Orders.rewrite(orders, ROWS, commit + 1);
      long start = System.nanoTime();
      Patience.await(() -> commits() != before);
      seconds[commit / tenth] += (System.nanoTime() - start) / 1e9 / tenth;
    }
  }

  private static long commits() {
    FunctionCounter counter = Metrics.globalRegistry.find("icewake.commits").functionCounter();
    return counter == null ? 0 : (long) counter.count();
  }

  private static void awaitReplica(Table source, Path target) throws Exception {
    Patience.await(
        Duration.ofMillis(10),
        () ->
            commits() > 0
                && StatusReader.read(
                            TableAddresses.folder(source.location()),
                            TableAddresses.folder(target.toString()))
                        .snapshotsBehind()
                    == 0);
  }
}
