package io.icewake.cli.internal.replicate;

import static io.icewake.sink.internal.options.ReplicaOptions.PARALLELISM;

import io.icewake.cli.internal.config.JobOptions;
import io.icewake.cli.internal.process.Flink;
import io.icewake.cli.internal.process.Shutdown;
import io.icewake.sink.internal.flink.ListenerHandle;
import io.icewake.sink.internal.flink.ReplicationJob;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.schedule.LocalJob;
import io.icewake.sink.internal.schedule.Preflight;
import io.icewake.sink.internal.schedule.ReplicationSpec;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.keys.KeyIndexes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs checked replications to their end: on this process's threads, or on Flink. */
final class JobLauncher {
  private static final int MAX_RESTARTS = 30;

  private final List<ReplicationSpec> specs;
  private final Options options;
  private final Report report;

  JobLauncher(List<ReplicationSpec> specs, Options options, Report report) {
    this.specs = specs;
    this.options = options;
    this.report = report;
  }

  @SuppressWarnings("try") // The hold only has to be open.
  void run(Preflight preflight) throws Exception {
    try (Hold index = KeyIndexes.watch(ReplicaOptions.index(options), report::warn);
        MetricsServer metrics =
            options
                .get(JobOptions.METRICS_PORT)
                .map(
                    port ->
                        options.spelling(
                            () ->
                                MetricsServer.start(
                                    options.get(JobOptions.METRICS_HOST).orElse(null), port)))
                .orElse(null)) {
      report.announce(preflight);
      if (metrics != null) {
        report.print("Metrics: " + metrics.url());
      }
      if (specs.stream().allMatch(ReplicationSpec::once)
          && !options.isOn(JobOptions.WEB_UI)
          && Flink.isEmbedded()) {
        runHere();
      } else {
        runOnFlink();
      }
    } finally {
      report.close();
    }
  }

  @SuppressWarnings("try") // The hold only has to be open.
  private void runHere() throws InterruptedException, ExecutionException {
    int parallelism = options.get(PARALLELISM).orElse(Runtime.getRuntime().availableProcessors());
    try (LocalJob job = new LocalJob(specs, parallelism, report);
        Hold stop =
            Shutdown.first(
                () -> {
                  job.close();
                  report.close();
                })) {
      job.end().get();
    }
  }

  private void runOnFlink() throws Exception {
    try (ListenerHandle listener = ListenerHandle.of(report)) {
      Configuration settings = settings();
      if (options.isOn(JobOptions.WEB_UI)) {
        int port = webPort();
        settings.set(RestOptions.BIND_PORT, String.valueOf(port));
        report.print("Flink's web interface: http://127.0.0.1:" + port);
      }
      StreamExecutionEnvironment env = Flink.environment(settings);
      options.get(PARALLELISM).ifPresent(env::setParallelism);
      ReplicationJob.add(env, specs, env.getParallelism(), listener, "icewake");
      Flink.run(
          env,
          "Icewake: " + specs.get(0).tables().name() + (specs.size() > 1 ? " and others" : ""),
          report::awaitStop);
    }
  }

  private static Configuration settings() {
    Configuration settings = new Configuration();
    if (Flink.environment()
        .getConfiguration()
        .getOptional(RestartStrategyOptions.RESTART_STRATEGY)
        .isEmpty()) {
      // Without checkpoints, which this job does not need, Flink restarts nothing by default.
      settings.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
      settings.set(
          RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
          Duration.ofSeconds(10));
      settings.set(
          RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD,
          Duration.ofMinutes(2));
      settings.set(
          RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, MAX_RESTARTS);
    }
    // The job needs no state, and older savepoints hold that of operators which it no longer has.
    settings.set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
    if (Flink.isEmbedded()) {
      // Nothing crosses the network.
      MemorySize network = MemorySize.ofMebiBytes(16);
      settings.set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, MemorySize.parse("4kb"));
      settings.set(TaskManagerOptions.NETWORK_MEMORY_MIN, network);
      settings.set(TaskManagerOptions.NETWORK_MEMORY_MAX, network);
    }
    return settings;
  }

  private static int webPort() throws IOException {
    try {
      return freePort(RestOptions.PORT.defaultValue());
    } catch (IOException taken) {
      return freePort(0);
    }
  }

  private static int freePort(int wanted) throws IOException {
    try (ServerSocket socket = new ServerSocket(wanted, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
