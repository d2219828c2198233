package io.icewake.sink.internal.schedule;

import io.icewake.source.internal.base.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads that look at tables, plan and commit. A task that takes long, as on a store that
 * hangs, stops counting against their number, so the other tables do not wait for it.
 */
final class SchedulerThreads implements Executor {
  private static final int USUAL = 16;

  /** An overloaded catalog makes every task long, and more threads would only load it more. */
  private static final int MOST = 512;

  private static final long LONG_TASK_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long RESIZE_MILLIS = 250;

  private final ThreadPoolExecutor pool;
  private final Map<Thread, Long> startNanos = new ConcurrentHashMap<>();
  private final ScheduledFuture<?> resizing;
  private int unfinished;

  SchedulerThreads(String name) {
    pool =
        new ThreadPoolExecutor(
            USUAL, USUAL, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.named(name));
    resizing =
        Threads.timer()
            .scheduleWithFixedDelay(
                this::resize, RESIZE_MILLIS, RESIZE_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public synchronized void execute(Runnable task) {
    pool.execute(
        () -> {
          startNanos.put(Thread.currentThread(), System.nanoTime());
          try {
            task.run();
          } finally {
            startNanos.remove(Thread.currentThread());
            finished();
          }
        });
    unfinished++;
  }

  /**
   * Lets the tasks, and those that they start, go on for so long. Then interrupts them and waits
   * again.
   */
  void stop(Duration grace) {
    resizing.cancel(false);
    try {
      awaitIdle(grace);
      pool.shutdownNow();
      boolean unused = pool.awaitTermination(grace.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      pool.shutdownNow();
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void awaitIdle(Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    while (unfinished > 0 && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
  }

  private synchronized void finished() {
    unfinished--;
    notifyAll();
  }

  /** Each long task makes room for two, so that even hundreds of them are soon passed. */
  private void resize() {
    long now = System.nanoTime();
    long slow = startNanos.values().stream().filter(start -> now - start > LONG_TASK_NANOS).count();
    int size = (int) Math.min(MOST, USUAL + 2 * slow);
    if (size > pool.getMaximumPoolSize()) {
      pool.setMaximumPoolSize(size);
      pool.setCorePoolSize(size);
    } else if (size < pool.getMaximumPoolSize()) {
      pool.setCorePoolSize(size);
      pool.setMaximumPoolSize(size);
    }
  }
}
