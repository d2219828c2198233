package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.catalog.Placement;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.work.Watchdog;
import io.icewake.source.internal.base.Faults;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows one name of a pattern. It looks for the replica before its first step and after a
 * failure, which is how another table under the name shows. So an idle poll costs nothing more.
 */
final class PatternPoller implements PolledTask {
  /** How many polls the listing gets to find that a table is gone, before that is a failure. */
  private static final int POLLS_OF_GRACE = 2;

  private final PatternRun pattern;
  private final String listed;
  private final Executor threads;
  private final JobListener listener;
  private final Function<TablePair, PolledTask> pollers;

  private TablePair tables;
  private PolledTask poller;
  private @Nullable String sourceUuid;
  private @Nullable String warning;
  private int pollsMissed;
  private boolean closed;
  private volatile boolean placed;
  private volatile long doubtedNanos;

  private enum Outcome {
    SAME,
    CHANGED,
    VANISHED
  }

  PatternPoller(
      PatternRun pattern,
      String listed,
      long listedNanos,
      Executor threads,
      JobListener listener,
      Function<TablePair, PolledTask> pollers) {
    this.pattern = pattern;
    this.listed = listed;
    this.doubtedNanos = listedNanos;
    this.threads = threads;
    this.listener = listener;
    this.pollers = pollers;
    this.tables = pattern.byName(listed);
    this.poller = pollers.apply(tables);
  }

  @Override
  public CompletableFuture<Boolean> step() {
    return placed
        ? poll()
        : place()
            .thenCompose(
                outcome ->
                    outcome == Outcome.VANISHED ? CompletableFuture.completedFuture(true) : poll());
  }

  @Override
  public synchronized void failed(Throwable failure) {
    placed = false;
    doubtedNanos = System.nanoTime();
    poller.failed(failure);
  }

  @Override
  public synchronized void close() {
    closed = true;
    poller.close();
  }

  private CompletableFuture<Boolean> poll() {
    return poller().step().exceptionallyCompose(this::placeAgain);
  }

  private CompletableFuture<Boolean> placeAgain(Throwable failure) {
    if (Faults.classify(failure) != Faults.Kind.REFUSAL) {
      return CompletableFuture.failedFuture(failure);
    }
    doubtedNanos = System.nanoTime();
    return place()
        .thenCompose(
            outcome ->
                outcome == Outcome.SAME
                    ? CompletableFuture.failedFuture(failure)
                    : CompletableFuture.completedFuture(outcome == Outcome.VANISHED));
  }

  private CompletableFuture<Outcome> place() {
    String source = pattern.byName(listed).source().name();
    return Watchdog.run(
        "looking at " + source,
        ReplicaOptions.stallTimeout(pattern.spec().options()),
        threads,
        () ->
            adopt(
                pattern
                    .placements()
                    .settle(
                        listed,
                        doubtedNanos,
                        rename ->
                            listener.noted(
                                source, "renamed " + rename.from() + " to " + rename.to()))));
  }

  private synchronized Outcome adopt(Placement placement) {
    if (placement.sourceUuid() == null) {
      placed = false;
      return sourceUuid != null && !pattern.spec().once() && pollsMissed++ < POLLS_OF_GRACE
          ? Outcome.VANISHED
          : Outcome.SAME;
    }
    pollsMissed = 0;
    placed = true;
    if (placement.warning() != null && !placement.warning().equals(warning)) {
      listener.warned(tables.source().name(), placement.warning());
    }
    warning = placement.warning();
    TableAddress target = placement.target();
    boolean same =
        (sourceUuid == null || sourceUuid.equals(placement.sourceUuid()))
            && target.name().equals(tables.target().name())
            && target.askedLocation().equals(tables.target().askedLocation());
    sourceUuid = placement.sourceUuid();
    if (same || closed) {
      return Outcome.SAME;
    }
    // What a replicator has cached is of the tables that it began with.
    poller.close();
    tables = new TablePair(tables.source(), target);
    poller = pollers.apply(tables);
    return Outcome.CHANGED;
  }

  private synchronized PolledTask poller() {
    return poller;
  }
}
