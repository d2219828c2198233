package io.icewake.sink.random;

import io.icewake.sink.internal.work.PieceExecutor;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.source.internal.plan.Homes;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Workers on plain threads, which stand in for Flink's tasks. */
final class ThreadWorkers implements Workers, AutoCloseable {
  private static final int THREADS = 3;

  private final PieceExecutor executor;
  private final Set<CompletableFuture<byte[]>> started = ConcurrentHashMap.newKeySet();
  private volatile boolean repeating;

  ThreadWorkers() {
    this(KeyIndexes.NONE);
  }

  ThreadWorkers(KeyIndexes indexes) {
    executor = new PieceExecutor(indexes);
  }

  /** Whether to run each piece twice, as after the failure of a task. */
  void repeat(boolean value) {
    repeating = value;
  }

  @Override
  public Homes homes() {
    return Homes.together(THREADS);
  }

  @Override
  public CompletableFuture<byte[]> submit(byte[] work, int home) {
    CompletableFuture<byte[]> first = executor.run(work);
    CompletableFuture<byte[]> last =
        repeating ? first.thenCompose(lost -> executor.run(work)) : first;
    started.add(last);
    return last.copy();
  }

  /** Waits for work that a failed window left behind, so that none outlives its folder. */
  @Override
  public void close() {
    started.forEach(work -> work.handle((result, failure) -> true).join());
    executor.close();
  }
}
