package io.icewake.source.internal.read;

import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.Feature;
import io.icewake.testing.PublicTables;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import io.icewake.testing.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.InstantiationUtil;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that are not in a file as the reader delivers them. */
class ColumnValuesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
  void defaultsFillRowsAndServeKeysAndFilters(FileFormat format) {
    Schema schema =
        new Schema(
            required(1, "n", Types.IntegerType.get()),
            optional(2, "place", StructType.of(optional(3, "city", Types.StringType.get()))));
    TestTable table =
        TestTable.at(folder).schema(schema).formatVersion(3).fileFormat(format).create();
    Table source = table.table();
    table.append(row(1, row("Oslo")), row(2, null));
    source
        .updateSchema()
        .addRequiredColumn("tier", Types.StringType.get(), Literal.of("gold"))
        .addColumn("place", "zip", Types.IntegerType.get(), Literal.of(7))
        .commit();
    table.append(row(3, row("Bern", null), "tin"));

    assertThat(Changes.load(table))
        .isEqualTo(
            Rows.of(
                row(1, row("Oslo", 7), "gold"),
                row(2, null, "gold"),
                row(3, row("Bern", null), "tin")));
    assertThat(numbers(table, Expressions.equal("tier", "gold"))).containsExactlyInAnyOrder(1, 2);
    assertThat(numbers(table, Expressions.equal("place.zip", 7))).containsExactly(1);
    table.equalityDelete(List.of("place.zip"), row(7));
    assertThat(numbers(table, Expressions.alwaysTrue())).containsExactlyInAnyOrder(2, 3);
    table.equalityDelete(List.of("tier"), row("gold"));
    assertThat(numbers(table, Expressions.alwaysTrue())).containsExactly(3);
  }

  /** Iceberg 1.11's reader takes the default for a sign that the struct is there. */
  @Test
  void aNullStructStaysNullThoughItsFirstFieldHasADefault() {
    StructType point = StructType.of(optional(5, "x", Types.IntegerType.get()));
    Schema schema =
        new Schema(
            required(1, "n", Types.IntegerType.get()),
            optional(
                2,
                "place",
                StructType.of(
                    optional(3, "point", point), optional(4, "city", Types.StringType.get()))));
    TestTable table = TestTable.at(folder).schema(schema).formatVersion(3).create();
    table.append(row(1, row(row(5), "Oslo")), row(2, null), row(3, row(null, "Bern")));
    table
        .table()
        .updateSchema()
        .addColumn("place", "zip", Types.IntegerType.get(), Literal.of(7))
        .addColumn("place.point", "y", Types.IntegerType.get(), Literal.of(8))
        .moveFirst("place.zip")
        .moveFirst("place.point.y")
        .commit();

    assertThat(Changes.load(table))
        .isEqualTo(
            Rows.of(row(1, row(7, row(8, 5), "Oslo")), row(2, null), row(3, row(7, null, "Bern"))));
    assertThat(numbers(table, Expressions.equal("place.point.y", 8))).containsExactly(1);
  }

  @Test
  void suchAStructInAListIsReadOrNamed() {
    StructType point = StructType.of(optional(4, "x", Types.IntegerType.get()));
    Schema schema =
        new Schema(
            required(1, "n", Types.IntegerType.get()),
            optional(2, "path", Types.ListType.ofOptional(3, point)));
    TestTable table = TestTable.at(folder).schema(schema).formatVersion(3).create();
    table.append(row(1, row(row(5), null)));
    table
        .table()
        .updateSchema()
        .addColumn("path", "y", Types.IntegerType.get(), Literal.of(8))
        .moveFirst("path.element.y")
        .commit();

    if (Feature.NULL_STRUCTS.isPresent()) {
      assertThat(Changes.load(table)).isEqualTo(Rows.of(row(1, row(row(8, 5), null))));
    } else {
      assertThatThrownBy(() -> Changes.load(table))
          .hasMessageContainingAll("path.element", "Flink 2.1");
    }
  }

  @Test
  void aColumnThatAFileLacksComesFromItsPartition() {
    Schema narrow = new Schema(required(1, "n", Types.IntegerType.get()));
    TestTable table = TestTable.at(folder).schema(narrow).create();
    Table source = table.table();
    DataFile bare = table.write(List.of(row(1), row(2))).get(0);
    source
        .updateSchema()
        .addColumn("day", Types.DateType.get())
        .addColumn("shop", Types.IntegerType.get())
        .commit();
    source.updateSpec().addField("day").addField("shop").commit();
    DataFile imported =
        DataFiles.builder(source.spec())
            .withPath(bare.location())
            .withFileSizeInBytes(bare.fileSizeInBytes())
            .withRecordCount(2)
            .withPartitionPath("day=2020-02-29/shop=5")
            .build();
    table.commit(source.newAppend().appendFile(imported));
    source.updateSchema().updateColumn("shop", Types.LongType.get()).commit();
    LocalDate day = LocalDate.parse("2020-02-29");
    table.equalityDelete(List.of("n", "day", "shop"), row(2, day, 5L));

    assertThat(Changes.load(table)).isEqualTo(Rows.of(row(1, day, 5L))).isEqualTo(table.rows());
    assertThat(numbers(table, Expressions.equal("shop", 5))).containsExactly(1);
    assertThat(numbers(table, Expressions.isNull("day"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
  void rowsTakeAnyOrderNamesAndWiderTypes(FileFormat format) throws Exception {
    TestTable table = TestTable.at(folder).fileFormat(format).create();
    table.append(row(1, "eu", "a"), row(2, "us", "b"));
    Schema layout =
        new Schema(
            optional(3, "id", Types.StringType.get()),
            optional(99, "region", Types.StringType.get()),
            required(1, "number", Types.LongType.get()));
    Table source = table.table();
    ReadSpec spec = ReadSpec.of(source, layout, source.schema(), Expressions.equal("region", "us"));
    ChangeReader reader = new ChangeReader(source.io(), InstantiationUtil.clone(spec));

    DataChangeTask task = DataChangeTask.added(table.dataFiles().get(0), List.of());
    assertThat(Changes.list(layout, reader.inserts(task))).containsExactly(row("b", null, 2L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
  void widenedDecimalsHaveTheNewPrecision(FileFormat format) throws IOException {
    Type narrow = Types.DecimalType.of(5, 2);
    Types.DecimalType wide = Types.DecimalType.of(24, 2);
    Schema schema =
        new Schema(
            optional(1, "price", narrow),
            optional(2, "list", Types.ListType.ofOptional(4, narrow)),
            optional(3, "map", Types.MapType.ofOptional(5, 6, Types.StringType.get(), narrow)));
    TestTable table = TestTable.at(folder).schema(schema).fileFormat(format).create();
    BigDecimal price = new BigDecimal("-1.50");
    table.append(row(price, row(price, null), Map.of("k", price)), row(null, null, null));
    table
        .table()
        .updateSchema()
        .updateColumn("price", wide)
        .updateColumn("list.element", wide)
        .updateColumn("map.value", wide)
        .commit();

    assertThat(Changes.load(table)).isEqualTo(table.rows());
    DataChangeTask task = DataChangeTask.added(table.dataFiles().get(0), List.of());
    try (CloseableIterable<RowData> rows = Changes.reader(table).inserts(task)) {
      RowData first = rows.iterator().next();
      assertThat(first.getDecimal(0, 24, 2).precision()).isEqualTo(24);
      assertThat(first.getArray(1).getDecimal(0, 24, 2).precision()).isEqualTo(24);
      assertThat(first.getMap(2).valueArray().getDecimal(0, 24, 2).precision()).isEqualTo(24);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
  void genericRecordsKeepTheMicrosecondsOfATime(FileFormat format) {
    Schema schema = new Schema(required(1, "at", Types.TimeType.get()));
    TestTable table = TestTable.at(folder).schema(schema).fileFormat(format).create();
    LocalTime time = LocalTime.parse("12:00:00.000001");
    table.append(row(time));

    DataChangeTask task = DataChangeTask.added(table.dataFiles().get(0), List.of());
    assertThat(Changes.reader(table).inserts(task, RowModel.GENERIC))
        .containsExactly(Values.toRecord(schema, row(time)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "AVRO"}) // Iceberg cannot write a variant to ORC.
  @Tag("flink-2.1")
  void variantAndUnknownColumnsSurviveDeletesAndFilters(FileFormat format) {
    Schema schema =
        new Schema(
            optional(1, "doc", Types.VariantType.get()),
            optional(2, "nothing", Types.UnknownType.get()),
            required(3, "n", Types.IntegerType.get()));
    TestTable table =
        TestTable.at(folder).schema(schema).formatVersion(3).fileFormat(format).create();
    Variant doc = Variant.of(Variants.emptyMetadata(), Variants.of("text"));
    table.append(row(doc, null, 1), row(doc, null, 2), row(null, null, 3));
    table.equalityDelete(List.of("n"), row(1));

    assertThat(numbers(table, Expressions.lessThan("n", 3))).containsExactly(2);
    DataChangeTask task = Changes.plan(table.table(), null, table.head()).get(0);
    assertThat(
            CloseableIterable.transform(
                Changes.reader(table).inserts(task, RowModel.GENERIC),
                row -> row.getField("doc") != null))
        .containsExactly(true, false);
    assertThat(Changes.load(table)).hasSize(2).isEqualTo(table.rows());
  }

  @PublicTables.Each
  void filtersFindEveryColumnOfAPublicTable(String name) {
    Table table = PublicTables.load(name);
    Schema schema = table.schema();
    Snapshot head = table.currentSnapshot();
    Rows all = StockReader.rows(table, head);
    int last = schema.columns().size() - 1;
    Expression filter = Expressions.notNull(schema.columns().get(last).name());

    assertThat(Changes.read(table, null, head, schema, filter, 1).inserts())
        .isEqualTo(all.filter(row -> row.get(last) != null));
  }

  private static List<Object> numbers(TestTable table, Expression filter) {
    Schema n = table.table().schema().select("n");
    return Changes.read(table.table(), null, table.head(), n, filter, 1).inserts().stream()
        .map(row -> row.get(0))
        .toList();
  }
}
