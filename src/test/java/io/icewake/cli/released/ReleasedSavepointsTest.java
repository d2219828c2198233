package io.icewake.cli.released;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.sink.Replication;
import io.icewake.testing.Rows;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Restores savepoints of 0.1.0's rows-mode jobs, taken after a compaction. They hold the state of
 * Iceberg's maintenance operators, and Flink refuses a job that has no place for it.
 */
@Isolated
class ReleasedSavepointsTest {
  private Lake lake;

  @BeforeEach
  void unpack(@TempDir Path folder) throws Exception {
    SharedCluster.cancelJobs();
    lake = Lake.unpack(folder);
  }

  @AfterEach
  void cancel() throws Exception {
    SharedCluster.cancelJobs();
  }

  @Test
  void restoresAJobOfTheJavaApi() throws Exception {
    StreamExecutionEnvironment env =
        SharedCluster.environment(FlinkRun.PARALLELISM, restoring("from-java"));
    Replication.between(Lake.SOURCE, Lake.location("from-java"))
        .rowsMode()
        .interval(Duration.ofMillis(200))
        .compactAfter(2, Duration.ofHours(1))
        .appendTo(env);

    followsTheSource("from-java", env.executeAsync().getJobID());
  }

  @Test
  void restoresAJobOfTheCommandLine() throws Exception {
    try (FlinkRun unused = new FlinkRun(restoring("from-command"));
        Invocation command =
            Invocation.start(
                "replicate",
                Lake.SOURCE,
                Lake.location("from-command"),
                "--mode=rows",
                "--interval=200ms",
                "--compact-commits=2")) {
      JobID job =
          Invocation.soon()
              .failFast(() -> assertThat(command.err()).isEmpty())
              .until(ReleasedSavepointsTest::runningJob, found -> true);

      followsTheSource("from-command", job);
    }
  }

  private Configuration restoring(String name) {
    return new Configuration()
        .set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint(name).toUri().toString())
        .set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, false);
  }

  private void followsTheSource(String name, JobID job) throws Exception {
    lake.changeSource();
    Rows expected = lake.source().rows();
    TestTable replica = lake.table(name);

    Invocation.soon().untilAsserted(() -> assertThat(replica.rows()).isEqualTo(expected));

    // A task that cannot take its state never runs, and the others may carry on without it.
    Invocation.soon()
        .untilAsserted(
            () ->
                assertThat(graph(job).getAllExecutionVertices())
                    .allSatisfy(
                        task -> {
                          assertThat(task.getExecutionState())
                              .isIn(ExecutionState.RUNNING, ExecutionState.FINISHED);
                          assertThat(task.getCurrentExecutionAttempt().getAttemptNumber()).isZero();
                        }));
    assertThat(
            graph(job).getCheckpointStatsSnapshot().getLatestRestoredCheckpoint().getExternalPath())
        .contains(savepoint(name).toString());
  }

  private Path savepoint(String name) {
    return lake.folder().resolve("savepoints").resolve(name);
  }

  private static JobID runningJob() throws Exception {
    return SharedCluster.cluster().listJobs().get().stream()
        .filter(job -> job.getJobState() == JobStatus.RUNNING)
        .map(JobStatusMessage::getJobId)
        .findAny()
        .orElseThrow();
  }

  private static AccessExecutionGraph graph(JobID job) throws Exception {
    return SharedCluster.cluster().getExecutionGraph(job).get();
  }
}
