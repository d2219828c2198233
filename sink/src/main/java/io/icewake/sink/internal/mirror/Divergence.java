package io.icewake.sink.internal.mirror;

import static java.util.Objects.requireNonNullElse;

import io.icewake.sink.internal.commit.Histories;
import io.icewake.source.internal.plan.Snapshots;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;

/**
 * What a target holds that its source never got, and that a mirror would therefore destroy.
 *
 * @param commits the newest first
 * @param others a phrase for each change that is no snapshot
 */
record Divergence(List<Snapshot> commits, List<String> others) {
  private static final int MOST_LISTED = 20;

  /** Of a table since a moment at which the source had all of it. */
  static Optional<Divergence> since(
      HistoryPoint shared, TableMetadata source, TableMetadata target) {
    if (shared.isStill(target)) {
      return Optional.empty();
    }
    List<Snapshot> commits =
        target.snapshots().stream()
            .filter(snapshot -> shared.precedes(snapshot) && !WantedHistory.holds(source, snapshot))
            .sorted(WantedHistory.ORDER.reversed())
            .toList();
    return Optional.of(new Divergence(commits, otherChanges(source, target, commits)));
  }

  /**
   * Of a mirror since its last commit. In a REST catalog two jobs can each land a commit that the
   * other's marker does not know of, and what both took from the source is no divergence.
   */
  static Optional<Divergence> ofMirror(
      MirrorMarker marker, TableMetadata source, TableMetadata target) {
    return since(marker.own(), source, target)
        .filter(found -> !found.commits.isEmpty() || !isFromSource(marker, source, target));
  }

  /**
   * The commits that a source has lost by going back to an earlier version of its metadata. Expiry
   * never lowers its last sequence number, or gives one out again. A writer that counts its
   * snapshots rolls back in just that way, and means it.
   */
  static Optional<Divergence> lostBy(TableMetadata source, TableMetadata target) {
    long newestMillis = HistoryPoint.of(target).newestMillis();
    long reused =
        source.snapshots().stream()
            .filter(each -> each.sequenceNumber() > 0 && each.timestampMillis() > newestMillis)
            .mapToLong(Snapshot::sequenceNumber)
            .reduce(source.lastSequenceNumber() + 1, Math::min);
    List<Snapshot> lost =
        target.snapshots().stream()
            .filter(
                each ->
                    source.snapshot(each.snapshotId()) == null
                        && !Snapshots.isCounted(each.snapshotId()))
            .filter(
                each ->
                    each.sequenceNumber() >= reused
                        || (source.formatVersion() == 1
                            && each.timestampMillis() > source.lastUpdatedMillis()))
            .sorted(WantedHistory.ORDER.reversed())
            .toList();
    return lost.isEmpty() ? Optional.empty() : Optional.of(new Divergence(lost, List.of()));
  }

  /** One line, which has room for only so many commits. */
  String describe() {
    List<String> parts = new ArrayList<>();
    commits.stream().limit(MOST_LISTED).map(Divergence::describe).forEach(parts::add);
    if (commits.size() > MOST_LISTED) {
      parts.add("%d earlier snapshots".formatted(commits.size() - MOST_LISTED));
    }
    others.stream().limit(MOST_LISTED).forEach(parts::add);
    return parts.isEmpty() ? "a change of its branches, tags or layout" : String.join("; ", parts);
  }

  private static String describe(Snapshot snapshot) {
    Map<String, String> summary = requireNonNullElse(snapshot.summary(), Map.of());
    return "snapshot %d (%s at %s%s)"
        .formatted(
            snapshot.snapshotId(),
            requireNonNullElse(snapshot.operation(), "a commit"),
            Instant.ofEpochMilli(snapshot.timestampMillis()).truncatedTo(ChronoUnit.SECONDS),
            summary.containsKey(SnapshotSummary.ADDED_RECORDS_PROP)
                ? ", rows added " + summary.get(SnapshotSummary.ADDED_RECORDS_PROP)
                : "");
  }

  /**
   * The source may have moved on too, so these are differences, which need not all be the target's
   * doing.
   */
  private static List<String> otherChanges(
      TableMetadata source, TableMetadata target, List<Snapshot> commits) {
    List<String> changes = new ArrayList<>();
    Map<String, SnapshotRef> theirs = Histories.refs(source);
    Histories.refs(target)
        .forEach(
            (name, ref) -> {
              boolean isListed = commits.contains(target.snapshot(ref.snapshotId()));
              if (!theirs.containsKey(name) || (!isListed && !ref.equals(theirs.get(name)))) {
                changes.add(
                    "%s %s at snapshot %d"
                        .formatted(ref.isTag() ? "tag" : "branch", name, ref.snapshotId()));
              }
            });
    changes.addAll(layoutChanges(source, target));
    return changes;
  }

  private static List<String> layoutChanges(TableMetadata source, TableMetadata target) {
    List<String> changes = new ArrayList<>();
    Schema schema = source.schemasById().get(target.currentSchemaId());
    if (schema == null || !schema.sameSchema(target.schema())) {
      changes.add("a change of its columns");
    }
    PartitionSpec spec = source.spec(target.defaultSpecId());
    if (spec == null || !spec.fields().equals(target.spec().fields())) {
      changes.add("a change of its partitioning");
    }
    SortOrder order = source.sortOrdersById().get(target.defaultSortOrderId());
    if (order == null || !order.sameOrder(target.sortOrder())) {
      changes.add("a change of its sort order");
    }
    if (target.formatVersion() > source.formatVersion()) {
      changes.add("an upgrade to format version " + target.formatVersion());
    }
    return changes;
  }

  private static boolean isFromSource(
      MirrorMarker marker, TableMetadata source, TableMetadata target) {
    Map<String, SnapshotRef> theirs = Histories.refs(source);
    Snapshot head = target.currentSnapshot();
    return Objects.equals(head == null ? null : head.snapshotId(), marker.snapshotId())
        && layoutChanges(source, target).isEmpty()
        && Histories.refs(target).entrySet().stream()
            .filter(ref -> !ref.getKey().equals(SnapshotRef.MAIN_BRANCH))
            .allMatch(ref -> ref.getValue().equals(theirs.get(ref.getKey())));
  }
}
