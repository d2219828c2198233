package io.icewake.sink.internal.rows;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rewritten row keeps its {@code _row_id} and {@code _last_updated_sequence_number}. */
class RowLineageTest {
  private static final long TINY_LEASE = 16 << 10;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"PARQUET,false", "PARQUET,true", "ORC,false", "ORC,true", "AVRO,false", "AVRO,true"})
  void inheritedAndStoredLineageSurvivesRewritesOfRanges(FileFormat format, boolean generic)
      throws IOException {
    TestTable table = table(format, 3);
    if (generic) {
      table.table().updateSchema().addColumn("at", Types.TimeType.get()).commit();
    }
    append(table, 0, 10);
    append(table, 10, 3000);
    table.positionDelete(row -> (Integer) row.get(0) % 7 == 0);
    table.equalityDelete(List.of("id"), row(2000));
    table.table().updateSpec().addField(Expressions.bucket("id", 4)).commit();
    Rows before = lineage(table);
    assertThat(before).allMatch(row -> row.get(row.size() - 2).equals((long) (int) row.get(0)));
    assertThat(table.dataFiles())
        .anyMatch(file -> format == FileFormat.AVRO || file.splitOffsets().size() > 1);

    compact(table);
    assertThat(lineage(table)).isEqualTo(before);

    append(table, 3000, 3010);
    table.positionDelete(row -> (Integer) row.get(0) % 11 == 0);
    before = lineage(table);
    compact(table);
    assertThat(lineage(table)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
  void rowsFromBeforeAnUpgradeGetTheirIdsFromTheNewFile(FileFormat format) throws IOException {
    TestTable table = table(format, 2);
    append(table, 0, 3);
    table.upgradeTo(3);

    compact(table);
    Rows inherited = lineage(table);
    compact(table);

    assertThat(inherited.stream().map(row -> row.get(3))).containsExactly(0L, 1L, 2L);
    assertThat(lineage(table)).isEqualTo(inherited);
  }

  @Test
  void anAvroRangeThatStartsAtTheEndOfTheHeaderHasTheRightIds() throws IOException {
    TestTable table = table(FileFormat.AVRO, 3);
    append(table, 0, 3000);
    DataChangeTask task = Rewrite.tasks(table).get(0);
    String bytes =
        Files.readString(
            Path.of(task.location().replaceFirst("^file:", "")), StandardCharsets.ISO_8859_1);
    long start = bytes.indexOf(bytes.substring(bytes.length() - 16)) + 1L;
    Rows before = lineage(table);

    replace(table, List.of(task.range(0, start), task.range(start, task.length() - start)));

    assertThat(lineage(table)).isEqualTo(before);
  }

  @Test
  void storedIdsAreNotDroppedWhenAnEntryLacksItsFirstRowId() throws IOException {
    TestTable table = table(FileFormat.AVRO, 3);
    append(table, 0, 3);
    Rewrite uncommitted = new Rewrite(table, TINY_LEASE);
    uncommitted.write(table, withLineage(table), Rewrite.tasks(table));

    assertThatThrownBy(
            () -> replace(table, List.of(DataChangeTask.added(uncommitted.data.get(0), List.of()))))
        .hasMessageContaining("_row_id is stored, but the file has no first row id");
  }

  private TestTable table(FileFormat format, int version) {
    return TestTable.at(folder)
        .formatVersion(version)
        .fileFormat(format)
        .property(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "20000")
        .property(TableProperties.ORC_STRIPE_SIZE_BYTES, "20000")
        .property("orc.rows.between.memory.checks", "500")
        .create();
  }

  private static void append(TestTable table, int from, int to) {
    int columns = table.table().schema().columns().size();
    table.appendAll(
        IntStream.range(from, to)
            .mapToObj(id -> row(id, "eu", new UUID(id, id).toString(), null).subList(0, columns))
            .toList());
  }

  private static void compact(TestTable table) throws IOException {
    List<DataChangeTask> thirds = new ArrayList<>();
    for (DataChangeTask task : Rewrite.tasks(table)) {
      for (int i = 0; i < 3; i++) {
        long start = task.length() * i / 3;
        thirds.add(task.range(start, task.length() * (i + 1) / 3 - start));
      }
    }
    replace(table, thirds);
  }

  private static void replace(TestTable table, List<DataChangeTask> tasks) throws IOException {
    Rewrite rewrite = new Rewrite(table, TINY_LEASE);
    rewrite.write(table, withLineage(table), tasks);
    RewriteFiles commit =
        table.table().newRewrite().validateFromSnapshot(table.head().snapshotId());
    table.dataFiles().forEach(commit::deleteFile);
    rewrite.data.forEach(commit::addFile);
    commit.commit();
  }

  private static Schema withLineage(TestTable table) {
    return MetadataColumns.schemaWithRowLineage(table.table().schema());
  }

  private static Rows lineage(TestTable table) {
    return StockReader.rows(table.table(), table.head(), withLineage(table));
  }
}
