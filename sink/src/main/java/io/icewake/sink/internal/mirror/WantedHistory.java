package io.icewake.sink.internal.mirror;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.icewake.sink.internal.commit.Histories;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.ImmutableGenericPartitionStatisticsFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a mirror should hold: its source's history, and the snapshots that it keeps for longer.
 *
 * @param shared the source's snapshots that it is to have
 * @param retained its own, which the source no longer has
 * @param lasting as {@link LastingTags#wanted}
 */
record WantedHistory(
    TableMetadata source,
    TableMetadata target,
    MirrorPaths paths,
    List<Snapshot> shared,
    List<Snapshot> retained,
    Map<String, SnapshotRef> lasting) {
  /** Of commits. A stable sort leaves those of one millisecond in v1 as their table lists them. */
  static final Comparator<Snapshot> ORDER =
      Comparator.comparingLong(Snapshot::sequenceNumber)
          .thenComparingLong(Snapshot::timestampMillis);

  /** The kept are the target's snapshots that stay whether or not the source has them. */
  static WantedHistory of(
      TableMetadata source,
      TableMetadata target,
      MirrorPaths paths,
      Set<Long> kept,
      Map<String, SnapshotRef> lasting) {
    return new WantedHistory(
        source,
        target,
        paths,
        source.snapshots(),
        target.snapshots().stream()
            .filter(
                each ->
                    kept.contains(each.snapshotId()) && source.snapshot(each.snapshotId()) == null)
            .toList(),
        lasting);
  }

  /** A writer that counts its snapshots gives an id again after a rollback. */
  static boolean holds(TableMetadata table, Snapshot snapshot) {
    Snapshot same = table.snapshot(snapshot.snapshotId());
    return same != null && ORDER.compare(same, snapshot) == 0;
  }

  WantedHistory without(List<Snapshot> leftOut) {
    Set<Snapshot> gone = Set.copyOf(leftOut);
    return new WantedHistory(
        source,
        target,
        paths,
        shared.stream().filter(each -> !gone.contains(each)).toList(),
        retained,
        lasting);
  }

  /** The source's snapshots that a table lacks, the oldest first. */
  List<Snapshot> missingFrom(TableMetadata table) {
    return shared.stream()
        .filter(each -> !isCopy(each, table.snapshot(each.snapshotId())))
        .sorted(ORDER)
        .toList();
  }

  /** A table's snapshots that are to go. */
  List<Snapshot> surplusOf(TableMetadata table) {
    Set<Snapshot> kept = Set.copyOf(retained);
    return table.snapshots().stream()
        .filter(each -> !isCopy(source.snapshot(each.snapshotId()), each) && !kept.contains(each))
        .toList();
  }

  Set<Long> snapshotIds() {
    return Stream.concat(retained.stream(), shared.stream())
        .map(Snapshot::snapshotId)
        .collect(toSet());
  }

  boolean hasItsRefs() {
    Set<Long> ids = snapshotIds();
    return Histories.refs(source).values().stream().allMatch(ref -> ids.contains(ref.snapshotId()));
  }

  Map<String, SnapshotRef> refs() {
    Set<Long> ids = snapshotIds();
    Map<String, SnapshotRef> refs = new TreeMap<>(lasting);
    refs.values().removeIf(ref -> !ids.contains(ref.snapshotId()));
    refs.putAll(Histories.refs(source));
    return refs;
  }

  /**
   * The source's log, after the entries of retained snapshots that lead up to it without a gap.
   * Across a gap, time travel would give a snapshot that was no longer the head at that time.
   */
  List<HistoryEntry> log() {
    List<HistoryEntry> theirs = source.snapshotLog();
    List<HistoryEntry> ours = target.snapshotLog();
    Set<Long> ids = snapshotIds();
    for (int i = theirs.size() - 1; i >= 0; i--) {
      if (!ids.contains(theirs.get(i).snapshotId())
          && source.snapshot(theirs.get(i).snapshotId()) != null) {
        return theirs.subList(i + 1, theirs.size());
      }
    }
    if (retained.isEmpty() || theirs.isEmpty() || ours.isEmpty()) {
      return theirs;
    }
    HistoryEntry first = theirs.get(0);
    int end = ours.indexOf(first);
    if (end < 0) {
      HistoryEntry last = ours.get(ours.size() - 1);
      Snapshot next = source.snapshot(first.snapshotId());
      boolean adjoins =
          next != null
              && Objects.equals(next.parentId(), last.snapshotId())
              && last.timestampMillis() <= first.timestampMillis();
      end = adjoins ? ours.size() : 0;
    }
    int start = end;
    while (start > 0 && ids.contains(ours.get(start - 1).snapshotId())) {
      start--;
    }
    return Stream.concat(ours.subList(start, end).stream(), theirs.stream()).toList();
  }

  /** An earlier schema may have the column of a retained snapshot's equality deletes. */
  List<Schema> schemas() {
    int newest =
        retained.stream()
            .mapToInt(each -> requireNonNullElse(each.schemaId(), Integer.MAX_VALUE))
            .max()
            .orElse(-1);
    return withRetained(TableMetadata::schemas, Schema::schemaId, newest);
  }

  List<PartitionSpec> specs() {
    return withRetained(
        TableMetadata::specs, PartitionSpec::specId, retained.isEmpty() ? -1 : Integer.MAX_VALUE);
  }

  List<StatisticsFile> statistics() {
    return filesOfSnapshots(
        TableMetadata::statisticsFiles,
        StatisticsFile::snapshotId,
        file ->
            new GenericStatisticsFile(
                file.snapshotId(),
                paths.of(file.path()),
                file.fileSizeInBytes(),
                file.fileFooterSizeInBytes(),
                file.blobMetadata()));
  }

  List<PartitionStatisticsFile> partitionStatistics() {
    return filesOfSnapshots(
        TableMetadata::partitionStatisticsFiles,
        PartitionStatisticsFile::snapshotId,
        file ->
            ImmutableGenericPartitionStatisticsFile.builder()
                .snapshotId(file.snapshotId())
                .path(paths.of(file.path()))
                .fileSizeInBytes(file.fileSizeInBytes())
                .build());
  }

  Set<String> statisticsPaths() {
    return Histories.statisticsFiles(statistics(), partitionStatistics()).keySet();
  }

  /** One of the source's counters, or the target's if a retained snapshot may need that. */
  long counter(ToLongFunction<TableMetadata> counter) {
    long theirs = counter.applyAsLong(source);
    return retained.isEmpty() ? theirs : Math.max(theirs, counter.applyAsLong(target));
  }

  /** Whether a table has all of it that any catalog can store. */
  boolean isHeldBy(TableMetadata table) {
    return table.formatVersion() == source.formatVersion()
        && table.currentSchemaId() == source.currentSchemaId()
        && table.defaultSpecId() == source.defaultSpecId()
        && table.defaultSortOrderId() == source.defaultSortOrderId()
        && table.lastSequenceNumber() >= source.lastSequenceNumber()
        && table.nextRowId() >= source.nextRowId()
        && table.lastColumnId() >= source.lastColumnId()
        && table.schema().sameSchema(source.schema())
        && missingFrom(table).isEmpty()
        && surplusOf(table).isEmpty()
        && table.refs().equals(refs())
        && Histories.statisticsFiles(table).keySet().equals(statisticsPaths());
  }

  /** Whether it also has the very log, and the schemas, specs and orders that are not in use. */
  boolean isExactlyHeldBy(TableMetadata table) {
    return isHeldBy(table)
        && table.snapshotLog().equals(log())
        && table
            .schemasById()
            .keySet()
            .equals(schemas().stream().map(Schema::schemaId).collect(toSet()))
        && table
            .specsById()
            .keySet()
            .equals(specs().stream().map(PartitionSpec::specId).collect(toSet()))
        && table.sortOrdersById().keySet().equals(source.sortOrdersById().keySet());
  }

  /** The ids by which the source means another schema than the table does. */
  Set<Integer> clashingSchemas(TableMetadata table) {
    return source.schemas().stream()
        .filter(each -> !each.sameSchema(table.schemasById().getOrDefault(each.schemaId(), each)))
        .map(Schema::schemaId)
        .collect(toSet());
  }

  Set<Integer> clashingSpecs(TableMetadata table) {
    return source.specs().stream()
        .filter(
            each ->
                !numbering(each)
                    .equals(numbering(table.specsById().getOrDefault(each.specId(), each))))
        .map(PartitionSpec::specId)
        .collect(toSet());
  }

  /** Some tools also repair a snapshot in place, with another list. */
  private boolean isCopy(@Nullable Snapshot original, @Nullable Snapshot copy) {
    return original != null
        && copy != null
        && ORDER.compare(original, copy) == 0
        && Objects.equals(
            Optional.ofNullable(original.manifestListLocation()).map(paths::of).orElse(null),
            copy.manifestListLocation());
  }

  /** A field's name may change with its column's. */
  private static List<?> numbering(PartitionSpec spec) {
    return spec.fields().stream()
        .map(field -> List.of(field.fieldId(), field.sourceId(), field.transform().toString()))
        .toList();
  }

  private <T> List<T> withRetained(
      Function<TableMetadata, List<T>> all, Function<T, Integer> id, int newestRetained) {
    Map<Integer, T> byId = new TreeMap<>();
    all.apply(target).forEach(each -> byId.put(id.apply(each), each));
    byId.keySet().removeIf(each -> each > newestRetained);
    all.apply(source).forEach(each -> byId.put(id.apply(each), each));
    return List.copyOf(byId.values());
  }

  private <T> List<T> filesOfSnapshots(
      Function<TableMetadata, List<T>> all, Function<T, Long> snapshotId, UnaryOperator<T> copy) {
    Set<Long> ids = snapshotIds();
    return Stream.concat(
            all.apply(target).stream()
                .filter(file -> source.snapshot(snapshotId.apply(file)) == null),
            all.apply(source).stream().map(copy))
        .filter(file -> ids.contains(snapshotId.apply(file)))
        .toList();
  }
}
