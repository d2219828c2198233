package io.icewake.sink.internal.flink;

import io.icewake.sink.internal.flink.Messages.Assembler;
import io.icewake.sink.internal.flink.Messages.Committed;
import io.icewake.sink.internal.flink.Messages.Kind;
import io.icewake.sink.internal.flink.Messages.Part;
import io.icewake.sink.internal.schedule.IndexMeters;
import io.icewake.sink.internal.work.Futures;
import io.icewake.sink.internal.work.PieceExecutor;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.changelog.reader.IndexMetrics;
import io.icewake.source.internal.keys.KeyIndexes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;

/**
 * Has pieces of work done on other threads, so that checkpoints pass meanwhile. Its records are the
 * ids of the replicas' new snapshots.
 */
final class ReplicaReader implements SourceReader<Long, SourceSplit> {
  private static final long BUSY_WAIT_MILLIS = 10;

  private final SourceReaderContext context;
  private final Hold limits;
  private final PieceExecutor executor;
  private final KeyIndexes indexes;
  private final Hold meters;
  private final Assembler work = new Assembler();
  private final BlockingQueue<Consumer<ReaderOutput<Long>>> mail = new LinkedBlockingQueue<>();
  private CompletableFuture<Void> available = new CompletableFuture<>();
  private int running;
  private boolean finished;

  ReplicaReader(SourceReaderContext context, Hold limits, KeyIndexes indexes) {
    this.indexes = indexes;
    this.executor = new PieceExecutor(indexes);
    this.meters = IndexMeters.register(indexes);
    this.limits = limits;
    this.context = context;
  }

  @Override
  public void start() {
    IndexMetrics.register(indexes, context.metricGroup());
    context.sendSourceEventToCoordinator(new Messages.Arrived(indexes.process()));
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof Part part) {
      work.add(part).ifPresent(bytes -> run(part.attempt(), bytes));
    } else if (event instanceof Committed commit) {
      post(output -> emit(commit, output));
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Long> output) throws InterruptedException {
    // Flink counts the time in here as busy, and an autoscaler goes by that.
    Consumer<ReaderOutput<Long>> next =
        mail.poll(running > 0 ? BUSY_WAIT_MILLIS : 0, TimeUnit.MILLISECONDS);
    if (next == null && finished) {
      return InputStatus.END_OF_INPUT;
    } else if (next == null) {
      return running > 0 ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
    }
    next.accept(output);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public synchronized CompletableFuture<Void> isAvailable() {
    if (available.isDone() && mail.isEmpty() && !finished) {
      available = new CompletableFuture<>();
    }
    return available;
  }

  @Override
  public void notifyNoMoreSplits() {
    post(output -> finished = true);
  }

  @Override
  public void addSplits(List<SourceSplit> none) {}

  @Override
  public List<SourceSplit> snapshotState(long checkpointId) {
    return List.of();
  }

  @Override
  public void close() {
    executor.close();
    meters.close();
    limits.close();
  }

  private void run(long attempt, byte[] bytes) {
    post(output -> running++);
    Futures.whenDone(
        executor.run(bytes), (result, failure) -> post(output -> answer(attempt, result, failure)));
  }

  private void answer(long attempt, byte[] result, @Nullable Throwable failure) {
    running--;
    if (failure == null) {
      send(attempt, Kind.RESULT, result);
    } else {
      context.metricGroup().getNumRecordsInErrorsCounter().inc();
      send(attempt, Kind.FAILURE, serialize(failure));
    }
  }

  private void send(long attempt, Kind kind, byte[] bytes) {
    Messages.inParts(attempt, kind, bytes, context::sendSourceEventToCoordinator);
  }

  private void emit(Committed commit, ReaderOutput<Long> output) {
    context.metricGroup().getIOMetricGroup().getNumRecordsInCounter().inc(commit.rows());
    context.metricGroup().getIOMetricGroup().getNumBytesInCounter().inc(commit.bytes());
    output.collect(commit.targetSnapshotId(), commit.sourceTimeMillis());
  }

  /** Has the task's own thread do something. */
  private synchronized void post(Consumer<ReaderOutput<Long>> action) {
    mail.add(action);
    available.complete(null);
  }

  private static byte[] serialize(Throwable failure) {
    try {
      return InstantiationUtil.serializeObject(new SerializedThrowable(failure));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
