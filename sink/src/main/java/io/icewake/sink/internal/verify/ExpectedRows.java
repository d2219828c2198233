package io.icewake.sink.internal.verify;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.Snapshots;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a replica's marker says that it equals. The marker is read here a second time, and as the
 * user typed it, so that a wrong conclusion of the writer is not repeated.
 *
 * @param marker empty for a replica that has no snapshot yet
 * @param snapshot the source's, or null for an empty table
 */
record ExpectedRows(
    Table source, Table target, Map<String, String> marker, @Nullable Snapshot snapshot) {
  private static final String VERSION = "icewake.marker-version";
  private static final String MODE = "icewake.mode";
  private static final String SOURCE_UUID = "icewake.source.table-uuid";

  /**
   * @throws Refusal if there is nothing to compare the replica with
   */
  static ExpectedRows of(Table source, Table target) {
    if (HistoryCheck.isMirror(target)) {
      checkSource(source, target, Map.of());
      return new ExpectedRows(source, target, Map.of(), HistoryCheck.claim(source, target));
    }
    Map<String, String> marker =
        marked(SnapshotUtil.currentAncestors(target))
            .findFirst()
            .map(Snapshot::summary)
            .orElse(Map.of());
    if (marker.isEmpty()
        && (!target.properties().containsKey(MODE) || target.currentSnapshot() != null)) {
      throw new Refusal(
          "%s is not a replica, or has lost its marker. Check the order of the tables, or run replicate first",
          target.name());
    }
    if (!Set.of("1", "2").contains(marker.getOrDefault(VERSION, "1"))) {
      throw new Refusal(
          "Cannot verify %s: its marker has version %s. Upgrade Icewake",
          target.name(), marker.get(VERSION));
    }
    checkSource(source, target, marker);
    Long id = PropertyUtil.propertyAsNullableLong(marker, "icewake.source.snapshot-id");
    ExpectedRows claim =
        new ExpectedRows(source, target, marker, id == null ? null : source.snapshot(id));
    claim.checkSnapshot(id);
    return claim;
  }

  static boolean hasMarker(Table target) {
    return marked(SnapshotUtil.currentAncestors(target)).findAny().isPresent();
  }

  boolean isOfRowsMode() {
    return "rows".equals(marker.get(MODE));
  }

  /** Whether its columns may be more than a list of names. */
  boolean isReshaped() {
    return "2".equals(marker.get(VERSION));
  }

  /** The entries of a list in the marker. */
  List<String> list(String name) {
    return marker.containsKey(name) ? List.of(marker.get(name).split(",")) : List.of();
  }

  /** The source's schema at the replica's last commit, whose columns a rollback leaves in place. */
  Optional<Schema> followedSchema() {
    return marked(target.snapshots())
        .max(
            Comparator.comparingLong(Snapshot::sequenceNumber)
                .thenComparingLong(Snapshot::timestampMillis))
        .map(last -> last.summary().get("icewake.source.schema-id"))
        .map(id -> source.schemas().get(Integer.valueOf(id)));
  }

  /** The commits that the replica lacks. A rollback counts as one. */
  long snapshotsBehind() {
    Snapshot head = head();
    if (head == null || snapshot == null) {
      return snapshot == null ? 0 : 1;
    }
    Set<Long> held = Set.copyOf(SnapshotUtil.ancestorIds(snapshot, source::snapshot));
    long lacking =
        SnapshotUtil.ancestorIds(head, source::snapshot).stream()
            .filter(id -> !held.contains(id))
            .count();
    return head.snapshotId() == snapshot.snapshotId() ? 0 : Math.max(1, lacking);
  }

  private static void checkSource(Table source, Table target, Map<String, String> marker) {
    String uuid =
        marker.getOrDefault(SOURCE_UUID, target.properties().getOrDefault(SOURCE_UUID, "none"));
    // A remark may follow it.
    String bare = StringUtils.substringBefore(uuid, " ");
    if (!bare.equals("none")
        && !bare.equals(((HasTableOperations) source).operations().current().uuid())) {
      throw new Refusal(
          "%s is a replica of another table (uuid %s) than %s. Check the names",
          target.name(), bare, source.name());
    }
  }

  private @Nullable Snapshot head() {
    String branch = marker.getOrDefault("icewake.source.branch", SnapshotRef.MAIN_BRANCH);
    return branch.equals(SnapshotRef.MAIN_BRANCH)
        ? source.currentSnapshot()
        : source.snapshot(branch);
  }

  private void checkSnapshot(@Nullable Long id) {
    String fingerprint = marker.get("icewake.source.snapshot-fingerprint");
    if (id == null && head() != null) {
      throw new Refusal(
          "%s holds no snapshot of %s yet. Let replicate finish its first load",
          target.name(), source.name());
    } else if (id != null && snapshot == null) {
      throw new Refusal(
          "Cannot verify %s: snapshot %d of %s, which it claims to equal, has expired or was rolled back. Run replicate with --resync",
          target.name(), id, source.name());
    } else if (snapshot != null
        && fingerprint != null
        && !fingerprint.equals(Snapshots.fingerprint(snapshot))) {
      throw new Refusal(
          "Cannot verify %s: %s has rolled back snapshot %d, which it claims to equal, and given the id to another. Run replicate",
          target.name(), source.name(), snapshot.snapshotId());
    }
  }

  private static Stream<Snapshot> marked(Iterable<Snapshot> snapshots) {
    return StreamSupport.stream(snapshots.spliterator(), false)
        .filter(snapshot -> snapshot.summary() != null && snapshot.summary().containsKey(VERSION));
  }
}
