package io.icewake.benchmarks.runs;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;

import io.icewake.benchmarks.data.Dataset;
import io.icewake.benchmarks.data.Expected;
import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.ManyTables;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Orders;
import io.icewake.sink.Replication;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.internal.work.LocalWorkers;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.Table;

/** What a mirror's load and its commits cost. */
public final class MirrorRuns {
  private static final int WARM_UP_COMMITS = 30;
  private static final int COMMITS = 60;

  private MirrorRuns() {}

  /** Of a table of one-row files, in the mode that the caller sets. */
  public static Map<String, Double> loadSmallFiles(Bench bench, UnaryOperator<Replication> mode)
      throws Exception {
    Path target = bench.newFolder();
    Map<String, Double> time =
        bench.time(
            new Configuration(),
            env -> mode.apply(Replicas.between(bench.source(), target)).once().appendTo(env));
    ManyTables.checkCopy(bench.table(), target);
    return time;
  }

  /** The time from a running job's look to its commit, for appends of one file to a large table. */
  public static Map<String, Double> commits(Bench bench) throws Exception {
    Table source = ManyTables.one(bench.newFolder(), Dataset.scaled(100_000, bench.scale()));
    Path target = bench.newFolder();
    double[] seconds = new double[WARM_UP_COMMITS + COMMITS];
    try (LocalWorkers workers = new LocalWorkers(bench.parallelism());
        Replicator mirror =
            new Replicator(
                TableAddresses.folder(source.location()),
                TableAddresses.folder(target.toString()),
                Options.by(Caller.METHOD).with(MODE, Mode.MIRROR.toString()),
                new ReplicaListener() {})) {
      Workers lane = workers.newLane();
      Faults.await(mirror.advance(lane));
      for (int commit = 0; commit < seconds.length; commit++) {
        Orders.append(source, LongStream.of(-1 - commit));
        long start = System.nanoTime();
        Faults.await(mirror.advance(lane));
        seconds[commit] = (System.nanoTime() - start) / 1e9;
      }
    }
    ManyTables.checkCopy(source, target);
    double[] timed = Arrays.stream(seconds).skip(WARM_UP_COMMITS).sorted().toArray();
    return Map.of("seconds", timed[COMMITS / 2]);
  }

  /** Runs {@code spark/RewriteTablePath.java} in a JVM with Spark's class path. */
  public static Map<String, Double> spark(Bench bench, Bench warmUp) throws Exception {
    Path services =
        Path.of(
            System.getenv()
                .getOrDefault(
                    "ICEWAKE_SERVICES", System.getProperty("user.home") + "/.cache/icewake-ci"));
    Path classPath = services.resolve("spark.classpath");
    if (!Files.exists(classPath)) {
      throw new IllegalStateException("Cannot find Spark: run .ci/install first");
    }
    List<String> arguments = new ArrayList<>(List.of("-Xmx1g"));
    Stream.of("java.nio", "sun.nio.ch", "sun.util.calendar")
        .forEach(name -> arguments.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    arguments.addAll(List.of(System.getenv("SPARK_PEER"), String.valueOf(bench.parallelism())));
    Path target = bench.scratch();
    for (Bench run : List.of(warmUp, warmUp, warmUp, bench)) {
      target = bench.newFolder();
      arguments.addAll(List.of(run.source().toString(), target.toString()));
    }
    String seconds =
        Java.run(Files.readString(classPath).strip(), arguments).getProperty("seconds");
    if (bench.table().properties().containsKey("benchmark.head")) {
      Oracle.rows(Folders.load(target))
          .check("the rows of Spark's copy", Expected.of(bench.table()).head());
    } else {
      ManyTables.checkCopy(bench.table(), target);
    }
    return Map.of("seconds", Double.parseDouble(seconds));
  }
}
