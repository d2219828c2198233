package io.icewake.sink.internal.verify;

import io.icewake.source.internal.base.Threads;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs jobs on a few threads, and holds up the caller while all are busy. For one caller. */
final class ScanThreads implements AutoCloseable {
  private final int threads;
  private final ExecutorService pool;
  private final Semaphore idle;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  ScanThreads(int threads) {
    this.threads = threads;
    this.pool = Executors.newFixedThreadPool(threads, Threads.named("icewake-verify"));
    this.idle = new Semaphore(threads);
  }

  /**
   * @throws CompletionException if an earlier job has failed
   */
  void start(Runnable job) {
    idle.acquireUninterruptibly();
    checkFailure();
    pool.execute(
        () -> {
          try {
            job.run();
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          } finally {
            idle.release();
          }
        });
  }

  void await() {
    idle.acquireUninterruptibly(threads);
    idle.release(threads);
    checkFailure();
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }

  private void checkFailure() {
    if (failure.get() != null) {
      throw new CompletionException(failure.get());
    }
  }
}
