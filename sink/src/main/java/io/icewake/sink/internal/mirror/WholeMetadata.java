package io.icewake.sink.internal.mirror;

import io.icewake.sink.internal.commit.Histories;
import io.icewake.sink.internal.table.CommitStyle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.PartitionStatisticsFileParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SnapshotRefParser;
import org.apache.iceberg.StatisticsFileParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;

/** Commits a mirror's history as one metadata file: the source's, with the mirror's paths. */
record WholeMetadata(WantedHistory wanted, FileIO sourceStore, TableOperations target) {
  /**
   * @throws CommitFailedException if the base is no longer the table's version
   */
  TableMetadata commit(TableMetadata base, Map<String, String> properties) {
    ObjectNode json = history(base, properties);
    MirrorMarker marker =
        MirrorMarker.of(
            TableMetadataParser.fromJson(json.toString()),
            wanted.paths(),
            Histories.digest(wanted.source()));
    marker.over(properties).forEach(json.putObject("properties")::put);
    TableMetadata next;
    if (CommitStyle.of(target) == CommitStyle.REGISTRATION) {
      String file = target.metadataFileLocation("00000-" + UUID.randomUUID() + ".metadata.json");
      next = TableMetadataParser.fromJson(file, json.toString());
      TableMetadataParser.write(next, target.io().newOutputFile(file));
    } else {
      next = TableMetadataParser.fromJson(json.toString());
    }
    target.commit(base, next);
    return next;
  }

  private ObjectNode history(TableMetadata base, Map<String, String> properties) {
    TableMetadata source = wanted.source();
    List<HistoryEntry> log = wanted.log();
    ObjectNode json = MetadataJson.of(source, sourceStore);
    json.put(
        "table-uuid",
        Objects.requireNonNullElseGet(base.uuid(), () -> UUID.randomUUID().toString()));
    json.put("location", base.location());
    // The source's clock may be ahead.
    json.put(
        "last-updated-ms",
        NumberUtils.max(
            System.currentTimeMillis(),
            base.lastUpdatedMillis(),
            log.isEmpty() ? 0 : log.get(log.size() - 1).timestampMillis()));
    json.put("last-sequence-number", wanted.counter(TableMetadata::lastSequenceNumber));
    json.put("last-column-id", wanted.counter(TableMetadata::lastColumnId));
    json.put("last-partition-id", wanted.counter(TableMetadata::lastAssignedPartitionId));
    json.put("next-row-id", wanted.counter(TableMetadata::nextRowId));
    list(json, "schemas", wanted.schemas(), SchemaParser::toJson);
    list(json, "partition-specs", wanted.specs(), PartitionSpecParser::toJson);
    list(json, "statistics", wanted.statistics(), StatisticsFileParser::toJson);
    list(
        json,
        "partition-statistics",
        wanted.partitionStatistics(),
        PartitionStatisticsFileParser::toJson);
    ObjectNode refs = json.putObject("refs");
    wanted
        .refs()
        .forEach((name, ref) -> refs.set(name, MetadataJson.parse(SnapshotRefParser.toJson(ref))));
    ArrayNode snapshots = json.putArray("snapshots");
    wanted.retained().forEach(each -> snapshots.add(MetadataJson.of(each, target.io())));
    wanted
        .shared()
        .forEach(each -> snapshots.add(MetadataJson.mirrored(each, sourceStore, wanted.paths())));
    ArrayNode entries = json.putArray("snapshot-log");
    log.forEach(
        entry ->
            entries
                .addObject()
                .put("timestamp-ms", entry.timestampMillis())
                .put("snapshot-id", entry.snapshotId()));
    addEarlierVersions(json.putArray("metadata-log"), base, properties);
    return json;
  }

  private static void addEarlierVersions(
      ArrayNode log, TableMetadata base, Map<String, String> properties) {
    if (base.metadataFileLocation() == null) {
      return;
    }
    int most =
        PropertyUtil.propertyAsInt(
            properties,
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT);
    base.previousFiles().stream()
        .skip(Math.max(0, base.previousFiles().size() + 1 - most))
        .forEach(
            entry ->
                log.addObject()
                    .put("timestamp-ms", entry.timestampMillis())
                    .put("metadata-file", entry.file()));
    log.addObject()
        .put("timestamp-ms", base.lastUpdatedMillis())
        .put("metadata-file", base.metadataFileLocation());
  }

  private static <T> void list(
      ObjectNode json, String name, List<T> items, Function<T, String> text) {
    ArrayNode array = json.putArray(name);
    items.forEach(item -> array.add(MetadataJson.parse(text.apply(item))));
  }
}
