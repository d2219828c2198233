package io.icewake.sink.internal.work;

import io.icewake.source.internal.plan.Homes;
import java.util.concurrent.CompletableFuture;

/** Where a window's files are read and written: Flink's tasks, or any other threads. */
public interface Workers {
  /** How many pieces of work run at once, and in which processes. */
  Homes homes();

  /**
   * Has {@code PieceExecutor.run} called on the bytes, at least once. The future holds what one
   * such call returned or threw. Cancelling it drops work that has not begun.
   *
   * @param home from {@link Homes#of}
   */
  CompletableFuture<byte[]> submit(byte[] work, int home);
}
