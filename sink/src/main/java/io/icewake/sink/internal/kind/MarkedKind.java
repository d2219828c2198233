package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.sink.internal.commit.Expiry;
import io.icewake.sink.internal.commit.Holding;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.plan.WindowPlan;
import io.icewake.source.internal.plan.WindowPlanner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/**
 * A kind whose target has snapshots of its own, each with a {@link Marker}, and is moved a window
 * at a time. The position, the layout's outline, resync and expiry are shared. The rest is the
 * kind's.
 */
public abstract class MarkedKind implements TargetKind {
  final WindowPlanner planner = new WindowPlanner();
  final Expiry expiry = new Expiry();

  @Override
  public final Standing assess(PairState tables) {
    return MarkedPair.of(this, tables);
  }

  @Override
  public final ReplicaStatus status(Table source, Table target) {
    Optional<Position> position = Position.require(source, target);
    String branch =
        position.map(found -> found.marker().definition().branch()).orElse(SnapshotRef.MAIN_BRANCH);
    return ReplicaStatus.of(source, mode(), position, Snapshots.head(source, branch))
        .withTargetChanged(wasChanged(target));
  }

  @Override
  public final Holding holding(Table target) {
    return Position.find(target).map(Position::holding).orElse(Holding.NOTHING);
  }

  @Override
  public final boolean wasChanged(Table target) {
    return Position.find(target).flatMap(found -> found.foreignChange(target, this)).isPresent();
  }

  @Override
  public final Map<String, String> ownSettings(TableMetadata target) {
    return Layout.isCreated(target) ? Layouts.SETTINGS : Map.of();
  }

  /** Every commit of a job asserts the head, which an empty snapshot moves. */
  @Override
  public final void commitFenced(
      TableHandle target, TableMetadata base, Map<String, String> properties) {
    StagedOperations layout = new StagedOperations(base);
    Layout.replaceProperties(layout, properties);
    TableOperations operations = TableHandle.operations(target.live());
    TableMetadata staged =
        AtomicCommit.stage(
            operations,
            layout.current(),
            new AtomicCommit.Content(FileChanges.NONE, false, null, 0, Marker.LAST));
    if (AtomicCommit.swap(operations, base, staged).isEmpty()) {
      throw new CommitFailedException("Another commit on %s came first", target.name());
    }
  }

  @Override
  public final long sweep(Table target) {
    return Position.find(target)
        .map(found -> Leftovers.sweepIfDue(target, found.carrier().timestampMillis()))
        .orElse(0L);
  }

  /** The field ids of the columns that identify a row, if the kind needs any. */
  protected List<Integer> keyIds(Options options, Schema schema, @Nullable Definition stored) {
    return List.of();
  }

  /**
   * Whether it is to reshape each file of the source. The options may narrow the rows or columns.
   */
  protected boolean writesParts(PairState tables, boolean narrows) {
    return false;
  }

  /** Whether the target takes the source's format version and properties. */
  protected abstract boolean resemblesSource(MarkedPair pair, TableMetadata target);

  /** Stages the columns, specs and sort orders that the target should have. */
  protected abstract Layout follow(MarkedPair pair, Schema columns, StagedOperations target);

  /**
   * Whether the rows that the target holds would be wrong under the layout, for a reason of its
   * own.
   */
  protected boolean needsReload(MarkedPair pair, Layout layout) {
    return false;
  }

  /** Whether the replica can go on from a commit of somebody else's that changed files. */
  protected boolean tolerates(Table target, Snapshot parent, Snapshot commit) {
    return false;
  }

  /** The least row id that a v3 target may give out. */
  protected long leastRowId(MarkedPair pair) {
    return 0;
  }

  /** What a resync takes from the target beside its rows. */
  protected List<Phrase> resyncLosses(MarkedPair pair, Table target) {
    return List.of();
  }

  /** Whether a load of this target finds an earlier attempt's work without receipts. */
  protected boolean findsEarlierWork(MarkedPair pair, Table target) {
    return false;
  }

  /** See {@link Advance#remarks}. */
  protected List<Phrase> remarks(MarkedPair pair, FileChanges changes) {
    return List.of();
  }

  protected abstract PlanOptions planOptions(MarkedPair pair);

  protected abstract WindowWork work(
      WindowUpdate update, WindowPlan plan, Homes homes, Lease lease);

  protected Optional<Upkeep> upkeep(Table target, Options options) {
    return Optional.empty();
  }

  /** The oldest snapshot of the target that expiry must leave. */
  protected Snapshot oldestNeeded(Snapshot marked) {
    return marked;
  }
}
