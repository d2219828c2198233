package io.icewake.sink.internal.commit;

import io.icewake.source.internal.plan.Pin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The part of a table's metadata that a mirror shares with its source. */
public final class Histories {
  /** A promotion sets this tag in a REST catalog, and a mirror's commit asserts its absence. */
  public static final String FENCE = "icewake-promoted";

  private Histories() {}

  /** Its branches and tags. Those that never expire may be pins, which move, and are left out. */
  public static SortedMap<String, SnapshotRef> refs(TableMetadata table) {
    SortedMap<String, SnapshotRef> refs = new TreeMap<>(table.refs());
    refs.remove(FENCE);
    refs.values().removeIf(Pin::isPin);
    Snapshot head = table.currentSnapshot();
    if (head != null) {
      // Some writers give only current-snapshot-id.
      refs.putIfAbsent(
          SnapshotRef.MAIN_BRANCH, SnapshotRef.branchBuilder(head.snapshotId()).build());
    }
    return refs;
  }

  /** Changes with every commit of data, refs or layout, and not with an expiry. It is stored. */
  public static String digest(TableMetadata table) {
    List<@Nullable Object> facts =
        new ArrayList<>(
            List.of(
                table.formatVersion(),
                table.lastSequenceNumber(),
                table.currentSchemaId(),
                table.defaultSpecId(),
                table.defaultSortOrderId()));
    refs(table)
        .forEach(
            (name, ref) ->
                facts.add(
                    Arrays.asList(
                        name,
                        ref.snapshotId(),
                        ref.isBranch(),
                        ref.minSnapshotsToKeep(),
                        ref.maxSnapshotAgeMs(),
                        ref.maxRefAgeMs())));
    return OwnNames.hash(facts.toString());
  }

  /** The lengths of its statistics files, by location. */
  public static Map<String, Long> statisticsFiles(TableMetadata table) {
    return statisticsFiles(table.statisticsFiles(), table.partitionStatisticsFiles());
  }

  public static Map<String, Long> statisticsFiles(
      List<StatisticsFile> ofColumns, List<PartitionStatisticsFile> ofPartitions) {
    Map<String, Long> files = new TreeMap<>();
    ofColumns.forEach(file -> files.put(file.path(), file.fileSizeInBytes()));
    ofPartitions.forEach(file -> files.put(file.path(), file.fileSizeInBytes()));
    return files;
  }

  /** Stands for a ref's name in a property. It is stored. */
  public static String nameHash(String ref) {
    return OwnNames.hash(ref).substring(0, 12);
  }
}
