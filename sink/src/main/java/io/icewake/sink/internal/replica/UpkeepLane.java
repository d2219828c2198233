package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.kind.Standing;
import io.icewake.sink.internal.kind.Upkeep;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.plan.FileChanges;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs a replica's upkeep beside its windows, and commits it between two of them. */
final class UpkeepLane {
  private final Workers workers;
  private final UpdateRunner runner;
  private final TableHandle target;
  private final ReplicaListener listener;
  private @Nullable Running running;

  private record Running(Upkeep upkeep, CompletableFuture<FinishedWork> work) {}

  UpkeepLane(Workers workers, UpdateRunner runner, TableHandle target, ReplicaListener listener) {
    this.workers = workers;
    this.runner = runner;
    this.target = target;
    this.listener = listener;
  }

  void startIfDue(Standing standing) {
    if (running == null) {
      running = standing.upkeep().map(this::start).orElse(null);
    }
  }

  private Running start(Upkeep upkeep) {
    CompletableFuture<FinishedWork> work =
        runner.write(upkeep, target.live().io(), workers, (done, total) -> {});
    // Its commit waits for the window under way, which may be waiting for this very memory.
    return new Running(
        upkeep,
        work.whenComplete(
            (written, failure) -> Optional.ofNullable(written).ifPresent(FinishedWork::close)));
  }

  /** Never fails, and never waits for the workers. */
  void commitIfWritten() {
    Running ended = running;
    if (ended == null || !ended.work.isDone()) {
      return;
    }
    running = null;
    FileChanges committed = FileChanges.NONE;
    try {
      FinishedWork work = ended.work.join();
      if (work.changes().isEmpty()) {
        return;
      }
      if (Committer.commit(target, ended.upkeep, work).isPresent()) {
        committed = work.changes();
        listener.compacted(committed);
      } else if (!ended.upkeep.isWithdrawn()) {
        throw new IllegalStateException("Something else changed its files or columns meanwhile");
      }
    } catch (RuntimeException e) {
      listener.compactionFailed(Faults.unwrapped(e));
    } finally {
      ended.upkeep.ended(committed);
    }
  }
}
