package io.icewake.sink.random;

import static org.awaitility.Awaitility.await;

import io.icewake.sink.internal.work.PieceExecutor;
import io.icewake.sink.internal.work.Workers;
import java.time.Duration;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Workers on plain threads, which stand in for Flink's tasks. */
final class ThreadWorkers implements Workers, AutoCloseable {
  private static final int THREADS = 3;

  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
  private final Queue<PieceExecutor> idleRunners = new ConcurrentLinkedQueue<>();
  private volatile boolean repeating;

  /** Whether to run each piece twice, as after the failure of a task. */
  void repeat(boolean value) {
    repeating = value;
  }

  @Override
  public int parallelism() {
    return THREADS;
  }

  @Override
  public CompletableFuture<byte[]> submit(byte[] work) {
    return CompletableFuture.supplyAsync(() -> run(work), pool);
  }

  private byte[] run(byte[] work) {
    PieceExecutor runner = Objects.requireNonNullElseGet(idleRunners.poll(), PieceExecutor::new);
    try {
      if (repeating) {
        runner.run(work);
      }
      return runner.run(work);
    } finally {
      idleRunners.add(runner);
    }
  }

  /** Waits for work that a failed window left behind, so that none outlives its folder. */
  @Override
  public void close() {
    pool.shutdown();
    await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(1)).until(pool::isTerminated);
    idleRunners.forEach(PieceExecutor::close);
  }
}
