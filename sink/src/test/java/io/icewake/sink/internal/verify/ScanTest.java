package io.icewake.sink.internal.verify;

import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.testing.Life;
import io.icewake.testing.PublicTables;
import io.icewake.testing.RandomHistory;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import io.icewake.testing.Values;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the generic readers that verify uses against Iceberg's Flink reader. */
class ScanTest {
  /** Room for about two equality keys at a time. */
  private static final ScanLimits TINY = new ScanLimits(2, new MemoryBudget(5_000));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void appliesDeletesThatDoNotFitInMemory(long seed) throws Exception {
    RandomHistory history =
        RandomHistory.seeded(seed).formatVersion(2).life(Life.values()).create(folder).steps(12);
    Table table = history.table().table();

    assertThat(texts(Scan.of(table), TINY))
        .as("%s", history)
        .containsExactlyInAnyOrderElementsOf(texts(table.schema(), history.table().rows()));
  }

  @Test
  void appliesDeletesOnNestedAndDroppedColumnsAndFiltersOnOthers() throws Exception {
    Type text = Types.StringType.get();
    Schema schema =
        new Schema(
            required(1, "id", Types.IntegerType.get()),
            optional(2, "note", text),
            optional(
                3, "place", StructType.of(optional(4, "city", text), optional(5, "zip", text))));
    TestTable source = TestTable.at(folder).schema(schema).create();
    source.appendAll(
        IntStream.range(0, 7).mapToObj(i -> row(i, "n" + i, row("c" + i, "z" + i))).toList());
    source.equalityDelete(List.of("place.city"), row("c0"), row("c1"), row("c2"));
    source.equalityDelete(List.of("note"), row("n3"));
    source.table().updateSchema().deleteColumn("note").commit();
    Scan scan =
        new Scan(
            source.table(),
            source.head(),
            schema.select("id"),
            new TypedFilter(Expressions.notEqual("place.zip", "z4"), schema));

    assertThat(texts(scan, TINY)).containsExactlyInAnyOrder("{id: 5}", "{id: 6}");
  }

  @PublicTables.Each
  void readsWhatOtherEnginesWrote(String name) throws Exception {
    Table table = PublicTables.load(name);

    // Flink holds a time of day in milliseconds.
    assertThat(texts(Scan.of(table), ScanLimits.of(2)))
        .map(text -> text.replaceAll("(: \\d\\d:\\d\\d:\\d\\d\\.\\d{3})\\d{3}", "$1"))
        .isEqualTo(texts(table.schema(), StockReader.rows(table)));
  }

  @Test
  void seesTheMicrosecondsOfATime() throws Exception {
    TestTable source =
        TestTable.at(folder).schema(new Schema(required(1, "at", Types.TimeType.get()))).create();
    source.append(row(LocalTime.parse("12:34:56.123456")));

    assertThat(texts(Scan.of(source.table()), TINY)).containsExactly("{at: 12:34:56.123456}");
  }

  private static List<String> texts(Scan scan, ScanLimits limits) throws Exception {
    Queue<String> texts = new ConcurrentLinkedQueue<>();
    scan.forEach(limits, () -> row -> texts.add(RowText.of(scan.schema().asStruct(), row)));
    return texts.stream().sorted().toList();
  }

  private static List<String> texts(Schema schema, Rows rows) {
    return rows.stream()
        .map(row -> RowText.of(schema.asStruct(), Values.toRecord(schema, row)))
        .sorted()
        .toList();
  }
}
