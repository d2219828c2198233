package io.icewake.sink.internal.flink;

import io.icewake.sink.internal.flink.Messages.Assembler;
import io.icewake.sink.internal.flink.Messages.Committed;
import io.icewake.sink.internal.flink.Messages.Kind;
import io.icewake.sink.internal.flink.Messages.Part;
import io.icewake.sink.internal.schedule.JobContext;
import io.icewake.sink.internal.schedule.JobLimits;
import io.icewake.sink.internal.schedule.JobListener;
import io.icewake.sink.internal.schedule.ReplicationSpec;
import io.icewake.sink.internal.schedule.TableScheduler;
import io.icewake.sink.internal.work.Futures;
import io.icewake.sink.internal.work.WorkQueue;
import io.icewake.sink.internal.work.WorkQueue.Work;
import io.icewake.sink.internal.work.WorkerPool;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.plan.Homes;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;

/**
 * Runs the scheduler, and hands its work to the readers.
 *
 * <p>Work travels in events, not as splits: Flink would keep every split until a checkpoint, and
 * would restore finished ones after a failure. Everything here but {@link #close} and the {@link
 * WorkerPool} methods runs on the coordinator's thread.
 */
final class ReplicaEnumerator implements SplitEnumerator<SourceSplit, NoState>, WorkerPool {
  private final SplitEnumeratorContext<SourceSplit> context;
  private final WorkQueue queue = new WorkQueue();
  private final Map<Long, Attempt> running = new HashMap<>();
  private final TableScheduler scheduler;
  private final Hold limits;
  private final Map<Integer, UUID> processes = new ConcurrentHashMap<>();
  private long attempts;
  private boolean finished;

  private record Attempt(int reader, boolean guest, Work work, Assembler answer) {}

  ReplicaEnumerator(
      SplitEnumeratorContext<SourceSplit> context,
      List<ReplicationSpec> specs,
      JobListener listener) {
    this.context = context;
    this.limits = JobLimits.forPlanner(specs);
    this.scheduler =
        new TableScheduler(
            specs,
            new JobContext(
                this,
                tables ->
                    new FlinkMeters(
                        context.metricGroup(), tables.source().name(), tables.target().name()),
                listener));
  }

  @Override
  public void start() {
    context.metricGroup().setUnassignedSplitsGauge(queue::size);
    long millis = WorkQueue.GUEST_INTERVAL.toMillis();
    context.callAsync(queue::size, (waiting, unused) -> admitGuests(), millis, millis);
    Futures.whenDone(scheduler.start(), (done, failure) -> coordinate(() -> end(failure)));
  }

  @Override
  public Workers newLane() {
    return queue.newLane(this::homes, () -> coordinate(this::assign));
  }

  @Override
  public void committed(long targetSnapshotId, long rows, long bytes, long sourceTimeMillis) {
    Committed commit = new Committed(targetSnapshotId, rows, bytes, sourceTimeMillis);
    coordinate(
        () ->
            context.registeredReaders().keySet().stream()
                .findFirst()
                .ifPresent(reader -> context.sendEventToSourceReader(reader, commit)));
  }

  @Override
  public void addReader(int reader) {
    if (finished) {
      context.signalNoMoreSplits(reader);
    } else {
      assign();
    }
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (event instanceof Messages.Arrived arrived) {
      processes.put(reader, arrived.process());
      assign();
    }
    if (!(event instanceof Part part)) {
      return;
    }
    Attempt attempt = running.get(part.attempt());
    Optional<byte[]> answer = attempt == null ? Optional.empty() : attempt.answer().add(part);
    if (attempt != null && answer.isPresent()) {
      running.remove(part.attempt());
      if (part.kind() == Kind.RESULT) {
        queue.finish(attempt.work(), answer.get());
      } else {
        queue.retry(attempt.work(), failure(answer.get()));
      }
      assign();
    }
  }

  /** Flink's only word that a reader has failed. */
  @Override
  public void addSplitsBack(List<SourceSplit> none, int reader) {
    processes.remove(reader);
    List<Attempt> lost = attemptsOf(reader).toList();
    running.values().removeAll(lost);
    for (Attempt attempt : lost) {
      queue.retry(
          attempt.work(),
          new IllegalStateException(
              "Flink's tasks failed again and again on the same files; see the TaskManagers' logs"));
    }
    assign();
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {}

  @Override
  public NoState snapshotState(long checkpointId) {
    return NoState.INSTANCE;
  }

  @Override
  public void close() {
    scheduler.stop();
    queue.close();
    scheduler.awaitStop();
    limits.close();
  }

  /** A reader is free from its start, and again once it has answered. */
  private void assign() {
    Homes homes = homes();
    for (int reader : context.registeredReaders().keySet()) {
      if (attemptsOf(reader).allMatch(Attempt::guest)) {
        queue
            .next(work -> homes.allows(reader, work.home()))
            .ifPresent(work -> send(work, reader, false));
      }
    }
  }

  private void admitGuests() {
    Set<Integer> readers = context.registeredReaders().keySet();
    for (Work guest : readers.isEmpty() ? List.<Work>of() : queue.guests(readers.size())) {
      Homes homes = homes();
      Comparator<Integer> atHome =
          Comparator.comparing(reader -> !homes.allows(reader, guest.home()));
      send(
          guest,
          Collections.min(readers, atHome.thenComparingLong(reader -> attemptsOf(reader).count())),
          true);
    }
  }

  /** For any thread. */
  private Homes homes() {
    return new Homes(context.currentParallelism(), processes);
  }

  private Stream<Attempt> attemptsOf(int reader) {
    return running.values().stream().filter(attempt -> attempt.reader() == reader);
  }

  private void send(Work work, int reader, boolean guest) {
    running.put(++attempts, new Attempt(reader, guest, work, new Assembler()));
    Messages.inParts(
        attempts, Kind.WORK, work.bytes(), part -> context.sendEventToSourceReader(reader, part));
  }

  private void end(@Nullable Throwable failure) {
    if (failure != null) {
      // The scheduler has done the retrying, and a restart would only begin that again.
      throw new SuppressRestartsException(failure);
    }
    finished = true;
    context.registeredReaders().keySet().forEach(context::signalNoMoreSplits);
  }

  private void coordinate(Runnable action) {
    try {
      context.runInCoordinatorThread(action);
    } catch (RejectedExecutionException closed) {
      queue.close();
    }
  }

  private static Throwable failure(byte[] bytes) {
    ClassLoader classes = Thread.currentThread().getContextClassLoader();
    try {
      return InstantiationUtil.<SerializedThrowable>deserializeObject(bytes, classes)
          .deserializeError(classes);
    } catch (IOException | ClassNotFoundException e) {
      return e;
    }
  }
}
