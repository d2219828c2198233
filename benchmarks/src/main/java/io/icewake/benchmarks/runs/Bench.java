package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Folders;
import io.icewake.cli.internal.process.Flink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.function.RunnableWithException;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * What a trial works with: its generated table, a folder to write in, and a Flink cluster that
 * starts before the clock does.
 */
public record Bench(Path source, Path scratch, double scale, int parallelism) {
  private static @Nullable MiniCluster cluster;

  public Table table() {
    return Folders.load(source);
  }

  Path newFolder() throws IOException {
    return Files.createTempDirectory(scratch, "trial").resolve("table");
  }

  /** Builds and runs a job, and returns the time that both took. */
  Map<String, Double> time(Configuration settings, Consumer<StreamExecutionEnvironment> builder)
      throws Exception {
    MiniCluster started = cluster();
    return time(() -> started.executeJobBlocking(job(settings, builder)));
  }

  static Map<String, Double> time(RunnableWithException work) throws Exception {
    System.gc();
    long start = System.nanoTime();
    work.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    System.gc();
    Runtime jvm = Runtime.getRuntime();
    return Map.of("seconds", seconds, "retained", (double) (jvm.totalMemory() - jvm.freeMemory()));
  }

  static double seconds(RunnableWithException work) throws Exception {
    return Objects.requireNonNull(time(work).get("seconds"));
  }

  /** Runs a job that has no end, for as long as something else takes. */
  void during(Consumer<StreamExecutionEnvironment> builder, RunnableWithException work)
      throws Exception {
    JobGraph job = job(new Configuration(), builder);
    cluster().submitJob(job).get();
    work.run();
    cluster().cancelJob(job.getJobID()).get();
    cluster().requestJobResult(job.getJobID()).get();
  }

  private JobGraph job(Configuration settings, Consumer<StreamExecutionEnvironment> builder) {
    StreamExecutionEnvironment env = Flink.environment(settings).setParallelism(parallelism);
    env.getConfig().enableObjectReuse();
    builder.accept(env);
    return env.getStreamGraph().getJobGraph();
  }

  /** Set up as the command line's is. It ends with the JVM. */
  private MiniCluster cluster() throws Exception {
    if (cluster == null) {
      cluster =
          new MiniCluster(
              new MiniClusterConfiguration.Builder()
                  .setConfiguration((Configuration) Flink.environment().getConfiguration())
                  .setCommonBindAddress("127.0.0.1")
                  .setNumSlotsPerTaskManager(parallelism)
                  .build());
      cluster.start();
    }
    return cluster;
  }
}
