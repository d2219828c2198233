package io.icewake.sink.internal.job;

import io.icewake.sink.internal.job.Messages.Assembler;
import io.icewake.sink.internal.job.Messages.Committed;
import io.icewake.sink.internal.job.Messages.Kind;
import io.icewake.sink.internal.job.Messages.Part;
import io.icewake.sink.internal.work.PieceExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * Does one piece of work at a time, on a thread of its own so that checkpoints pass meanwhile. Its
 * records are the ids of the replicas' new snapshots.
 */
final class ReplicaReader implements SourceReader<Long, SourceSplit> {
  private final SourceReaderContext context;
  private final PieceExecutor runner = new PieceExecutor();
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(new ExecutorThreadFactory("icewake-worker"));
  private final Assembler work = new Assembler();
  private final Queue<Consumer<ReaderOutput<Long>>> mail = new ConcurrentLinkedQueue<>();
  private CompletableFuture<Void> available = new CompletableFuture<>();
  private boolean finished;

  ReplicaReader(SourceReaderContext context) {
    this.context = context;
  }

  @Override
  public void start() {}

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof Part part) {
      work.add(part).ifPresent(bytes -> worker.execute(() -> run(part.attempt(), bytes)));
    } else if (event instanceof Committed commit) {
      post(output -> emit(commit, output));
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Long> output) {
    Consumer<ReaderOutput<Long>> next = mail.poll();
    if (next == null) {
      return finished ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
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
    worker.shutdownNow();
    try {
      // Work that ignores the interrupt is left to end alone: nobody will commit its files.
      if (worker.awaitTermination(2, TimeUnit.SECONDS)) {
        runner.close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(long attempt, byte[] bytes) {
    try {
      byte[] result = runner.run(bytes);
      post(output -> answer(attempt, Kind.RESULT, result));
    } catch (Throwable failure) {
      post(
          output -> {
            context.metricGroup().getNumRecordsInErrorsCounter().inc();
            answer(attempt, Kind.FAILURE, serialize(failure));
          });
    }
  }

  private void answer(long attempt, Kind kind, byte[] bytes) {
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
