package io.icewake.cli.released;

import io.icewake.testing.SharedCluster;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** While it is open, the JVM's jobs go to the shared cluster, as they do under flink run. */
final class FlinkRun extends StreamExecutionEnvironment {
  static final int PARALLELISM = 2;

  FlinkRun(Configuration submission) {
    initializeContextEnvironment(
        settings -> {
          Configuration all = new Configuration(submission);
          all.addAll(settings);
          return SharedCluster.environment(PARALLELISM, all);
        });
  }

  @Override
  public void close() throws Exception {
    resetContextEnvironment();
    SharedCluster.cancelJobs();
  }
}
