package io.icewake.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SnapshotUtil;

/** Holds a mirror against its source, by Iceberg's own metadata and reader. */
public final class Mirrors {
  private Mirrors() {}

  /** Everything: snapshots, refs, layout, log, and the rows and row ids of each snapshot. */
  public static void assertExact(Table source, Table mirror) {
    assertHolds(source, mirror);
    assertThat(facts(mirror)).isEqualTo(facts(source));
    assertThat(metadata(mirror).nextRowId()).isEqualTo(metadata(source).nextRowId());
    assertThat(mirror.history()).isEqualTo(source.history());
    assertThat(mirror.schemas().keySet()).isEqualTo(source.schemas().keySet());
    assertThat(mirror.specs().keySet()).isEqualTo(source.specs().keySet());
    assertThat(contents(mirror)).isEqualTo(contents(source));
  }

  /** The metadata that every catalog stores, where the mirror may keep more snapshots. */
  public static void assertHolds(Table source, Table mirror) {
    source.refresh();
    mirror.refresh();
    assertThat(facts(mirror)).containsAllEntriesOf(facts(source));
    assertThat(refs(mirror)).isEqualTo(refs(source));
    assertThat(layout(mirror)).isEqualTo(layout(source));
    source
        .schemas()
        .forEach(
            (id, schema) ->
                assertThat(mirror.schemas().get(id).asStruct()).isEqualTo(schema.asStruct()));
    source
        .specs()
        .forEach(
            (id, spec) -> assertThat(mirror.specs().get(id).fields()).isEqualTo(spec.fields()));
    assertThat(mirror.sortOrders()).containsAllEntriesOf(source.sortOrders());
    assertThat(
            mirror.statisticsFiles().stream()
                .filter(file -> source.snapshot(file.snapshotId()) != null))
        .extracting(StatisticsFile::blobMetadata)
        .containsExactlyInAnyOrderElementsOf(
            source.statisticsFiles().stream().map(StatisticsFile::blobMetadata).toList());
    assertThat(metadata(mirror).lastSequenceNumber())
        .isGreaterThanOrEqualTo(metadata(source).lastSequenceNumber());
    assertThat(metadata(mirror).lastColumnId())
        .isGreaterThanOrEqualTo(metadata(source).lastColumnId());
    assertThat(metadata(mirror).nextRowId()).isGreaterThanOrEqualTo(metadata(source).nextRowId());
    assertThat(metadata(mirror).uuid()).isNotEqualTo(metadata(source).uuid());
  }

  /** The rows of each snapshot, by its id. */
  public static Map<Long, Rows> contents(Table table) {
    Map<Long, Rows> contents = new TreeMap<>();
    table
        .snapshots()
        .forEach(snapshot -> contents.put(snapshot.snapshotId(), rows(table, snapshot)));
    return contents;
  }

  /** In the snapshot's own schema, and in v3 with each row's id and last sequence number. */
  public static Rows rows(Table table, Snapshot snapshot) {
    Schema schema = SnapshotUtil.schemaFor(table, snapshot.snapshotId());
    return StockReader.rows(
        table,
        snapshot,
        snapshot.firstRowId() == null ? schema : MetadataColumns.schemaWithRowLineage(schema));
  }

  /** Every file that its snapshots name. */
  public static Set<String> files(Table table) {
    Set<String> files = new TreeSet<>(ReachableFileUtil.statisticsFilesLocations(table));
    Set<ManifestFile> manifests = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      Optional.ofNullable(snapshot.manifestListLocation()).ifPresent(files::add);
      manifests.addAll(snapshot.allManifests(table.io()));
    }
    for (ManifestFile manifest : manifests) {
      files.add(manifest.path());
      try (CloseableIterable<? extends ContentFile<?>> live =
          manifest.content() == ManifestContent.DATA
              ? ManifestFiles.read(manifest, table.io(), table.specs()).select(List.of("file_path"))
              : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        live.forEach(file -> files.add(file.location()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return files;
  }

  /** The files in a local table's folder, other than its versions and Icewake's notes. */
  public static Set<String> filesOnDisk(Table table) {
    try (Stream<Path> files = Files.walk(Path.of(table.location()))) {
      return files
          .filter(Files::isRegularFile)
          .map(Path::toString)
          .filter(
              file ->
                  !file.matches(".*(metadata\\.json|version-hint\\.text|\\.lock|\\.crc|-swept)"))
          .collect(Collectors.toCollection(TreeSet::new));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static TableMetadata metadata(Table table) {
    return ((HasTableOperations) table).operations().current();
  }

  /** All that each snapshot says, but where its manifests are. */
  public static Map<Long, List<Object>> facts(Table table) {
    Map<Long, List<Object>> facts = new TreeMap<>();
    for (Snapshot each : table.snapshots()) {
      facts.put(
          each.snapshotId(),
          Arrays.asList(
              each.parentId(),
              each.sequenceNumber(),
              each.timestampMillis(),
              each.operation(),
              each.summary(),
              each.schemaId(),
              each.firstRowId(),
              each.addedRows()));
    }
    return facts;
  }

  /** Without the pins, which never expire. */
  private static Map<String, SnapshotRef> refs(Table table) {
    Map<String, SnapshotRef> refs = new TreeMap<>(table.refs());
    refs.values().removeIf(ref -> Objects.equals(ref.maxRefAgeMs(), Long.MAX_VALUE));
    refs.remove("icewake-promoted");
    return refs;
  }

  private static List<Object> layout(Table table) {
    TableMetadata metadata = metadata(table);
    return List.of(
        metadata.formatVersion(),
        metadata.currentSchemaId(),
        metadata.defaultSpecId(),
        metadata.defaultSortOrderId());
  }
}
