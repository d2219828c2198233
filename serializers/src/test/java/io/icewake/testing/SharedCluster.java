package io.icewake.testing;

import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.client.ClientUtils;
import org.apache.flink.client.deployment.executors.PipelineExecutorUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient.JobFinalizationBehavior;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** One Flink cluster on the loopback address, started on first use and kept for the whole JVM. */
public final class SharedCluster {
  public static final int SLOTS = 16;

  private static final String NAME = "shared";
  private static final String LOOPBACK = "127.0.0.1";
  private static MiniCluster cluster;

  private SharedCluster() {}

  public static StreamExecutionEnvironment environment(int parallelism) {
    return environment(parallelism, new Configuration());
  }

  /** The configuration is the job's: checkpoints, restarts, a savepoint to restore. */
  public static StreamExecutionEnvironment environment(int parallelism, Configuration job) {
    Configuration configuration = new Configuration(job);
    configuration.set(DeploymentOptions.TARGET, NAME);
    configuration.set(DeploymentOptions.ATTACHED, true);
    configuration.set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
    return new StreamExecutionEnvironment(
        new Submitter(), configuration, SharedCluster.class.getClassLoader());
  }

  /** Frees the slots of whatever a test left running. */
  public static void cancelJobs() throws Exception {
    for (var job : cluster().listJobs().get()) {
      if (!job.getJobState().isGloballyTerminalState()) {
        // The job may end by itself first.
        cluster().cancelJob(job.getJobId()).exceptionally(ended -> null).get();
        cluster().requestJobResult(job.getJobId()).get();
      }
    }
    // Flink ends a job before it has closed the coordinator, which may still be committing.
    long end = System.currentTimeMillis() + 5_000;
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("icewake-scheduler")) {
        thread.join(Math.max(1, end - System.currentTimeMillis()));
      }
    }
  }

  public static synchronized MiniCluster cluster() throws Exception {
    if (cluster == null) {
      Configuration configuration = new Configuration();
      configuration.set(RestOptions.ADDRESS, LOOPBACK);
      configuration.set(RestOptions.BIND_ADDRESS, LOOPBACK);
      configuration.set(RestOptions.BIND_PORT, "0");
      configuration.set(JobManagerOptions.ADDRESS, LOOPBACK);
      configuration.set(JobManagerOptions.BIND_HOST, LOOPBACK);
      configuration.set(TaskManagerOptions.HOST, LOOPBACK);
      configuration.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
      configuration.set(CoreOptions.CHECK_LEAKED_CLASSLOADER, false);
      MiniCluster started =
          new MiniCluster(
              new MiniClusterConfiguration.Builder()
                  .setConfiguration(configuration)
                  .setCommonBindAddress(LOOPBACK)
                  .setNumSlotsPerTaskManager(SLOTS)
                  .build());
      started.start();
      cluster = started;
    }
    return cluster;
  }

  private static final class Submitter
      implements PipelineExecutorServiceLoader, PipelineExecutorFactory {
    @Override
    public PipelineExecutorFactory getExecutorFactory(Configuration configuration) {
      return this;
    }

    @Override
    public Stream<String> getExecutorNames() {
      return Stream.of(NAME);
    }

    @Override
    public String getName() {
      return NAME;
    }

    @Override
    public boolean isCompatibleWith(Configuration configuration) {
      return true;
    }

    @Override
    public PipelineExecutor getExecutor(Configuration unused) {
      return (pipeline, configuration, loader) -> {
        MiniCluster shared = cluster();
        JobGraph job = PipelineExecutorUtils.getJobGraph(pipeline, configuration, loader);
        shared.submitJob(job).get();
        ClientUtils.waitUntilJobInitializationFinished(
            () -> shared.getJobStatus(job.getJobID()).get(),
            () -> shared.requestJobResult(job.getJobID()).get(),
            loader);
        return CompletableFuture.completedFuture(
            new MiniClusterJobClient(
                job.getJobID(), shared, loader, JobFinalizationBehavior.NOTHING));
      };
    }
  }
}
