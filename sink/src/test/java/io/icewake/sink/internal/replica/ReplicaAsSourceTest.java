package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icewake.testing.AvroFile;
import io.icewake.testing.ForeignTable;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What others find when they read a replica, or go on to alter it. */
class ReplicaAsSourceTest {
  @TempDir Path folder;

  @EachWay
  void aReaderOfAppendsSeesEveryAppendedRowOnce(Way way) throws IOException {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"));
    pair.source.append(row(2, "eu", "b"));
    pair.sync();
    long loaded = pair.target().head().snapshotId();

    pair.source.compact();
    pair.source.append(row(3, "eu", "c"));
    pair.source.append(row(4, "eu", "d"));
    pair.source.compact();
    pair.source.rewriteManifests();
    pair.source.append(row(5, "eu", "e"));
    pair.sync();

    Table replica = pair.target().table();
    try (CloseableIterable<Record> rows =
        IcebergGenerics.read(replica).appendsAfter(loaded).build()) {
      assertThat(rows).map(row -> row.get(0)).containsExactlyInAnyOrder(3, 4, 5);
    }
    assertThat(replica.snapshots()).map(Snapshot::operation).isSubsetOf("append", "replace");
  }

  @Test
  void rowIdsAreUniqueThoughACopyStoresTheSources() throws IOException {
    Pair pair = Pair.in(folder, Way.KEEP, table -> table.formatVersion(3));
    pair.source.append(row(1, "eu", "a"));
    pair.source.append(row(2, "eu", "b"));
    rewriteWithRowId(pair.source, pair.source.dataFiles().get(1), 2, 1);
    pair.sync();
    assertThat(rowIds(pair.target())).hasSize(2).doesNotHaveDuplicates();

    DataFile appended = pair.source.write(List.of(row(3, "eu", "c"))).get(0);
    pair.source.commit(pair.source.table().newAppend().appendFile(appended));
    long id = pair.source.head().firstRowId();
    pair.source.append(row(4, "eu", "d"));
    pair.sync();
    rewriteWithRowId(pair.source, appended, 3, id);
    pair.sync();

    assertThat(rowIds(pair.target())).hasSize(4).doesNotHaveDuplicates();
  }

  @Test
  void aReplicaWhoseRowIdsStartAtZeroIsNumberedAgain() throws IOException {
    Pair pair = Pair.in(folder, Way.KEEP, table -> table.formatVersion(3));
    pair.source.append(row(1, "eu", "a"));
    pair.source.append(row(2, "eu", "b"));
    rewriteWithRowId(pair.source, pair.source.dataFiles().get(0), 1, 0);
    pair.sync();
    numberFromZero(pair.target());
    assertThat(Set.copyOf(rowIds(pair.target()))).as("ids before").containsExactly(0L);

    pair.restart(Way.KEEP.options()).sync();

    assertThat(rowIds(pair.target())).hasSize(2).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"db_pass", "db.password", "s3.secret-access-key", "apiKey", "auth-token"})
  void aSecretIsNotCarried(String name) {
    Pair pair =
        Pair.in(folder, Way.KEEP, table -> table.property(name, "x").property("owner", "sales"));
    pair.source.append(row(1, "eu", "a"));
    pair.sync();

    assertThat(pair.target().table().properties())
        .containsEntry("owner", "sales")
        .doesNotContainKey(name);
  }

  @Test
  void aColumnsPropertyIsCarriedOnlyWithTheColumn() {
    String metrics = TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX;
    Pair pair =
        Pair.in(
                folder,
                Way.ROWS,
                table ->
                    table.property(metrics + "region", "none").property(metrics + "data", "full"))
            .restart(Way.ROWS.options().with(COLUMNS, List.of("id", "data")));
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();

    pair.target().table().updateProperties().set("owner", "sales").commit();

    assertThat(pair.target().table().properties())
        .containsEntry(metrics + "data", "full")
        .doesNotContainKey(metrics + "region");
  }

  /** As Spark compacts a v3 table: the new file stores the id that its one row had. */
  private static void rewriteWithRowId(TestTable source, DataFile file, int key, long rowId)
      throws IOException {
    Table table = source.table();
    Schema schema = MetadataColumns.schemaWithRowLineage(table.schema());
    DataWriter<Record> writer =
        Parquet.writeData(
                table
                    .io()
                    .newOutputFile(table.locationProvider().newDataLocation(key + ".parquet")))
            .schema(schema)
            .withSpec(table.spec())
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      writer.write(GenericRecord.create(schema).copy("id", key, "_row_id", rowId));
    }
    source.commit(table.newRewrite().deleteFile(file).addFile(writer.toDataFile()));
  }

  /** As release 0.1.0 left a replica. */
  private static void numberFromZero(TestTable replica) {
    for (ManifestFile manifest : replica.head().dataManifests(replica.table().io())) {
      Path path = ForeignTable.path(manifest.path());
      AvroFile file = AvroFile.read(path);
      file.records()
          .forEach(
              entry ->
                  ((org.apache.avro.generic.GenericRecord) entry.get("data_file"))
                      .put("first_row_id", 0L));
      file.write(path);
    }
    ForeignTable.editMetadata(
        replica.table(),
        metadata -> {
          metadata.put("next-row-id", 2);
          metadata
              .path("snapshots")
              .forEach(
                  snapshot -> ((ObjectNode) snapshot).put("first-row-id", 0).put("added-rows", 2));
        });
  }

  private static List<Long> rowIds(TestTable table) throws IOException {
    try (CloseableIterable<Record> rows =
        IcebergGenerics.read(table.table()).project(new Schema(MetadataColumns.ROW_ID)).build()) {
      List<Long> ids = new ArrayList<>();
      rows.forEach(row -> ids.add(row.get(0, Long.class)));
      return ids;
    }
  }
}
