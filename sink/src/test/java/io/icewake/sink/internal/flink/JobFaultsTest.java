package io.icewake.sink.internal.flink;

import static io.icewake.sink.Replicas.INTERVAL;
import static io.icewake.sink.Replicas.awaitEqual;
import static io.icewake.sink.Replicas.soon;
import static io.icewake.sink.internal.options.ReplicaOptions.ONCE;
import static io.icewake.sink.internal.options.ReplicaOptions.RETRY_FOR;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.icewake.sink.HookedFileSystem;
import io.icewake.sink.Replication;
import io.icewake.sink.internal.schedule.ReplicationSpec;
import io.icewake.sink.internal.schedule.TablePair;
import io.icewake.sink.internal.schedule.TableSelection;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import io.micrometer.core.instrument.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointType;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.util.Preconditions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class JobFaultsTest {
  private static final Semaphore TASK_FAILURES = new Semaphore(0);
  private static final Semaphore GLOBAL_FAILURES = new Semaphore(0);

  @TempDir Path folder;
  private TestTable source;
  private Path target;
  private StreamExecutionEnvironment env;
  private final Semaphore blocked = new Semaphore(0);
  private final CountDownLatch released = new CountDownLatch(1);

  @BeforeEach
  void createSourceAndAJobThatAlwaysRestarts() {
    source = TestTable.at(folder.resolve("source")).create();
    target = folder.resolve("target");
    for (int id = 0; id < 4; id++) {
      source.append(row(id, "eu", "a"));
    }
    Configuration restarts = new Configuration();
    restarts.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay");
    restarts.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, Integer.MAX_VALUE);
    restarts.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
    env = SharedCluster.environment(2, restarts);
  }

  @AfterEach
  void cancelJobs() throws Exception {
    HookedFileSystem.hook = path -> {};
    released.countDown();
    SharedCluster.cancelJobs();
    soon().untilAsserted(() -> assertThat(schedulerThreads()).isEmpty());
  }

  @Test
  void workOfAReaderThatFailsInMidWindowIsDoneAgain() throws Exception {
    blockOnData();
    ReplicationSpec spec =
        new ReplicationSpec(
            new TableSelection.One(
                new TablePair(
                    HookedFileSystem.address(source.location()), HookedFileSystem.address(target))),
            Options.by(Caller.METHOD).with(ONCE, true).with(RETRY_FOR, Duration.ZERO));
    env.fromSource(
            new ReplicaSource(List.of(spec), ListenerHandle.log()),
            WatermarkStrategy.noWatermarks(),
            "replica",
            Types.LONG)
        .transform("failing", Types.LONG, new FailingTask())
        .sinkTo(new DiscardingSink<>());
    JobClient job = env.executeAsync();
    blocked.acquire(2);

    HookedFileSystem.hook = path -> {};
    TASK_FAILURES.release(2);
    job.getJobExecutionResult().get();

    TestTable replica = TestTable.load(target);
    assertThat(replica.rows()).isEqualTo(source.rows());
    assertThat(replica.table().history()).hasSize(1);
  }

  @Test
  void checkpointsPassWhileAReaderIsBusy() throws Exception {
    blockOnData();
    env.enableCheckpointing(Duration.ofHours(1).toMillis());
    replication().appendTo(env);
    JobID job = env.executeAsync().getJobID();
    blocked.acquire();

    soon()
        .untilAsserted(
            () ->
                assertThat(
                        SharedCluster.cluster()
                            .triggerCheckpoint(job, CheckpointType.CONFIGURED)
                            .get())
                    .isPositive());

    released.countDown();
    awaitEqual(source, target);
  }

  @Test
  void aGlobalFailoverLeavesOneSchedulerThatCarriesOn() throws Exception {
    blockOnData();
    replication().appendTo(env);
    env.fromSource(
            new FailingCoordinator(), WatermarkStrategy.noWatermarks(), "failing", Types.LONG)
        .sinkTo(new DiscardingSink<>());
    env.executeAsync();
    blocked.acquire();
    List<Thread> before = schedulerThreads();

    GLOBAL_FAILURES.release();
    soon().until(() -> before.stream().noneMatch(Thread::isAlive));
    released.countDown();

    assertThat(before).isNotEmpty();
    awaitEqual(source, target);
    source.upsert(row(1, "eu", "b"));
    awaitEqual(source, target);
    assertThat(TestTable.load(target).table().history()).hasSize(2);
    assertThat(
            Metrics.globalRegistry
                .find("icewake.lag.seconds")
                .tag("table", source.location())
                .gauges())
        .hasSize(1);
  }

  @Test
  void aGlobalFailoverDoesNotResyncAgain() throws Exception {
    replication().resync().appendTo(env);
    env.fromSource(
            new FailingCoordinator(), WatermarkStrategy.noWatermarks(), "failing", Types.LONG)
        .sinkTo(new DiscardingSink<>());
    var result = env.executeAsync().getJobExecutionResult();
    awaitEqual(source, target);
    TestTable replica = TestTable.load(target);
    // The first scheduler waits in a window, and so is not the one that finds the row.
    blockOnData();
    source.append(row(4, "eu", "a"));
    blocked.acquire();
    List<Thread> before = schedulerThreads();
    replica.append(row(9, "eu", "the owner's"));

    GLOBAL_FAILURES.release();
    soon().until(() -> before.stream().noneMatch(Thread::isAlive));
    released.countDown();

    assertThat(Faults.refusal(catchThrowable(result::get)))
        .get()
        .asString()
        .contains("Something else changed the data");
    assertThat(replica.rows()).contains(row(9, "eu", "the owner's"));
  }

  @Test
  void aPassingFaultIsRetried() throws Exception {
    AtomicInteger faults = new AtomicInteger(14);
    replication().once().appendTo(env);
    HookedFileSystem.hook =
        path -> {
          if (path.endsWith(".parquet") && faults.getAndDecrement() > 0) {
            throw new IOException("The disk hiccuped");
          }
        };

    env.execute();

    assertThat(faults).hasValueLessThan(0);
    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
  }

  @Test
  void aLastingFaultEndsTheJobWithTheFilesName() throws Exception {
    Path missing = Path.of(source.dataFiles().get(2).location());
    Files.delete(missing);
    replication().retryFor(Duration.ofMillis(300)).appendTo(env);

    Throwable failure = catchThrowable(env::execute);

    assertThat(Faults.describe(failure)).contains(missing.getFileName().toString());
    assertThat(Faults.refusal(failure)).isEmpty();
    assertThat(TestTable.load(target).rows()).isEmpty();
  }

  @Test
  void aRefusalEndsARunningJobAtOnce() throws Exception {
    replication().retryFor(Duration.ofDays(1)).failOnSchemaChange().appendTo(env);
    var result = env.executeAsync().getJobExecutionResult();
    awaitEqual(source, target);

    source.table().updateSchema().deleteColumn("data").commit();

    assertThat(Faults.refusal(catchThrowable(result::get))).isPresent();
  }

  @Test
  void aReaderCountsItsWorkersTimeAsBusy() throws Exception {
    replication().once().parallelism(1).stallTimeout(Duration.ofSeconds(1)).appendTo(env);
    AtomicBoolean first = new AtomicBoolean(true);
    HookedFileSystem.hook =
        path -> {
          if (path.endsWith(".parquet") && first.getAndSet(false)) {
            released.await();
          }
        };

    JobID job = env.execute().getJobID();

    assertThat(SharedCluster.cluster().getExecutionGraph(job).get().getAllExecutionVertices())
        .singleElement()
        .satisfies(
            task ->
                assertThat(task.getCurrentExecutionAttempt().getIOMetrics().getAccumulateBusyTime())
                    .isGreaterThanOrEqualTo(1000));
  }

  private Replication replication() {
    return Replication.between(
            source.location(), target.toString(), HookedFileSystem.configuration())
        .interval(INTERVAL);
  }

  private void blockOnData() {
    HookedFileSystem.hook =
        path -> {
          if (path.endsWith(".parquet")) {
            blocked.release();
            released.await();
          }
        };
  }

  private static List<Thread> schedulerThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("icewake-scheduler"))
        .toList();
  }

  /** Fails the first attempt of the reader that it is chained to. */
  private static final class FailingTask extends StreamMap<Long, Long> {
    FailingTask() {
      super(value -> value);
    }

    @Override
    public void open() throws Exception {
      super.open();
      if (getRuntimeContext().getTaskInfo().getAttemptNumber() == 0) {
        var unused =
            getProcessingTimeService()
                .scheduleAtFixedRate(
                    time ->
                        Preconditions.checkState(
                            !TASK_FAILURES.tryAcquire(), "An injected failure"),
                    0,
                    INTERVAL.toMillis());
      }
    }
  }

  /** An error in any coordinator makes Flink restart all of them. */
  private static final class FailingCoordinator extends NumberSequenceSource {
    FailingCoordinator() {
      super(0, 10);
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
        SplitEnumeratorContext<NumberSequenceSplit> context) {
      context.callAsync(
          GLOBAL_FAILURES::tryAcquire,
          (due, unused) -> Preconditions.checkState(!due, "An injected failure"),
          0,
          INTERVAL.toMillis());
      return super.createEnumerator(context);
    }
  }
}
