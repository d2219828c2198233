package io.icewake.sink.internal.replica;

import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.plan.FileChanges;
import java.util.List;

/**
 * An update whose files are written. It holds the plan's memory until it is closed.
 *
 * @param disposable the locations to delete if it is given up
 * @param receipts the locations to delete if it is committed
 * @param plannedNanos when its planning ended
 */
record FinishedWork(
    FileChanges changes,
    List<String> disposable,
    List<String> receipts,
    long plannedNanos,
    Hold memory)
    implements AutoCloseable {
  @Override
  public void close() {
    memory.close();
  }
}
