package io.icewake.source.internal.read;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.TwinTask;
import io.icewake.source.internal.plan.KeyScope;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlanner;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of many row groups, stripes or blocks. */
class RowGroupTest {
  // Iceberg reads a Parquet file of up to 1 MB whole, whatever is wanted of it.
  private static final int ROWS = 12_000;

  @TempDir Path folder;

  private TestTable largeTable(FileFormat format) {
    TestTable table =
        TestTable.at(folder)
            .formatVersion(3)
            .fileFormat(format)
            .property(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "65536")
            .property(TableProperties.PARQUET_DICT_SIZE_BYTES, "1024")
            .property("orc.rows.between.memory.checks", "1000")
            .create();
    table.appendAll(IntStream.range(0, ROWS).mapToObj(RowGroupTest::rowOf).toList());
    if (format != FileFormat.AVRO) {
      assertThat(table.dataFiles().get(0).splitOffsets()).hasSizeGreaterThan(2);
    }
    return table;
  }

  private static List<Object> rowOf(int id) {
    return row(id, id % 1000 == 0 ? null : "r" + id / 1000, id + "-".repeat(100));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
  void rangesOfAnyLengthShareOutTheChanges(FileFormat format) {
    TestTable table = largeTable(format);
    Snapshot before = table.positionDelete(row -> (Integer) row.get(0) % 997 == 0);
    table.deleteKeys(0, 1, 5_000, 7_001, ROWS - 1);
    Snapshot after = table.positionDelete(row -> List.of(2, 9_000).contains(row.get(0)));
    Table source = table.table();
    Rows rows = table.rows();
    Changes changes = Changes.between(table.rows(before), rows);

    for (int ranges : new int[] {1, 5}) {
      Expression all = Expressions.alwaysTrue();
      assertThat(Changes.read(source, before, after, source.schema(), all, ranges))
          .isEqualTo(changes);
      assertThat(Changes.read(source, after, before, source.schema(), all, ranges))
          .isEqualTo(new Changes(changes.deletes(), Rows.of()));
      assertThat(Changes.read(source, null, after, source.schema(), all, ranges).inserts())
          .isEqualTo(rows);
    }
  }

  @Test
  void anAvroRangeMayStartInsideTheHeadersSyncMarker() throws IOException {
    TestTable table = largeTable(FileFormat.AVRO);
    Snapshot before = table.head();
    Snapshot after = table.positionDelete(row -> List.of(3, 6_000).contains(row.get(0)));
    DataChangeTask task = Changes.plan(table.table(), before, after).get(0);
    String content = Files.readString(Path.of(task.location()), StandardCharsets.ISO_8859_1);
    int marker = content.indexOf(content.substring(content.length() - 16));
    ChangeReader reader = Changes.reader(table);

    for (int cut : new int[] {marker, marker + 1, marker + 16, marker + 17}) {
      List<List<Object>> rows = Changes.list(TestTable.SCHEMA, reader.deletes(task.range(0, cut)));
      rows.addAll(
          Changes.list(TestTable.SCHEMA, reader.deletes(task.range(cut, task.length() - cut))));
      assertThat(rows).containsExactly(rowOf(3), rowOf(6_000));
    }
  }

  @Test
  void aSearchForTwinsSkipsRowGroupsOfOtherKeys() throws IOException {
    TestTable table = largeTable(FileFormat.PARQUET);
    Window window = new Window(table.head(), table.positionDelete(row -> row.get(0).equals(10)));
    PlanOptions options =
        PlanOptions.keyed(
            TestTable.SCHEMA, Expressions.alwaysTrue(), new KeyScope(Set.of(1), Map.of()));
    TwinTask task =
        (TwinTask) new WindowPlanner().plan(table.table(), window, options).tasks().get(1);
    DataFile file = table.dataFiles().get(0);
    // The last row group's keys, which only a search that does not skip would decode.
    try (RandomAccessFile content = new RandomAccessFile(file.location(), "rw")) {
      content.seek(file.splitOffsets().get(file.splitOffsets().size() - 1));
      content.write(new byte[100]);
    }

    assertThat(Changes.reader(table).twins(task)).allMatch(twins -> twins.positions.isEmpty());
  }

  @Test
  void rowGroupsWithoutChangesAreNotRead() {
    TestTable table = largeTable(FileFormat.PARQUET);
    Snapshot first = table.head();
    Snapshot second = table.positionDelete(row -> List.of(10, ROWS - 10).contains(row.get(0)));
    Snapshot third = table.deleteKeys(6_000);

    for (Window window : List.of(new Window(first, second), new Window(second, third))) {
      DataChangeTask task = Changes.plan(table.table(), window.from(), window.to()).get(0);
      CountingFileIO io = new CountingFileIO(table.table().io());
      ChangeReader reader = new ChangeReader(io, Changes.wholeRows(table.table()));

      assertThat(reader.inserts(task)).isEmpty();
      assertThat(io.bytesRead(task.file())).isZero();
      assertThat(Rows.copyOf(Changes.list(TestTable.SCHEMA, reader.deletes(task))))
          .isEqualTo(table.rows(window.from()).minus(table.rows(window.to())));
      assertThat(io.bytesRead(task.file())).isLessThan(task.length() / 2);
      assertThat(io.openStreams()).isZero();
    }
  }

  @Test
  void filtersSkipRowGroupsWithoutLosingARow() {
    TestTable table = largeTable(FileFormat.PARQUET);
    Table source = table.table();
    table.positionDelete(row -> row.get(0).equals(11_500));
    source
        .updateSchema()
        .updateColumn("id", Types.LongType.get())
        .addColumn("tier", Types.StringType.get(), Literal.of("gold"))
        .addColumn("late", Types.IntegerType.get())
        .commit();
    Schema ids = source.schema().select("id");

    for (Expression filter :
        List.of(
            Expressions.greaterThan("id", 11_000),
            Expressions.in("id", 5L, 8_000L, 1L << 40),
            Expressions.lessThan("region", "r1"),
            Expressions.not(Expressions.greaterThan("region", "r0")),
            Expressions.equal("tier", "gold"),
            Expressions.lessThan("late", 0),
            Expressions.or(Expressions.isNull("region"), Expressions.startsWith("region", "r7")))) {
      assertThat(Changes.read(source, null, table.head(), ids, filter, 2).inserts())
          .as("%s", filter)
          .isNotEmpty()
          .isEqualTo(StockReader.rows(source, table.head(), ids, filter));
    }

    DataChangeTask task = DataChangeTask.added(table.dataFiles().get(0), List.of());
    CountingFileIO io = new CountingFileIO(source.io());
    ReadSpec one =
        ReadSpec.of(source, source.schema(), source.schema(), Expressions.equal("id", 7));
    assertThat(Changes.list(source.schema(), new ChangeReader(io, one).inserts(task))).hasSize(1);
    assertThat(io.bytesRead(task.file())).isLessThan(task.length() / 2);
  }
}
