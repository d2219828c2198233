package io.icewake.cli.internal.replicate;

import io.icewake.cli.internal.Flink;
import io.icewake.sink.internal.job.ListenerHandle;
import io.icewake.sink.internal.job.Preflight;
import io.icewake.sink.internal.job.ReplicationJob;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the Flink job, which all its replications share, and the running of it. */
final class JobArguments {
  private static final int MAX_PARALLELISM = 1024;
  private static final int MAX_RESTARTS = 30;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description =
          "How many files to work on at once. Default: the cores, or the cluster's setting.")
  @Nullable Integer parallelism;

  @Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      description = "Serve Prometheus metrics at /metrics.")
  @Nullable Integer metricsPort;

  @Option(
      names = "--metrics-host",
      paramLabel = "ADDRESS",
      description = "The address to serve them on. Default: 127.0.0.1.")
  @Nullable String metricsHost;

  @Option(names = "--web-ui", description = "Serve Flink's web interface, and print its address.")
  boolean webUi;

  static JobArguments merge(List<JobArguments> each) {
    JobArguments all = new JobArguments();
    all.parallelism = agreed(each, "--parallelism", job -> job.parallelism);
    all.metricsPort = agreed(each, "--metrics-port", job -> job.metricsPort);
    all.metricsHost = agreed(each, "--metrics-host", job -> job.metricsHost);
    all.webUi = each.stream().anyMatch(job -> job.webUi);
    all.check();
    return all;
  }

  @SuppressWarnings("try") // The server only has to be open.
  void run(Preflight preflight, Report report) throws Exception {
    try (MetricsServer metrics =
            metricsPort == null ? null : MetricsServer.start(metricsHost, metricsPort);
        ListenerHandle listener = ListenerHandle.of(report)) {
      report.announce(preflight);
      if (metrics != null) {
        report.print("Metrics: " + metrics.url());
      }
      Configuration settings = settings(ReplicationJob.compacted(preflight).size());
      if (webUi) {
        int port = webPort();
        settings.set(RestOptions.BIND_PORT, String.valueOf(port));
        report.print("Flink's web interface: http://127.0.0.1:" + port);
      }
      StreamExecutionEnvironment env = Flink.environment(settings);
      if (parallelism != null) {
        env.setParallelism(parallelism);
      }
      ReplicationJob.add(env, preflight, env.getParallelism(), listener, "icewake");
      String name = preflight.routes().get(0).tables().name();
      Flink.run(
          env,
          "Icewake: " + name + (preflight.routes().size() > 1 ? " and others" : ""),
          report::awaitStop);
    } finally {
      report.close();
    }
  }

  private void check() {
    if (parallelism != null && (parallelism < 1 || parallelism > MAX_PARALLELISM)) {
      throw new Refusal("Cannot use --parallelism %d: give 1 to %d", parallelism, MAX_PARALLELISM);
    }
    if (metricsPort != null && (metricsPort < 0 || metricsPort > 65_535)) {
      throw new Refusal("Cannot use --metrics-port %d: give 1 to 65535, or 0 for any", metricsPort);
    }
    if (metricsHost != null && metricsPort == null) {
      throw new Refusal("Cannot use --metrics-host alone: add --metrics-port");
    }
    if ((webUi || metricsPort != null) && !Flink.isEmbedded()) {
      throw new Refusal(
          "Cannot use %s on a cluster: its own web interface and metric reporters show the job",
          webUi ? "--web-ui" : "--metrics-port");
    }
  }

  private static Configuration settings(int compactedTables) {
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
      // Compaction's tasks cannot start while a target is out of reach, and must not end the job.
      settings.set(
          RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS,
          compactedTables > 0 ? Integer.MAX_VALUE : MAX_RESTARTS);
    }
    if (compactedTables > 0) {

      // A long rewrite holds up the barriers of a cluster that takes checkpoints.
      settings.set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, Integer.MAX_VALUE);
    }
    if (Flink.isEmbedded()) {
      // Only compaction's plans cross the network.
      MemorySize network = MemorySize.ofMebiBytes(16 + compactedTables / 2);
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

  private static <T> @Nullable T agreed(
      List<JobArguments> each, String option, Function<JobArguments, @Nullable T> value) {
    List<T> values = each.stream().map(value).filter(Objects::nonNull).distinct().toList();
    if (values.size() > 1) {
      throw new Refusal(
          "Cannot use %s %s: the replications are one job, so give it once", option, values);
    }
    return values.isEmpty() ? null : values.get(0);
  }
}
