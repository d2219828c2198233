package io.icewake.sink.internal.mirror;

import static java.util.Objects.requireNonNullElse;

import io.icewake.sink.internal.commit.Filler;
import io.icewake.sink.internal.commit.Histories;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.Layout;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/**
 * One commit on a mirror in a REST catalog. The protocol asserts only the refs that a commit sets,
 * so this sets them all, and the tag of a promotion too. It then fails after any of them has moved.
 */
final class FencedUpdates {
  private final TableMetadata base;
  private final TableMetadata.Builder updates;
  private int formatVersion;
  private long lastSequenceNumber;
  private long nextRowId;

  /** The refs are those that the table is to have afterwards. */
  FencedUpdates(TableMetadata base, FileIO store, Set<String> refs) {
    this.base = base;
    this.formatVersion = base.formatVersion();
    this.lastSequenceNumber = base.lastSequenceNumber();
    this.nextRowId = base.nextRowId();
    // Iceberg's builder drops an update that changes nothing, so it must not know the refs.
    ObjectNode bare = MetadataJson.of(base, store);
    bare.remove(List.of("refs", "current-snapshot-id", "snapshot-log", "metadata-log"));
    this.updates = TableMetadata.buildFrom(TableMetadataParser.fromJson(bare.toString()));
    base.refs()
        .forEach(
            (name, ref) -> {
              if (!refs.contains(name)) {
                updates.setRef(name, ref).removeRef(name);
              }
            });
    if (base.snapshots().isEmpty()) {
      withFiller(lastSequenceNumber, 0, this::assertFence);
    } else {
      assertFence(base.snapshots().get(0));
    }
  }

  /** For the updates that need no care. */
  TableMetadata.Builder builder() {
    return updates;
  }

  int formatVersion() {
    return formatVersion;
  }

  void upgradeTo(int least) {
    formatVersion = Math.max(formatVersion, least);
    updates.upgradeFormatVersion(formatVersion);
  }

  /** The first format version that can hold the snapshot. */
  static int formatOf(Snapshot snapshot) {
    return snapshot.firstRowId() != null ? 3 : snapshot.sequenceNumber() > 0 ? 2 : 1;
  }

  void add(Snapshot snapshot) {
    upgradeTo(formatOf(snapshot));
    if (snapshot.sequenceNumber() > 0 && snapshot.sequenceNumber() <= lastSequenceNumber) {
      withFiller(snapshot.sequenceNumber() - 1, 0, filler -> {});
    }
    updates.addSnapshot(snapshot);
    lastSequenceNumber = snapshot.sequenceNumber();
    nextRowId += requireNonNullElse(snapshot.addedRows(), 0L);
  }

  /**
   * A catalog only counts the snapshots that it is shown. Behind, a promoted table would repeat
   * ids.
   */
  void count(long sequenceNumber, long leastRowId) {
    long rows = Math.max(0, leastRowId - nextRowId);
    if (sequenceNumber != lastSequenceNumber || rows > 0) {
      withFiller(sequenceNumber, rows, filler -> {});
    }
  }

  /** Iceberg drops all entries of the log up to that of a snapshot that is gone. */
  void cutLog() {
    withFiller(
        lastSequenceNumber,
        0,
        filler ->
            updates.setRef(
                SnapshotRef.MAIN_BRANCH, SnapshotRef.branchBuilder(filler.snapshotId()).build()));
  }

  /** The metadata that the catalog should end with, and the updates that lead there. */
  TableMetadata build(
      Map<String, SnapshotRef> refs, Function<TableMetadata, Map<String, String>> properties) {
    refs.forEach(updates::setRef);
    StagedOperations staged = new StagedOperations(updates.build());
    Layout.replaceProperties(staged, properties.apply(staged.current()));
    return staged.current();
  }

  private void assertFence(Snapshot any) {
    if (!base.refs().containsKey(Histories.FENCE)) {
      updates
          .setRef(Histories.FENCE, SnapshotRef.tagBuilder(any.snapshotId()).build())
          .removeRef(Histories.FENCE);
    }
  }

  private void withFiller(long sequenceNumber, long rows, Consumer<Snapshot> use) {
    Snapshot filler = Filler.of(sequenceNumber, nextRowId, rows);
    updates.addSnapshot(filler);
    use.accept(filler);
    updates.removeSnapshots(List.of(filler));
    lastSequenceNumber = sequenceNumber;
    nextRowId += rows;
  }
}
