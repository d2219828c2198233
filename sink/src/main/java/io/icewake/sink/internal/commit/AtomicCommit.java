package io.icewake.sink.internal.commit;

import io.icewake.serializers.internal.Line;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.file.ManifestLists;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.store.Fanout;
import io.icewake.source.internal.store.Prefetch;
import io.icewake.source.internal.store.StoreOperations;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits a window's files, its marker and any change of schema in one swap of the metadata. The
 * swap is tried once, against the very metadata that the caller checked, which makes it a fence.
 */
public final class AtomicCommit {
  private static final Logger LOG = LoggerFactory.getLogger(AtomicCommit.class);

  private AtomicCommit() {}

  /**
   * What a commit holds.
   *
   * @param compacts whether the changes leave the rows as they are
   * @param dataSequenceNumber of a compaction's new files, if later deletes are to reach them
   * @param leastRowId of those that a v3 target may give out
   */
  public record Content(
      FileChanges changes,
      boolean compacts,
      @Nullable Long dataSequenceNumber,
      long leastRowId,
      Map<String, String> summary) {}

  /**
   * Returns the new snapshot, or nothing if another commit came first.
   *
   * @throws CommitStateUnknownException if the commit may yet take effect; any other exception
   *     means that it never will
   */
  public static Optional<Snapshot> swap(
      TableOperations target, TableMetadata base, TableMetadata staged) {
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
      discard(base, staged, target.io());
      if (failure instanceof CommitFailedException
          && !Objects.equals(
              target.current().metadataFileLocation(), base.metadataFileLocation())) {
        return Optional.empty();
      }
      throw failure;
    }
    return Optional.of(snapshot);
  }

  /** Deletes the manifests of a staged commit that will never take effect. */
  public static void discard(TableMetadata base, TableMetadata staged, FileIO io) {
    added(base, staged).forEach(each -> discard(each, io));
  }

  /** Deletes files that no snapshot holds or ever will. A failure leaves harmless orphans. */
  public static void deleteQuietly(FileIO io, Collection<String> locations) {
    List<String> all = List.copyOf(locations);
    try {
      if (!all.isEmpty()) {
        Fanout.on(io, all.get(0)).each(all, location -> deleteUnlessDown(io, location));
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot delete {} unused files", all.size(), e);
    }
  }

  /**
   * Writes the manifests of a commit, and returns the metadata to swap in.
   *
   * @param layout the present metadata, with the schema, specs and properties that the files need
   */
  public static TableMetadata stage(TableOperations target, TableMetadata layout, Content content) {
    Prefetch manifests = new Prefetch(target.io());
    StagedOperations staged = new StagedOperations(layout, new StoreOperations(target, manifests));
    if (layout.currentSnapshot() != null) {
      // The snapshot keeps the list that was checked, for the commit to build on.
      manifests.mayRead(
          ManifestLists.read(staged.table(), layout.currentSnapshot()).stream()
              .map(Prefetch.Wanted::of)
              .toList());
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
                ? rewrite(staged.table(), changes, content.dataSequenceNumber())
                : delta(staged.table(), changes);
    content.summary().forEach(update::set);
    update.scanManifestsWith(onThisThread());
    Line.writeManifestsWith(update, onThisThread());
    update.commit();
    return skipsRowIds
        ? RowIds.withoutFiller(layout, added(layout, staged.current()))
        : staged.current();
  }

  /**
   * The same for a commit that removes every file. Its manifests still list those, with their
   * bounds and partitions, so an empty snapshot follows, which leaves those manifests behind.
   */
  public static TableMetadata stageWithoutTrace(
      TableOperations target, TableMetadata layout, Content content) {
    // Merged with new entries, the old ones would stay.
    String merges = TableProperties.MANIFEST_MERGE_ENABLED;
    TableMetadata apart =
        TableMetadata.buildFrom(layout).setProperties(Map.of(merges, "false")).build();
    Content nothing =
        new Content(FileChanges.NONE, false, null, content.leastRowId(), content.summary());
    TableMetadata.Builder staged =
        TableMetadata.buildFrom(stage(target, stage(target, apart, content), nothing));
    String before = layout.properties().get(merges);
    return (before == null
            ? staged.removeProperties(Set.of(merges))
            : staged.setProperties(Map.of(merges, before)))
        .build();
  }

  /**
   * Iceberg's own pool is shared by all tables, so one that hangs would hold up the others. It is
   * also polled every 10 ms, which is slow, and would pass for progress.
   */
  static ExecutorService onThisThread() {
    return Executors.newDirectExecutorService();
  }

  /** In an outage each of the other files would take as long. */
  private static void deleteUnlessDown(FileIO io, String location) {
    try {
      io.deleteFile(location);
    } catch (RuntimeException e) {
      if (Faults.classify(e) == Faults.Kind.OUTAGE) {
        throw e;
      }
      LOG.warn("Cannot delete unused file {}", location, e);
    }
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

  private static RewriteFiles rewrite(
      Table table, FileChanges changes, @Nullable Long dataSequenceNumber) {
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    if (dataSequenceNumber != null) {
      rewrite.dataSequenceNumber(dataSequenceNumber);
    }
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
