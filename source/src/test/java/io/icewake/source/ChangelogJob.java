package io.icewake.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.Schema;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.source.StreamingStartingStrategy;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** A job that records a table's changelog on the shared cluster, with generic types disabled. */
final class ChangelogJob implements AutoCloseable {
  final Storage storage = new Storage();
  final Recorder recorder = new Recorder();
  final Configuration settings = new Configuration();
  final IcewakeSource.Builder source;

  private Schema columns;
  private JobClient client;

  ChangelogJob(TestTable table) {
    this(table.location(), table.table().schema());
  }

  ChangelogJob(String location, Schema columns) {
    this.columns = columns;
    source =
        IcewakeSource.forRowData()
            .tableLoader(TableLoader.fromHadoopTable(location, storage.hadoop()))
            .monitorInterval(Duration.ofMillis(10))
            .metadataColumns("_commit_snapshot_id")
            .uidPrefix("orders");
    settings.set(PipelineOptions.GENERIC_TYPES, false);
    settings.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
  }

  static ConditionFactory soon() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(40));
  }

  ChangelogJob with(Consumer<IcewakeSource.Builder> options) {
    options.accept(source);
    return this;
  }

  ChangelogJob fromEarliest() {
    source.streamingStartingStrategy(StreamingStartingStrategy.INCREMENTAL_FROM_EARLIEST_SNAPSHOT);
    return this;
  }

  ChangelogJob project(Schema schema, String... names) {
    source.project(names);
    columns = new Schema(Stream.of(names).map(schema::findField).toList());
    return this;
  }

  /** Restarts at once after any failure that allows it. */
  ChangelogJob restarting() {
    settings.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay");
    settings.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 20);
    settings.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
    return this;
  }

  ChangelogJob checkpointEvery(Duration interval) {
    settings.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, interval);
    settings.set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, interval);
    return this;
  }

  ChangelogJob from(String savepoint) {
    settings.set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    return this;
  }

  ChangelogJob start(int parallelism) throws Exception {
    StreamExecutionEnvironment environment = SharedCluster.environment(parallelism, settings);
    recorder.attach(source.buildStream(environment), columns);
    client = environment.executeAsync();
    return this;
  }

  /** Reads up to the table's head. */
  List<Event> run(int parallelism) throws Exception {
    source.streaming(false);
    return start(parallelism).finish();
  }

  List<Event> finish() throws Exception {
    client.getJobExecutionResult().get();
    return recorder.events();
  }

  /** Waits for the job to fail, and gives the messages of all causes. */
  String failure() {
    Throwable failure = catchThrowable(this::finish);
    assertThat(failure).as("the job's failure").isNotNull();
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .map(Throwable::getMessage)
        .collect(Collectors.joining("\n"));
  }

  /** Waits for a condition, unless the job ends first. */
  void eventually(ThrowingRunnable assertion) {
    CompletableFuture<?> result = client.getJobExecutionResult();
    soon().failFast(() -> result.isDone() && result.get() != null).untilAsserted(assertion);
  }

  void awaitEvents(String... expected) {
    eventually(
        () ->
            assertThat(recorder.events()).map(Event::toString).containsExactlyInAnyOrder(expected));
  }

  String checkpoint() throws Exception {
    awaitAllTasks();
    return SharedCluster.cluster().triggerCheckpoint(client.getJobID()).get();
  }

  String savepoint(Path folder) throws Exception {
    awaitAllTasks();
    return client.triggerSavepoint(folder.toString(), SavepointFormatType.CANONICAL).get();
  }

  String stop(Path folder) throws Exception {
    awaitAllTasks();
    return client.stopWithSavepoint(false, folder.toString(), SavepointFormatType.CANONICAL).get();
  }

  /**
   * Events can come through one subtask while another starts, and Flink then aborts a checkpoint.
   */
  private void awaitAllTasks() {
    eventually(
        () ->
            assertThat(
                    SharedCluster.cluster()
                        .getExecutionGraph(client.getJobID())
                        .get()
                        .getAllExecutionVertices())
                .allSatisfy(
                    task ->
                        assertThat(task.getExecutionState())
                            .isIn(ExecutionState.RUNNING, ExecutionState.FINISHED)));
  }

  void cancel() {
    if (client != null) {
      // The job may have ended already.
      client.cancel().exceptionally(ended -> null).join();
      client.getJobExecutionResult().exceptionally(cancelled -> null).join();
    }
  }

  @Override
  public void close() {
    cancel();
    recorder.close();
    storage.close();
  }

  ChangelogJob unaligned(boolean enabled) {
    settings.set(CheckpointingOptions.ENABLE_UNALIGNED, enabled);
    settings.set(CheckpointingOptions.ALIGNED_CHECKPOINT_TIMEOUT, Duration.ofMillis(1));
    return this;
  }
}
