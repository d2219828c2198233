package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.schema.FieldIds;
import io.icewake.sink.internal.schema.Layout;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.plan.Specs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;

/**
 * Commits a step, provided that the target is still where the step was planned from. Whoever else
 * moves the marker first wins, and this window is given up.
 */
final class Committer {
  private static final int MAX_ATTEMPTS = 20;

  private final TableHandle target;
  private final ReplicaOptions options;

  Committer(TableHandle target, ReplicaOptions options) {
    this.target = target;
    this.options = options;
  }

  /** The new snapshot, or nothing if the window must be planned again. */
  Optional<Snapshot> commit(Step step, FileChanges changes, List<String> disposable) {
    FileIO store = target.live().io();
    boolean mayHaveLanded = false;
    try {
      Optional<Snapshot> snapshot = commit(step, changes);
      mayHaveLanded = snapshot.isPresent();
      return snapshot;
    } catch (CommitStateUnknownException | Error e) {
      mayHaveLanded = true;
      throw e;
    } finally {
      if (!mayHaveLanded) {
        AtomicCommit.deleteQuietly(store, disposable);
      }
    }
  }

  private Optional<Snapshot> commit(Step step, FileChanges changes) {
    Survey planned = step.survey();
    Snapshot reached = step.window().to();
    Marker marker =
        new Marker(
            Position.uuid(planned.source()),
            step.toId(),
            reached == null ? null : Snapshots.fingerprint(reached),
            planned.schema().schemaId(),
            planned.definition());
    AtomicCommit.Content content =
        new AtomicCommit.Content(changes, step.compacts(), step.leastRowId(), marker.toSummary());
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Table now = target.require();
      if (!stillFits(step, now)) {
        return Optional.empty();
      }
      TableMetadata base = TableHandle.metadata(now);
      StagedOperations layout =
          new StagedOperations(Layouts.of(planned.withTarget(now), options).metadata());
      if (planned.resync()) {
        Resync.stage(layout, Objects.requireNonNull(options.resync()));
      }
      if (step.loads() && base.currentSnapshot() != null) {
        Layout.setProperties(
            layout, Map.of(Step.RELOADED_AT, Long.toString(base.nextSequenceNumber())));
      }
      Optional<Snapshot> snapshot =
          AtomicCommit.attempt(
              TableHandle.operations(target.live()), base, layout.current(), content);
      if (snapshot.isPresent()) {
        return snapshot;
      }
    }
    throw new CommitFailedException(
        "Cannot commit to %s: others got in first %d times", target.name(), MAX_ATTEMPTS);
  }

  private static boolean stillFits(Step step, Table now) {
    Table then = Objects.requireNonNull(step.survey().target());
    if (!shape(then).equals(shape(now))) {
      return false;
    }
    if (Objects.equals(then.currentSnapshot(), now.currentSnapshot())) {
      return true;
    }
    // A load names the very files that it removes. A difference outlives a harmless commit.
    Optional<Position> position = Position.find(now);
    return !step.loads()
        && position.map(Position::carrier).equals(step.survey().position().map(Position::carrier))
        && position.flatMap(found -> found.foreignChange(now)).isEmpty()
        && Specs.withLiveData(then).equals(Specs.withLiveData(now));
  }

  /** All that the files of a window were written for. */
  private static List<?> shape(Table table) {
    TableMetadata metadata = TableHandle.metadata(table);
    return List.of(
        Position.uuid(table),
        metadata.formatVersion(),
        metadata.currentSchemaId(),
        metadata.lastColumnId(),
        metadata.defaultSpecId(),
        metadata.specs(),
        metadata.sortOrders(),
        FieldIds.of(metadata.properties()));
  }
}
