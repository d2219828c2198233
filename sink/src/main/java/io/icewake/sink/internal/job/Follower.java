package io.icewake.sink.internal.job;

import io.icewake.sink.internal.job.Messages.Committed;
import io.icewake.sink.internal.metrics.ReplicaMeters;
import io.icewake.sink.internal.replica.Mode;
import io.icewake.sink.internal.replica.ReplicaCommit;
import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.ReplicaStatus;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.upkeep.Backlog;
import io.icewake.sink.internal.upkeep.Compaction;
import io.icewake.sink.internal.upkeep.DeleteSweeper;
import io.icewake.sink.internal.work.Workers;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** Keeps one replica up with its source, and tells the listener and the meters. */
final class Follower implements Chore, ReplicaListener {
  private final TablePair tables;
  private final Route route;
  private final Readers readers;
  private final Workers workers;
  private final JobListener listener;
  private final Replicator replicator;
  private final ReplicaMeters meters;
  private @Nullable Backlog backlog;
  private @Nullable DeleteSweeper sweeper;

  Follower(
      TablePair tables, Route route, Readers readers, MetricGroup metrics, JobListener listener) {
    this.tables = tables;
    this.route = route;
    this.readers = readers;
    this.workers = readers.newLane();
    this.listener = listener;
    this.replicator = new Replicator(tables.source(), tables.target(), route.options(), this);
    this.meters =
        new ReplicaMeters(
            tables.source().name(), tables.target().name(), route.interval(), metrics);
  }

  @Override
  public boolean step() {
    boolean caughtUp = replicator.advance(workers);
    if (sweeper != null) {
      sweeper.sweepIfDue();
    }
    return caughtUp;
  }

  @Override
  public Duration pause() {
    return backlog == null ? Duration.ZERO : backlog.pause();
  }

  @Override
  public void failed() {
    meters.failed();
  }

  @Override
  public void started(Mode mode, String reason) {
    listener.started(tables, mode, reason);
    Compaction compaction = route.compaction();
    if (mode == Mode.ROWS && compaction != null) {
      Consumer<String> notes = note -> listener.noted(tables.source().name(), note);
      boolean hasOperators = route.compacted().contains(tables.target().name());
      backlog = new Backlog(compaction, hasOperators, route.interval(), notes);
      sweeper = new DeleteSweeper(tables.target(), compaction, route.interval(), backlog, notes);
    }
  }

  @Override
  public void observed(ReplicaStatus status) {
    meters.observed(status);
  }

  @Override
  public void warned(String warning) {
    listener.warned(tables.source().name(), warning);
  }

  @Override
  public void progressed(long doneBytes, long totalBytes) {
    listener.progressed(tables, doneBytes, totalBytes);
  }

  @Override
  public void committed(ReplicaCommit commit) {
    long sourceTime = System.currentTimeMillis() - meters.lag().toMillis();
    readers.count(
        new Committed(commit.targetSnapshotId(), commit.rowsAdded(), commit.bytes(), sourceTime));
    meters.committed(commit);
    listener.committed(tables, commit);
  }

  @Override
  public void close() {
    meters.close();
  }
}
