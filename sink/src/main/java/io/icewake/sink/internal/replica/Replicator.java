package io.icewake.sink.internal.replica;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.sink.internal.commit.CheckedOperations;
import io.icewake.sink.internal.commit.Expiry;
import io.icewake.sink.internal.files.Inventory;
import io.icewake.sink.internal.schema.Layout;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.work.Dispatcher;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.sink.internal.work.Workers;
import io.icewake.sink.internal.work.Written;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Pin;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.plan.WindowPlan;
import io.icewake.source.internal.plan.WindowPlanner;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one target equal to one source, a window at a time, on one thread at a time.
 *
 * <p>It holds nothing but caches: each step starts from the marker on the target, so a step may be
 * abandoned anywhere, and any number of replicators may race.
 */
public final class Replicator {
  private final TableHandle source;
  private final TableHandle target;
  private final ReplicaOptions options;
  private final ReplicaListener listener;
  private final WindowPlanner planner = new WindowPlanner();
  private final Inventory inventory = new Inventory();
  private final Expiry expiry = new Expiry();
  private boolean resynced;
  private List<String> warnings = List.of();
  private boolean started;
  private boolean targetSeen;

  public Replicator(
      TableAddress source, TableAddress target, ReplicaOptions options, ReplicaListener listener) {
    this.source = new TableHandle(source);
    this.target = new TableHandle(target);
    this.options = options;
    this.listener = listener;
  }

  /** How far a replica is behind, whether or not a job is running. */
  public static ReplicaStatus status(TableAddress sourceAddress, TableAddress targetAddress) {
    Table target = new TableHandle(targetAddress).require();
    Table source = new TableHandle(sourceAddress).require();
    Optional<Position> position = Position.require(source, target);
    Optional<Marker> marker = position.map(Position::marker);
    return Lag.of(
            source,
            marker
                .map(found -> found.definition().mode())
                .or(() -> Marker.mode(target.properties()))
                .orElseThrow(),
            position,
            Snapshots.head(
                source,
                marker.map(found -> found.definition().branch()).orElse(SnapshotRef.MAIN_BRANCH)))
        .withTargetChanged(position.flatMap(found -> found.foreignChange(target)).isPresent());
  }

  /** Checks the tables against the options, and writes nothing. */
  public Preview preview() {
    Survey survey = survey();
    Layout layout = Layouts.of(survey, options);
    Optional<Step> step = Step.next(survey, layout, options, planner);
    ModeChoice mode = survey.mode();
    if (step.isEmpty()) {
      boolean pinned =
          pin().map(pin -> pin.holds(survey.source(), survey.positionId(), null)).orElse(true);
      return new Preview(
          mode.mode(),
          mode.reason(),
          !pinned || !layout.metadata().changes().isEmpty(),
          () -> new Preview.Size(0, 0),
          List::of);
    }
    return new Preview(
        mode.mode(), mode.reason(), true, () -> size(step.get()), () -> Resync.warnings(survey));
  }

  /** Creates the target if it is missing, and gives a target with no snapshot its columns. */
  public void prepare() {
    prepared();
  }

  /**
   * Commits at most one window. A {@link Refusal} is final; after any other exception it may be
   * called again.
   *
   * @return whether the replica has reached the head that this call saw
   * @throws CancellationException if the thread is interrupted in mid-window
   */
  public boolean advance(Workers workers) {
    long start = System.nanoTime();
    Survey survey = prepared();
    listener.observed(
        Lag.of(survey.source(), survey.mode().mode(), survey.position(), survey.head()));
    Layout layout = Layouts.of(survey, options);
    Optional<Step> next = Step.next(survey, layout, options, planner);
    if (next.isEmpty()) {
      hold(survey, survey.positionId(), null);
      return layout.metadata().changes().isEmpty();
    }
    Step step = next.get();
    warn(survey);
    hold(survey, survey.positionId(), step.toId());
    WindowWork work = step.work(step.plan(planner), inventory, workers.parallelism());
    long planned = System.nanoTime();
    long totalBytes = work.bytes();
    Written written =
        Dispatcher.run(
            workers,
            work,
            survey.source().io(),
            target.live().io(),
            step.layout().metadata(),
            done -> listener.progressed(done, totalBytes));
    long finished = System.nanoTime();
    FileChanges changes = work.changes().apply(written);
    Optional<Snapshot> snapshot =
        new Committer(target, options).commit(step, changes, written.disposable());
    if (snapshot.isEmpty()) {
      return false;
    }
    resynced = true;
    listener.committed(
        ReplicaCommit.of(
            step.toId(),
            snapshot.get(),
            changes,
            Duration.ofNanos(planned - start),
            Duration.ofNanos(finished - planned),
            Duration.ofNanos(System.nanoTime() - finished)));
    listener.observed(
        Lag.of(survey.source(), survey.mode().mode(), step.toId(), false, survey.head()));
    hold(survey, step.toId(), null);
    if (Objects.requireNonNullElse(
        options.expireSnapshots(), Layout.isCreated(step.layout().metadata()))) {
      expiry.afterCommit(CheckedOperations.of(target.live()), snapshot.get());
    }
    return step.reachesHead();
  }

  private Preview.Size size(Step step) {
    WindowPlan plan = step.plan(planner);
    if (step.survey().target() == null) {
      return new Preview.Size(
          plan.tasks().size(), plan.tasks().stream().mapToLong(ChangeTask::length).sum());
    }
    WindowWork work = step.work(plan, inventory, 1);
    return new Preview.Size(work.files(), work.bytes());
  }

  private Survey prepared() {
    Survey survey = survey();
    if (survey.target() == null) {
      Layouts.of(survey, options); // Refuses before anything is written.
      announce(survey);
      target.create(Layouts.initialProperties(survey));
      survey = survey();
    }
    TableMetadata base = TableHandle.metadata(Objects.requireNonNull(survey.target()));
    TableMetadata layout =
        base.currentSnapshot() == null ? Layouts.of(survey, options).metadata() : base;
    announce(survey);
    if (layout.changes().isEmpty()) {
      return survey;
    }
    try {
      TableHandle.operations(target.live()).commit(base, layout);
    } catch (CommitFailedException e) {
      // If another process was first, the next step does whatever that left undone.
      if (Objects.equals(
          TableHandle.metadata(target.require()).metadataFileLocation(),
          base.metadataFileLocation())) {
        throw e;
      }
    }
    return survey();
  }

  private Survey survey() {
    TargetChecks.checkApart(source.name(), target.name());
    // In this order the source is at least as new as whatever anyone has made the target follow,
    // so a slow process cannot take the target back to an older schema.
    Optional<Table> replica = target.look();
    if (replica.isEmpty() && targetSeen) {
      throw new Refusal(
          "%s was dropped while it was being written. Start again to create it anew",
          target.name());
    }
    targetSeen = replica.isPresent();
    boolean resync = !resynced && Resync.isDue(options.resync(), replica);
    Survey survey = Survey.of(source.require(), replica.orElse(null), options, resync);
    pin().ifPresent(pin -> pin.check(survey.source()));
    return survey;
  }

  /** A window that is tried again says only what is new. */
  private void warn(Survey survey) {
    List<String> earlier = warnings;
    warnings = Resync.warnings(survey);
    warnings.stream().filter(line -> !earlier.contains(line)).forEach(listener::warned);
  }

  private void announce(Survey survey) {
    if (!started) {
      started = true;
      listener.started(survey.mode().mode(), survey.mode().reason());
    }
  }

  private void hold(Survey survey, @Nullable Long position, @Nullable Long reading) {
    // A resync starts from a position that may be gone.
    Long retained =
        position != null && survey.source().snapshot(position) != null ? position : null;
    pin().ifPresent(pin -> pin.hold(source.live(), retained, reading));
  }

  private Optional<Pin> pin() {
    return Optional.ofNullable(options.pin()).map(Pin::new);
  }
}
