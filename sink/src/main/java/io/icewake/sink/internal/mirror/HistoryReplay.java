package io.icewake.sink.internal.mirror;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.icewake.sink.internal.commit.Histories;
import io.icewake.sink.internal.commit.Promotion;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a mirror in a REST catalog to the wanted history by updates. A commit leaves one entry in
 * the snapshot log, so there is one for each entry. Each is a state that the source has been in,
 * with a marker, and the next is worked out from the table alone.
 *
 * @param rewinds whether the target has snapshots that must go before the source's can come
 */
record HistoryReplay(WantedHistory wanted, FileIO sourceStore, FileIO store, boolean rewinds) {
  private static final Logger LOG = LoggerFactory.getLogger(HistoryReplay.class);

  /** Iceberg refuses an entry of the log that is over a minute older than the one before. */
  private static final long LOG_SLACK_MILLIS = 59_000;

  private record Step(TableMetadata metadata, boolean isLast) {}

  HistoryReplay to(WantedHistory other) {
    return new HistoryReplay(other, sourceStore, store, rewinds);
  }

  /**
   * @throws CommitFailedException if another commit came first, or in between
   */
  TableMetadata commit(TableOperations target, Map<String, String> properties) {
    TableMetadata base = wanted.target();
    while (true) {
      Step step = next(base, properties);
      String before = base.metadataFileLocation();
      target.commit(base, step.metadata);
      base = target.current();
      boolean isAsCommitted = isAsCommitted(step, base);
      if (!MirrorMarker.isSameIn(step.metadata.properties(), base.properties())
          || Promotion.of(base.properties()).isPresent()
          || (!isAsCommitted && isBuiltOnAnother(base, before))) {
        throw new CommitFailedException("Another commit came in between");
      } else if (!isAsCommitted) {
        throw new IllegalStateException(
            "The mirror's catalog has not stored the snapshots, refs and schemas as they were committed. If that lasts, use files mode");
      } else if (step.isLast) {
        dropUnusedLayout(target, base);
        return base;
      }
    }
  }

  /** A second job's commit that moved no ref does not fail this one. */
  private static boolean isBuiltOnAnother(TableMetadata stored, String expected) {
    List<TableMetadata.MetadataLogEntry> earlier = stored.previousFiles();
    return !earlier.isEmpty() && !earlier.get(earlier.size() - 1).file().equals(expected);
  }

  private boolean isAsCommitted(Step step, TableMetadata stored) {
    return HistoryPoint.of(step.metadata).isStill(stored)
        && (!step.isLast
            || (wanted.isHeldBy(stored) && new ReplayLimits(wanted).hasLayout(stored)));
  }

  private Step next(TableMetadata base, Map<String, String> properties) {
    TableMetadata source = wanted.source();
    List<Snapshot> missing = wanted.missingFrom(base);
    List<Snapshot> surplus = wanted.surplusOf(base);
    int layoutFormat = LayoutReplay.formatOf(source, source.schemas(), source.specs());
    boolean losesHead = rewinds && surplus.contains(base.currentSnapshot());
    long logMillis = losesHead ? 0 : lastLogMillis(base);
    Snapshot head = source.currentSnapshot();

    Optional<Snapshot> stop = nextStop(base, missing, logMillis, layoutFormat);
    // The catalog logs a snapshot that it already has at its own time, which it always accepts.
    boolean headWaits = head != null && missing.contains(head) && !isLoggable(head, logMillis);
    boolean isLast = stop.isEmpty() && !headWaits;
    List<Snapshot> added =
        stop.map(last -> missing.subList(0, missing.indexOf(last) + 1)).orElse(missing);
    List<Snapshot> removed = rewinds || isLast ? surplus : List.of();
    Map<String, SnapshotRef> refs = isLast ? wanted.refs() : refsMeanwhile(base, removed, stop);

    FencedUpdates updates = new FencedUpdates(base, store, refs.keySet());
    if (rewinds) {
      updates.builder().removeSnapshots(removed);
    }
    for (Snapshot snapshot : added) {
      updates.add(
          SnapshotParser.fromJson(
              MetadataJson.mirrored(snapshot, sourceStore, wanted.paths()).toString()));
    }
    updates.upgradeTo(isLast ? source.formatVersion() : layoutFormat);
    new LayoutReplay(source, base, updates.builder()).apply();
    count(updates, base, added, removed, isLast);
    if (leavesGap(base, refs)) {
      updates.cutLog();
    }
    if (isLast) {
      setStatistics(updates.builder(), base);
      refs.forEach(updates.builder()::setRef);
      updates.builder().removeSnapshots(rewinds ? List.of() : removed);
    }
    String digest = isLast ? Histories.digest(source) : "";
    return new Step(
        updates.build(refs, next -> MirrorMarker.of(next, wanted.paths(), digest).over(properties)),
        isLast);
  }

  /** The next snapshot that was once the head, unless that is the present one. */
  private Optional<Snapshot> nextStop(
      TableMetadata base, List<Snapshot> missing, long logMillis, int layoutFormat) {
    List<Long> log = wanted.source().snapshotLog().stream().map(HistoryEntry::snapshotId).toList();
    int start =
        base.currentSnapshot() == null ? 0 : log.indexOf(base.currentSnapshot().snapshotId()) + 1;
    Map<Long, Snapshot> byId = missing.stream().collect(toMap(Snapshot::snapshotId, each -> each));
    // The layout comes with the first commit, and no snapshot of an earlier format can follow it.
    return log.subList(start, Math.max(start, log.size() - 1)).stream()
        .flatMap(id -> Stream.ofNullable(byId.get(id)))
        .filter(each -> isLoggable(each, logMillis) && FencedUpdates.formatOf(each) >= layoutFormat)
        .findFirst();
  }

  private static Map<String, SnapshotRef> refsMeanwhile(
      TableMetadata base, List<Snapshot> removed, Optional<Snapshot> head) {
    Map<String, SnapshotRef> refs = new TreeMap<>(base.refs());
    refs.remove(Histories.FENCE);
    refs.values().removeIf(ref -> removed.contains(base.snapshot(ref.snapshotId())));
    head.ifPresent(
        next ->
            refs.put(
                SnapshotRef.MAIN_BRANCH, SnapshotRef.branchBuilder(next.snapshotId()).build()));
    return refs;
  }

  private void count(
      FencedUpdates updates,
      TableMetadata base,
      List<Snapshot> added,
      List<Snapshot> removed,
      boolean isLast) {
    Set<Snapshot> gone = Set.copyOf(removed);
    long sequenceNumber = isLast ? wanted.source().lastSequenceNumber() : 0;
    long rowId = isLast ? wanted.source().nextRowId() : 0;
    for (Snapshot each :
        Stream.concat(base.snapshots().stream().filter(old -> !gone.contains(old)), added.stream())
            .toList()) {
      sequenceNumber = Math.max(sequenceNumber, each.sequenceNumber());
      rowId =
          Math.max(
              rowId,
              requireNonNullElse(each.firstRowId(), 0L) + requireNonNullElse(each.addedRows(), 0L));
    }
    updates.count(
        rewinds ? sequenceNumber : Math.max(sequenceNumber, base.lastSequenceNumber()), rowId);
  }

  /** Whether main moves on from a snapshot that stays, past one that the source expired unseen. */
  private boolean leavesGap(TableMetadata base, Map<String, SnapshotRef> refs) {
    Snapshot head = base.currentSnapshot();
    SnapshotRef main = refs.get(SnapshotRef.MAIN_BRANCH);
    return head != null
        && main != null
        && main.snapshotId() != head.snapshotId()
        && wanted.snapshotIds().contains(head.snapshotId())
        && wanted.log().stream().noneMatch(entry -> entry.snapshotId() == head.snapshotId());
  }

  private void setStatistics(TableMetadata.Builder updates, TableMetadata base) {
    Set<String> before = Histories.statisticsFiles(base).keySet();
    Set<String> after = wanted.statisticsPaths();
    base.statisticsFiles().stream()
        .filter(file -> !after.contains(file.path()))
        .forEach(file -> updates.removeStatistics(file.snapshotId()));
    base.partitionStatisticsFiles().stream()
        .filter(file -> !after.contains(file.path()))
        .forEach(file -> updates.removePartitionStatistics(file.snapshotId()));
    Predicate<String> isNew = path -> rewinds || !before.contains(path);
    wanted.statistics().stream()
        .filter(file -> isNew.test(file.path()))
        .forEach(updates::setStatistics);
    wanted.partitionStatistics().stream()
        .filter(file -> isNew.test(file.path()))
        .forEach(updates::setPartitionStatistics);
  }

  /** Apart, since older servers do not know these updates, and what they keep does no harm. */
  private void dropUnusedLayout(TableOperations target, TableMetadata base) {
    Set<Integer> schemas = new HashSet<>(base.schemasById().keySet());
    Set<Integer> specs = new HashSet<>(base.specsById().keySet());
    wanted.schemas().forEach(schema -> schemas.remove(schema.schemaId()));
    wanted.specs().forEach(spec -> specs.remove(spec.specId()));
    if (!schemas.isEmpty() || !specs.isEmpty()) {
      FencedUpdates updates = new FencedUpdates(base, store, base.refs().keySet());
      LayoutReplay.remove(updates.builder(), schemas, specs);
      try {
        target.commit(base, updates.build(base.refs(), TableMetadata::properties));
      } catch (RuntimeException e) {
        LOG.debug("Cannot drop unused schemas and specs", e);
      }
    }
  }

  private static boolean isLoggable(Snapshot snapshot, long logMillis) {
    return snapshot.timestampMillis() >= logMillis - LOG_SLACK_MILLIS;
  }

  private static long lastLogMillis(TableMetadata table) {
    List<HistoryEntry> log = table.snapshotLog();
    return log.isEmpty() ? 0 : log.get(log.size() - 1).timestampMillis();
  }
}
