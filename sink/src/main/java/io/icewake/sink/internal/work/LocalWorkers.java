package io.icewake.sink.internal.work;

import io.icewake.sink.internal.work.WorkQueue.Work;
import io.icewake.source.internal.base.Threads;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.source.internal.plan.Homes;
import java.util.Optional;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Workers on this process's own threads. They get the same bytes as Flink's readers. */
public final class LocalWorkers implements WorkerPool, AutoCloseable {
  private final int parallelism;
  private final WorkQueue queue = new WorkQueue();
  private final PieceExecutor executor;
  private final ScheduledFuture<?> guests;
  private int busy;

  public LocalWorkers(int parallelism) {
    this(parallelism, KeyIndexes.NONE);
  }

  /** It closes the indexes with itself. */
  public LocalWorkers(int parallelism, KeyIndexes indexes) {
    this.executor = new PieceExecutor(indexes);
    this.parallelism = parallelism;
    long millis = WorkQueue.GUEST_INTERVAL.toMillis();
    this.guests =
        Threads.timer()
            .scheduleWithFixedDelay(this::admitGuests, millis, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public Workers newLane() {
    return queue.newLane(() -> Homes.together(parallelism), this::assign);
  }

  @Override
  public void close() {
    guests.cancel(false);
    synchronized (this) {
      queue.close();
    }
    executor.close();
  }

  private synchronized void assign() {
    while (busy < parallelism) {
      Optional<Work> next = queue.next(work -> true);
      if (next.isEmpty()) {
        return;
      }
      busy++;
      start(next.get(), this::freeWorker);
    }
  }

  private synchronized void admitGuests() {
    queue.guests(parallelism).forEach(guest -> start(guest, this::assign));
  }

  private synchronized void freeWorker() {
    busy--;
    assign();
  }

  private void start(Work work, Runnable afterwards) {
    Futures.whenDone(
        executor.run(work.bytes()),
        (result, failure) -> {
          if (failure == null) {
            queue.finish(work, result);
          } else {
            queue.retry(work, failure);
          }
          afterwards.run();
        });
  }
}
