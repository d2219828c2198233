package io.icewake.cli.internal.process;

import io.icewake.source.internal.base.Hold;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FlinkException;

/** Where commands run their jobs: a Flink inside this process, or the cluster that started it. */
public final class Flink {
  private static final String LOOPBACK = "127.0.0.1";

  private Flink() {}

  /** False under {@code flink run} and in application mode. */
  public static boolean isEmbedded() {
    return StreamExecutionEnvironment.areExplicitEnvironmentsAllowed();
  }

  /** Whether this process is a cluster's JobManager, which a command must never end. */
  public static boolean isJobManager() {
    return !isEmbedded()
        && "embedded".equals(environment().getConfiguration().get(DeploymentOptions.TARGET));
  }

  public static StreamExecutionEnvironment environment() {
    return environment(new Configuration());
  }

  /** The environment with these settings on top of its own. */
  public static StreamExecutionEnvironment environment(Configuration settings) {
    Configuration all = isEmbedded() ? embedded() : new Configuration();
    all.addAll(settings);
    return StreamExecutionEnvironment.getExecutionEnvironment(all);
  }

  /**
   * Runs the job to its end, unless it was submitted detached. An interrupt cancels it, and so does
   * Ctrl-C when it is embedded.
   */
  public static void run(StreamExecutionEnvironment environment, String name) throws Exception {
    run(environment, name, () -> {});
  }

  /** Also has something done after a cancellation, before the process ends. */
  public static void run(StreamExecutionEnvironment environment, String name, Runnable afterCancel)
      throws Exception {
    JobClient job = submit(environment, name);
    Runnable stop =
        () -> {
          cancel(job);
          afterCancel.run();
        };
    if (!environment.getConfiguration().get(DeploymentOptions.ATTACHED) && !isJobManager()) {
      return;
    }
    Hold onSignal = isEmbedded() ? Shutdown.first(stop) : Hold.NONE;
    try {
      job.getJobExecutionResult().get();
    } catch (InterruptedException e) {
      stop.run();
      throw e;
    } finally {
      onSignal.close();
    }
  }

  private static JobClient submit(StreamExecutionEnvironment environment, String name)
      throws Exception {
    try {
      return environment.executeAsync(name);
    } catch (FlinkException e) {
      if (isEmbedded()
          || isJobManager()
          || ExceptionUtils.findThrowable(e, ConnectException.class).isEmpty()) {
        throw e;
      }
      throw new IOException(
          "Cannot reach the Flink cluster. Start it, or give flink run its address with -m", e);
    }
  }

  private static void cancel(JobClient job) {
    try {
      var result = job.getJobExecutionResult();
      job.cancel().thenCompose(accepted -> result).get(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException | IllegalStateException ended) {
      // A cancelled job ends with an exception, and one that is stuck ends with the process.
    }
  }

  private static Configuration embedded() {
    Configuration settings = new Configuration();
    settings.set(JobManagerOptions.ADDRESS, LOOPBACK);
    settings.set(JobManagerOptions.BIND_HOST, LOOPBACK);
    settings.set(TaskManagerOptions.HOST, LOOPBACK);
    settings.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
    settings.set(RestOptions.ADDRESS, LOOPBACK);
    settings.set(RestOptions.BIND_ADDRESS, LOOPBACK);
    settings.set(RestOptions.BIND_PORT, "0");
    settings.set(WebOptions.SUBMIT_ENABLE, false);
    settings.set(WebOptions.TMP_DIR, Scratch.folder().toString());
    settings.set(CoreOptions.TMP_DIRS, Scratch.folder().toString());
    // Libraries keep the first context class loader that they see, past the end of its job.
    settings.set(CoreOptions.CHECK_LEAKED_CLASSLOADER, false);
    // One process cannot lose a part of itself, but a laptop can sleep.
    settings.set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofDays(7));
    return settings;
  }
}
