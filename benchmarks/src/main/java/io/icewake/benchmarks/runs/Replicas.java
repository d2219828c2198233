package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Expected;
import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.ManyTables;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.sink.Replication;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/** Replications through the public builder, in the mode that the caller sets. */
public final class Replicas {
  private Replicas() {}

  public static Map<String, Double> load(Bench bench, UnaryOperator<Replication> mode)
      throws Exception {
    return load(bench, mode, Replicas::checkWhole);
  }

  static Map<String, Double> load(
      Bench bench, UnaryOperator<Replication> mode, BiConsumer<Bench, Table> check)
      throws Exception {
    return toHead(bench, bench.newFolder(), mode, check);
  }

  /** For a race with {@link Stock#copyBytes}. */
  public static Map<String, Double> copyFiles(Bench bench) throws Exception {
    Path target = bench.newFolder();
    PageCache.prepare(bench);
    Map<String, Double> time =
        toHead(bench, target, Replication::filesMode, (unused, replica) -> {});
    ManyTables.checkBytes(bench.table(), target);
    return time;
  }

  /** The replica starts at the source's first commit, which is loaded off the clock. */
  public static Map<String, Double> catchUp(Bench bench, UnaryOperator<Replication> mode)
      throws Exception {
    return catchUp(bench, mode, Replicas::checkWhole);
  }

  static Map<String, Double> catchUp(
      Bench bench, UnaryOperator<Replication> mode, BiConsumer<Bench, Table> check)
      throws Exception {
    Path target = bench.newFolder();
    long first = SnapshotUtil.oldestAncestor(bench.table()).snapshotId();
    bench.time(
        new Configuration(),
        env -> mode.apply(between(bench.source(), target)).toSnapshot(first).appendTo(env));
    return toHead(bench, target, mode, check);
  }

  static Replication between(Path source, Path target) {
    return Replication.between(source.toString(), target.toString());
  }

  private static Map<String, Double> toHead(
      Bench bench, Path target, UnaryOperator<Replication> mode, BiConsumer<Bench, Table> check)
      throws Exception {
    Map<String, Double> time =
        bench.time(
            new Configuration(),
            env -> mode.apply(between(bench.source(), target)).once().appendTo(env));
    check.accept(bench, Folders.load(target));
    return time;
  }

  private static void checkWhole(Bench bench, Table replica) {
    Oracle.rows(replica).check("the rows of the replica", Expected.of(bench.table()).head());
  }
}
