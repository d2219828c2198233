package io.icewake.sink.internal.commit;

import io.icewake.source.internal.file.ManifestLists;
import io.icewake.source.internal.plan.FileChanges;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import org.apache.flink.util.concurrent.Executors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits a window's files, its marker and any change of schema in one swap of the metadata. The
 * swap is tried once, against the very metadata that the caller checked, which makes it a fence.
 */
public final class AtomicCommit {
  private static final Logger LOG = LoggerFactory.getLogger(AtomicCommit.class);
  private static final int SMALL_COMMIT_FILES = 1000;

  private AtomicCommit() {}

  /**
   * What a commit holds.
   *
   * @param compacts whether the changes leave the rows as they are
   * @param leastRowId of those that a v3 target may give out
   */
  public record Content(
      FileChanges changes, boolean compacts, long leastRowId, Map<String, String> summary) {}

  /**
   * Returns the new snapshot, or nothing if another commit came first.
   *
   * @param layout {@code base} with the schema, specs and properties that the files need
   * @throws CommitStateUnknownException if the commit may yet take effect; any other exception
   *     means that it never will
   */
  public static Optional<Snapshot> attempt(
      TableOperations target, TableMetadata base, TableMetadata layout, Content content) {
    TableMetadata staged = stage(target, layout, content);
    Snapshot snapshot = staged.currentSnapshot();
    try {
      target.commit(base, staged);
    } catch (RuntimeException failure) {
      // A retry inside the catalog's client can report a conflict with its own first attempt.
      if (hasLanded(target, snapshot, failure)) {
        return Optional.of(snapshot);
      }
      if (!(failure instanceof CleanableFailure)) {
        throw unknown(failure);
      }
      added(layout, staged).forEach(each -> discard(each, target.io()));
      if (failure instanceof CommitFailedException
          && !Objects.equals(
              target.current().metadataFileLocation(), base.metadataFileLocation())) {
        return Optional.empty();
      }
      throw failure;
    }
    return Optional.of(snapshot);
  }

  /** Deletes files that no snapshot holds or ever will. A failure leaves harmless orphans. */
  public static void deleteQuietly(FileIO io, Collection<String> locations) {
    for (String location : locations) {
      try {
        io.deleteFile(location);
      } catch (RuntimeException e) {
        LOG.warn("Cannot delete unused file {}", location, e);
      }
    }
  }

  private static TableMetadata stage(
      TableOperations target, TableMetadata layout, Content content) {
    StagedOperations staged = new StagedOperations(layout, target);
    if (layout.currentSnapshot() != null) {
      // The snapshot keeps the list that was checked, for the commit to build on.
      ManifestLists.read(staged.table(), layout.currentSnapshot());
    }
    boolean skipsRowIds = RowIds.areTooLow(layout, content.leastRowId());
    if (skipsRowIds) {
      RowIds.skipTo(staged, content.leastRowId());
    }
    FileChanges changes = content.changes();
    SnapshotUpdate<?> update =
        changes.isEmpty()
            ? staged.table().newAppend()
            : content.compacts() && isRewrite(changes)
                ? rewrite(staged.table(), changes)
                : delta(staged.table(), changes);
    content.summary().forEach(update::set);
    if (changes.addedData().size() + changes.removedData().size() < SMALL_COMMIT_FILES) {
      // Iceberg polls its pool every 10 ms, which is most of the time that a small commit takes.
      ExecutorService direct = Executors.newDirectExecutorService();
      update.scanManifestsWith(direct);
      update.writeManifestsWith(direct, 1);
    }
    update.commit();
    return skipsRowIds
        ? RowIds.withoutFiller(layout, added(layout, staged.current()))
        : staged.current();
  }

  private static List<Snapshot> added(TableMetadata before, TableMetadata after) {
    return after.snapshots().stream()
        .filter(each -> before.snapshot(each.snapshotId()) == null)
        .toList();
  }

  /** Whether Iceberg takes the changes for a {@code replace}. */
  private static boolean isRewrite(FileChanges changes) {
    return (changes.addedData().isEmpty() || !changes.removedData().isEmpty())
        && (changes.addedDeletes().isEmpty() || !changes.removedDeletes().isEmpty())
        && FileChanges.records(changes.addedData()) <= FileChanges.records(changes.removedData());
  }

  private static RewriteFiles rewrite(Table table, FileChanges changes) {
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    changes.removedData().forEach(rewrite::deleteFile);
    changes.removedDeletes().forEach(rewrite::deleteFile);
    changes.addedData().forEach(rewrite::addFile);
    changes.addedDeletes().forEach(rewrite::addFile);
    return rewrite;
  }

  private static RowDelta delta(Table table, FileChanges changes) {
    RowDelta delta = table.newRowDelta().validateDeletedFiles();
    if (table.currentSnapshot() != null) {
      delta.validateFromSnapshot(table.currentSnapshot().snapshotId());
    }
    changes.removedData().forEach(delta::removeRows);
    changes.removedDeletes().forEach(delta::removeDeletes);
    changes.addedData().forEach(delta::addRows);
    changes.addedDeletes().forEach(delta::addDeletes);
    return delta;
  }

  private static boolean hasLanded(
      TableOperations target, Snapshot snapshot, RuntimeException failure) {
    try {
      return target.refresh().snapshot(snapshot.snapshotId()) != null;
    } catch (RuntimeException e) {
      LOG.warn("Cannot check the outcome of a commit", e);
      throw unknown(failure);
    }
  }

  private static CommitStateUnknownException unknown(RuntimeException failure) {
    return failure instanceof CommitStateUnknownException unknown
        ? unknown
        : new CommitStateUnknownException(failure);
  }

  private static void discard(Snapshot snapshot, FileIO io) {
    List<String> locations = new ArrayList<>();
    for (ManifestFile manifest : snapshot.allManifests(io)) {
      if (manifest.snapshotId() == snapshot.snapshotId()) {
        locations.add(manifest.path());
      }
    }
    locations.add(snapshot.manifestListLocation());
    deleteQuietly(io, locations);
  }
}
