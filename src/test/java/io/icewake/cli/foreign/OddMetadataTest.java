package io.icewake.cli.foreign;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icewake.cli.foreign.Readers.Way;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.AvroFile;
import io.icewake.testing.ForeignTable;
import io.icewake.testing.ImportedFile;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that are odd in one place: a name, a property, a reference, a delete file. */
class OddMetadataTest {
  private static final Rows TWO = Rows.of(row(1, "eu", "a"), row(2, "us", "b"));

  @TempDir Path folder;
  private TestTable table;
  private Readers readers;

  @Test
  void aFileMayHaveAColonInItsName() throws Exception {
    create(shape -> shape);
    Path written = ForeignTable.path(table.write(TWO.stream().toList()).get(0).location());
    ImportedFile.append(
        table,
        ImportedFile.entry(
            table, Files.move(written, written.resolveSibling("at-10:30:00.parquet")), 2));

    for (String mode : List.of("files", "rows")) {
      exits(
          0,
          "replicate",
          table.location(),
          folder.resolve(mode),
          "--once",
          "--mode",
          mode,
          "--retry-for=1s");
      assertThat(TestTable.load(folder.resolve(mode)).rows()).isEqualTo(TWO);
      exits(0, "verify", table.location(), folder.resolve(mode));
    }
    assertThat(exits(0, "changes", table.location(), "--format=jsonl").out()).hasLineCount(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"partition-specs", "sort-orders"})
  void aTransformMayBeUnknown(String where) throws Exception {
    create(shape -> shape.partitionBy(spec -> spec.truncate("region", 1)));
    table.table().replaceSortOrder().asc(Expressions.truncate("data", 2)).commit();
    table.appendAll(TWO.stream().toList());
    ForeignTable.editMetadata(
        table.table(),
        metadata ->
            metadata
                .get(where)
                .findParents("transform")
                .forEach(field -> ((ObjectNode) field).put("transform", "soundex")));

    assertReads(TWO);
  }

  @Test
  void aPartitionValueMayBeTooLongForAFolder() throws Exception {
    create(
        shape ->
            shape
                .partitionBy(spec -> spec.identity("region"))
                .property(TableProperties.OBJECT_STORE_ENABLED, "true")
                .property(TableProperties.WRITE_OBJECT_STORE_PARTITIONED_PATHS, "false"));
    table.append(row(1, "€".repeat(40), "a"));

    assertReads(table.rows());
    Options own = Way.ROWS.options().with(PARTITION_BY, "data");
    TestTable plain = TestTable.at(folder.resolve("plain")).create();
    plain.append(row(1, "eu", "€".repeat(40)));
    assertThat(new Readers(plain.location(), folder.resolve("own")).replicate(Way.ROWS, own).rows())
        .isEqualTo(plain.rows());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "write.parquet.compression-codec=brotli",
        "write.delete.parquet.compression-codec=lzo",
        "write.avro.compression-codec=deflate9",
        "write.format.default=lance",
        "write.parquet.page-size-bytes=0",
        "write.parquet.page-row-limit=0",
        "write.target-file-size-bytes=512 MB",
        "write.location-provider.impl=com.example.Absent"
      })
  void aPropertyNeedNotSuitTheReplica(String property) throws Exception {
    create(shape -> shape);
    table.append(row(1, "eu", "a"), row(2, "us", "old"), row(3, "eu", "c"));
    table.positionDelete(row -> row.get(0).equals(3));
    table.upsert(row(2, "us", "b"));
    String[] pair = property.split("=", -1);
    ForeignTable.editMetadata(
        table.table(), metadata -> metadata.withObject("/properties").put(pair[0], pair[1]));

    assertReads(TWO);
  }

  @Test
  void aFileThatWasListedTwiceCountsOnceAmongTheRemoved() throws Exception {
    create(shape -> shape.noKey().property(TableProperties.MANIFEST_MIN_MERGE_COUNT, "2"));
    table.append(row(1, "eu", "a"));
    DataFile twice = table.write(List.of(row(2, "eu", "b"))).get(0);
    table.commit(table.table().newAppend().appendFile(twice));
    table.commit(table.table().newAppend().appendFile(twice));
    assertThat(table.removeFiles(twice).summary())
        .containsKey(SnapshotSummary.DELETED_DUPLICATE_FILES);

    readers.assertReplicates(Way.KEEP, Rows.of(row(1, "eu", "a")));
    assertThat(readers.replayChangelog(TestTable.SCHEMA)).isEqualTo(table.rows());
  }

  @Test
  void idsMayStartAtZeroAndPassTheLastColumnId() throws Exception {
    Types.StructType nested = Types.StructType.of(optional(3, "n", Types.IntegerType.get()));
    create(
        shape ->
            shape
                .schema(
                    new Schema(
                        required(1, "id", Types.IntegerType.get()), optional(2, "v", nested)))
                .noKey());
    // As Paimon numbers them.
    ForeignTable.editMetadata(
        table.table(),
        metadata -> {
          metadata
              .put("last-column-id", 1)
              .get("schemas")
              .findParents("id")
              .forEach(field -> ((ObjectNode) field).put("id", field.get("id").asInt() - 1));
        });
    table = TestTable.load(folder.resolve("source"));
    table.append(row(1, row(7)));

    assertThat(readers.replicate(Way.ROWS, Way.ROWS.options().with(KEY, List.of("id"))).rows())
        .isEqualTo(Rows.of(row(1, row(7))));
    readers.assertVerifies(Way.ROWS, table.rows());
  }

  @Test
  void aTagOnAMissingSnapshotIsRefused() throws Exception {
    create(shape -> shape);
    table.appendAll(TWO.stream().toList());
    ForeignTable.editMetadata(
        table.table(),
        metadata -> metadata.withObject("/refs/lost").put("snapshot-id", 42).put("type", "tag"));

    readers.assertRefused("snapshotId=42", "Correct that");
  }

  @Test
  void deletesThatAreListedAsDataAreRefused() throws Exception {
    create(shape -> shape);
    table.appendAll(TWO.stream().toList());
    Path list = ForeignTable.path(table.deleteKeys(1).manifestListLocation());
    AvroFile manifests = AvroFile.read(list);
    manifests.records().forEach(manifest -> manifest.put("content", ManifestContent.DATA.id()));
    manifests.write(list);

    readers.assertRefused("manifest", "is a delete file", "Roll the table back");
    assertThatThrownBy(() -> readers.replicate(Way.KEEP))
        .hasStackTraceContaining("is a delete file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "required binary file_path (STRING) = 2147483646; required int64 pos = 2147483645;",
        "required binary file_path (STRING); required int64 pos;"
      })
  void positionDeletesWithoutTheirFieldIdsAreRefused(String columns) throws Exception {
    create(shape -> shape);
    table.appendAll(TWO.stream().toList());
    String data = table.dataFiles().get(0).location();
    DataFile file =
        ImportedFile.write(
                table, columns, List.of(row -> row.append("file_path", data).append("pos", 0L)))
            .build();
    table.commit(
        table
            .table()
            .newRowDelta()
            .addDeletes(
                FileMetadata.deleteFileBuilder(table.table().spec())
                    .ofPositionDeletes()
                    .withPath(file.location())
                    .withFileSizeInBytes(file.fileSizeInBytes())
                    .withRecordCount(1)
                    .build()));

    readers.assertRefused(file.location(), "file_path", "Rewrite the file");
    assertThatThrownBy(() -> readers.replicate(Way.KEEP)).hasStackTraceContaining("file_path");
  }

  @Test
  void aReplaceThatPaimonSignsIsRead() throws Exception {
    create(shape -> shape);
    table.append(row(1, "eu", "old"), row(3, "eu", "c"));
    readers.replicate(Way.ROWS);
    table.commit(
        table
            .table()
            .newRewrite()
            .deleteFile(table.dataFiles().get(0))
            .addFile(table.write(TWO.stream().toList()).get(0))
            .set("paimon-commit-identity", "2"));

    assertReads(TWO);
  }

  @ParameterizedTest(name = "marker with a fingerprint: {0}")
  @ValueSource(booleans = {true, false})
  void aSnapshotIdMayBeUsedTwice(boolean fingerprint) throws Exception {
    create(shape -> shape);
    Snapshot first = countingSnapshots().append(row(1, "eu", "a"));
    countingSnapshots().append(row(3, "eu", "rolled back"));
    for (Way way : Way.values()) {
      TestTable replica = readers.replicate(way);
      if (!fingerprint) {
        ForeignTable.editMetadata(
            replica.table(),
            metadata ->
                ((ObjectNode) metadata.findValue("summary"))
                    .remove("icewake.source.snapshot-fingerprint"));
      }
    }
    table.rollbackTo(first);
    table.expireAllButHead();

    assertThat(countingSnapshots().append(row(2, "us", "b")).snapshotId()).isEqualTo(2);

    exits(fingerprint ? 2 : 1, "verify", table.location(), readers.target(Way.KEEP));
    assertReads(TWO);
  }

  @Test
  void aTimeThatOrcCannotHoldIsRefused() {
    create(
        shape ->
            shape
                .schema(
                    new Schema(
                        required(1, "id", Types.IntegerType.get()),
                        optional(2, "at", Types.TimestampType.withoutZone())))
                .key("id"));
    table.append(row(1, LocalDateTime.parse("1969-12-31T23:59:59.25")));

    assertThatThrownBy(
            () -> readers.replicate(Way.ROWS, Way.ROWS.options().with(FILE_FORMAT, FileFormat.ORC)))
        .hasStackTraceContaining("column at as ORC");
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void extremeValuesSurviveEachFormat(FileFormat format) throws Exception {
    List<String> types =
        List.of("int", "timestamp", "timestamptz", "date", "decimal(38,10)", "double", "string");
    create(
        shape ->
            shape
                .schema(
                    new Schema(
                        IntStream.range(0, types.size())
                            .mapToObj(
                                i ->
                                    NestedField.builder()
                                        .withId(i + 1)
                                        .withName("c" + i)
                                        .isOptional(i > 0)
                                        .ofType(Types.fromPrimitiveString(types.get(i)))
                                        .build())
                            .toList()))
                .key("c0"));
    int id = 0;
    List<List<Object>> rows = new ArrayList<>();
    for (String text :
        List.of(
            "0001-01-01T00:00:00.000001",
            "1582-10-10T12:00",
            "1969-12-31T23:59:58.999999",
            "1969-12-31T23:59:59.000001",
            "9999-12-31T23:59:59.999999")) {
      LocalDateTime time = LocalDateTime.parse(text);
      rows.add(
          row(
              id++,
              time,
              time.atOffset(ZoneOffset.UTC),
              time.toLocalDate(),
              new BigDecimal("-" + "9".repeat(28) + "." + "9".repeat(10)),
              id % 2 == 0 ? -0.0 : Double.NaN,
              "\0😀"));
    }
    table.appendAll(rows);

    assertThat(readers.replicate(Way.ROWS, Way.ROWS.options().with(FILE_FORMAT, format)).rows())
        .isEqualTo(Rows.copyOf(rows));
    readers.assertVerifies(Way.ROWS, table.rows());
  }

  private void create(UnaryOperator<TestTable.Builder> shape) {
    table = shape.apply(TestTable.at(folder.resolve("source"))).create();
    readers = new Readers(table.location(), folder);
  }

  /** The table for a writer that numbers its snapshots from 1. */
  private TestTable countingSnapshots() {
    table.table().refresh();
    TableOperations real = ((HasTableOperations) table.table()).operations();
    TableOperations counting = mock(TableOperations.class, delegatesTo(real));
    doReturn(real.current().snapshots().size() + 1L).when(counting).newSnapshotId();
    return TestTable.of(new BaseTable(counting, table.location()));
  }

  private void assertReads(Rows rows) throws Exception {
    for (Way way : Way.values()) {
      readers.assertReplicates(way, rows);
    }
    assertThat(readers.replayChangelog(table.table().schema())).isEqualTo(rows);
  }
}
