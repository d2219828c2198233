package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.EXPIRE_SNAPSHOTS;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.sink.internal.commit.CheckedTable;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.Receipts;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.Specs;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** The commit of one window, with its marker. */
public final class WindowUpdate implements Advance, StagedUpdate {
  /** The sequence number of the last commit that replaced the contents of a replica. */
  static final String RELOADED_AT = "icewake.reloaded-at";

  private final MarkedPair pair;
  private final MarkedKind kind;
  private final Window window;
  private final boolean loads;
  private final @Nullable LoadProgress progress;

  private WindowUpdate(
      MarkedPair pair, Window window, boolean loads, @Nullable LoadProgress progress) {
    this.pair = pair;
    this.kind = pair.kind();
    this.window = window;
    this.loads = loads;
    this.progress = progress;
  }

  static WindowUpdate following(MarkedPair pair, Window window) {
    return new WindowUpdate(pair, window, false, null);
  }

  /** A load of the head, or of the snapshot that an unfinished load began with. */
  static WindowUpdate loading(MarkedPair pair) {
    Table target = pair.target();
    Snapshot head = pair.head();
    if (target == null || head == null || pair.kind().findsEarlierWork(pair, target)) {
      return new WindowUpdate(pair, new Window(null, head), true, null);
    }
    LoadProgress progress = LoadProgress.find(pair, target, head);
    return new WindowUpdate(pair, new Window(null, progress.snapshot()), true, progress);
  }

  public MarkedPair pair() {
    return pair;
  }

  public Table target() {
    return Objects.requireNonNull(pair.target());
  }

  /** Whether it replaces the target's contents instead of applying a difference. */
  public boolean loads() {
    return loads;
  }

  @Override
  public @Nullable Long sourceSnapshotId() {
    return window.to() == null ? null : window.to().snapshotId();
  }

  @Override
  public ReplicaStatus statusAfter() {
    return ReplicaStatus.of(pair.source(), kind.mode(), sourceSnapshotId(), false, pair.head());
  }

  @Override
  public List<Phrase> warnings() {
    List<Phrase> lines = new ArrayList<>(Resync.warnings(pair));
    if (loads) {
      lines.addAll(Disclosure.warnings(pair));
    }
    return lines;
  }

  @Override
  public List<Phrase> remarks(FileChanges changes) {
    return kind.remarks(pair, changes);
  }

  @Override
  public Size size() {
    try (Lease lease = MemoryBudget.shared().forBriefPlan()) {
      if (pair.target() == null) {
        List<ChangeTask> tasks = plan(lease).tasks();
        return new Size(tasks.size(), tasks.stream().mapToLong(ChangeTask::length).sum());
      }
      WindowWork work = work(Homes.together(1), lease);
      return new Size(work.files(), work.bytes());
    }
  }

  @Override
  public FileIO input() {
    return pair.source().io();
  }

  @Override
  public TableMetadata layout() {
    return pair.wantedMetadata();
  }

  @Override
  public WindowWork work(Homes homes, Lease lease) {
    return kind.work(
        this,
        plan(lease),
        progress == null ? homes : Homes.together(progress.parallelism(homes.workers())),
        lease);
  }

  @Override
  public Optional<Receipts> receipts(int parallelism) {
    return Optional.ofNullable(progress).map(load -> load.receipts(parallelism));
  }

  @Override
  public Optional<TableMetadata> stage(Table now, TableOperations storage, FileChanges changes) {
    if (!stillFits(now)) {
      return Optional.empty();
    }
    TableMetadata base = TableHandle.metadata(now);
    StagedOperations layout = new StagedOperations(pair.withTarget(now).wantedMetadata());
    if (pair.resyncs()) {
      Resync.stage(now, layout, pair.options().submission());
    }
    if (loads && base.currentSnapshot() != null) {
      Layout.setProperties(layout, Map.of(RELOADED_AT, Long.toString(base.nextSequenceNumber())));
    }
    boolean mirrorsCompactions =
        !loads && !kind.compactsItsTarget() && kind.planner.isCompaction(pair.source(), window);
    AtomicCommit.Content content =
        new AtomicCommit.Content(
            changes,
            mirrorsCompactions,
            null,
            kind.leastRowId(pair),
            pair.marker(window.to()).toSummary());
    return Optional.of(
        loads && Disclosure.narrows(pair)
            ? AtomicCommit.stageWithoutTrace(storage, layout.current(), content)
            : AtomicCommit.stage(storage, layout.current(), content));
  }

  @Override
  public boolean yieldsToHead() {
    if (progress == null || progress.snapshot().equals(pair.head())) {
      return false;
    }
    progress.drop();
    return true;
  }

  @Override
  public void afterCommit(Table target, TableMetadata committed) {
    if (pair.options().get(EXPIRE_SNAPSHOTS).orElse(Layout.isCreated(layout()))) {
      kind.expiry.afterCommit(
          CheckedTable.of(target), kind.oldestNeeded(committed.currentSnapshot()));
    }
  }

  private WindowPlan plan(Lease lease) {
    return kind.planner.plan(pair.source(), window, kind.planOptions(pair), lease);
  }

  /** Whoever else moves the marker first wins. */
  private boolean stillFits(Table now) {
    Table then = target();
    if (!Layout.hasSameShape(then, now)) {
      return false;
    }
    // Another load may have committed these very files, and a rollback and an expiry deleted them.
    if (progress != null
        && TableHandle.metadata(then).lastSequenceNumber()
            != TableHandle.metadata(now).lastSequenceNumber()) {
      return false;
    }
    if (Objects.equals(then.currentSnapshot(), now.currentSnapshot())) {
      return true;
    }
    // A load names the very files that it removes. A difference outlives a harmless commit.
    Optional<Position> position = Position.find(now);
    return !loads
        && position.map(Position::carrier).equals(pair.position().map(Position::carrier))
        && position.flatMap(found -> found.foreignChange(now, kind)).isEmpty()
        && Specs.withLiveData(then).equals(Specs.withLiveData(now));
  }
}
