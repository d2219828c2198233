package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.work.LocalWorkers;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.keys.KeyIndexes;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs replications in this process, with no Flink. */
public final class LocalJob implements AutoCloseable {
  private final LocalWorkers workers;
  private final TableScheduler scheduler;
  private final CompletableFuture<Void> end;
  private final Hold meters;
  private boolean closed;

  /** Starts the job. */
  public LocalJob(List<ReplicationSpec> specs, int parallelism, JobListener listener) {
    KeyIndexes indexes = KeyIndexes.open(JobLimits.index(specs));
    meters = IndexMeters.register(indexes);
    workers = new LocalWorkers(parallelism, indexes);
    scheduler =
        new TableScheduler(specs, new JobContext(workers, tables -> MeterExport.NONE, listener));
    end = scheduler.start();
  }

  /** Completes when every table has ended, and fails if one was given up or the job was closed. */
  public CompletableFuture<Void> end() {
    return end;
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      scheduler.stop();
      workers.close();
      meters.close();
      scheduler.awaitStop();
      end.cancel(false);
    }
  }
}
