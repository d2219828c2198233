package io.icewake.sink.internal.rows;

import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.kind.Leftovers;
import io.icewake.sink.internal.kind.Upkeep;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlanner;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * One compaction of a rows-mode replica, as Iceberg's {@code replace}. Its new data files keep the
 * sequence number of the snapshot that it began with, so the deletes of later windows reach them.
 */
final class Compaction implements Upkeep {
  private static final String OWN = "icewake.compaction";

  private final Table table;
  private final Snapshot start;
  private final boolean sparesAFile;
  private final Consumer<Sequel> whenEnded;
  private final long startMillis = System.currentTimeMillis();
  private volatile @Nullable CompactionPlan plan;
  private boolean withdrawn;

  /** What follows a compaction at once. */
  enum Sequel {
    NONE,
    ANOTHER,
    /** While one older data file stays, Iceberg drops no delete of a later window. */
    ONE_THAT_SPARES_A_FILE
  }

  Compaction(Table table, boolean sparesAFile, Consumer<Sequel> whenEnded) {
    this.table = table;
    this.sparesAFile = sparesAFile;
    this.start = table.currentSnapshot();
    this.whenEnded = whenEnded;
  }

  static boolean isOwn(Snapshot snapshot) {
    return snapshot.summary().containsKey(OWN);
  }

  @Override
  public FileIO input() {
    return table.io();
  }

  @Override
  public TableMetadata layout() {
    return TableHandle.metadata(table);
  }

  @Override
  public WindowWork work(Homes homes, Lease lease) {
    CompactionPlan planned = new CompactionPlan(table, sparesAFile, lease);
    plan = planned;
    return planned.work(homes.workers());
  }

  @Override
  public Optional<TableMetadata> stage(Table now, TableOperations storage, FileChanges changes) {
    // Older files that no snapshot holds may be swept at any moment.
    boolean fresh = System.currentTimeMillis() - startMillis < Leftovers.AGE.toMillis() / 2;
    if (!fresh || !Layout.hasSameShape(table, now) || !onlyWindowsCameBetween(now)) {
      return Optional.empty();
    }
    AtomicCommit.Content content =
        new AtomicCommit.Content(changes, true, start.sequenceNumber(), 0, Map.of(OWN, "true"));
    TableMetadata base = TableHandle.metadata(now);
    TableMetadata staged = AtomicCommit.stage(storage, base, content);
    withdrawn =
        new WindowPlanner().dropsLaterDeletes(now, now.currentSnapshot(), staged.currentSnapshot());
    if (withdrawn) {
      AtomicCommit.discard(base, staged, storage.io());
      return Optional.empty();
    }
    return Optional.of(staged);
  }

  @Override
  public boolean isWithdrawn() {
    return withdrawn;
  }

  @Override
  public void ended(FileChanges committed) {
    CompactionPlan planned = plan;
    boolean leftWork = planned != null && !committed.isEmpty() && planned.leavesWork(committed);
    whenEnded.accept(
        withdrawn ? Sequel.ONE_THAT_SPARES_A_FILE : leftWork ? Sequel.ANOTHER : Sequel.NONE);
  }

  /**
   * Stricter than Iceberg's own validation. Had another engine rewritten a file meanwhile, the
   * equality deletes that this removes would still be needed for the new one.
   */
  private boolean onlyWindowsCameBetween(Table now) {
    if (now.currentSnapshot() == null || !SnapshotUtil.isAncestorOf(now, start.snapshotId())) {
      return false;
    }
    FileChanges since = new WindowPlanner().files(now, new Window(start, now.currentSnapshot()));
    Set<String> added =
        since.addedData().stream().map(DataFile::location).collect(Collectors.toSet());
    return since.removedData().isEmpty()
        && since.removedDeletes().isEmpty()
        && since.addedDeletes().stream()
            .allMatch(
                file ->
                    file.content() == FileContent.EQUALITY_DELETES
                        || added.contains(file.referencedDataFile()))
        && Stream.concat(since.addedData().stream(), since.addedDeletes().stream())
            .allMatch(file -> file.dataSequenceNumber() > start.sequenceNumber());
  }
}
