package io.icewake.cli.foreign;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.cli.Invocation;
import io.icewake.cli.foreign.Readers.Way;
import io.icewake.serializers.internal.Feature;
import io.icewake.testing.AvroFile;
import io.icewake.testing.ImportedFile;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericData;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that no Iceberg writer made. Iceberg's reader fails on most, so the rows are stated. */
class ImportedFilesTest {
  private static final NestedField ID = required(1, "id", Types.IntegerType.get());

  @TempDir Path folder;
  private TestTable table;
  private Readers readers;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyPhysicalTypeGivesTheTablesValue(boolean withIds) throws Exception {
    assertReads(importColumns(List.of(ImportedColumn.values()), withIds, false));
  }

  static LongStream seeds() {
    return QuirksTest.seeds();
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void randomColumnsAreReadAndDeletedByAnyOfThem(long seed) throws Exception {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    List<ImportedColumn> all = new ArrayList<>(List.of(ImportedColumn.values()));
    Collections.shuffle(all, random);
    List<ImportedColumn> columns = all.subList(0, 1 + random.nextInt(3));
    boolean nested = random.nextBoolean();
    Rows rows = importColumns(columns, random.nextBoolean(), nested);
    readers.replicate(Way.ROWS);
    readers.replicate(Way.RESOLVE);

    ImportedColumn key = columns.get(0);
    table.equalityDelete(List.of((nested ? "v." : "") + key.name()), row(key.value()));

    assertReads(rows.filter(row -> row.get(0).equals(2)));
  }

  @Test
  void aPartitionValueInAStructComesFromTheManifest() throws Exception {
    Type text = Types.StringType.get();
    create(
        StructType.of(optional(3, "city", text), optional(4, "land", text)),
        spec -> spec.identity("v.land"));
    ImportedFile.append(
        table,
        ImportedFile.write(
                table,
                "required int32 id = 1; optional group v = 2 { optional binary city (STRING) = 3; }",
                List.of(row -> row.append("id", 1).addGroup("v").add("city", "Oslo")))
            .withPartitionPath("v.land=no"));

    assertReads(Rows.of(row(1, row("Oslo", "no"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"bag:array_element", "list:item", "list:element"})
  void aListOfThreeLevelsIsReadUnderAnyNames(String names) throws Exception {
    String[] levels = names.split(":", -1);
    create(Types.ListType.ofOptional(3, Types.IntegerType.get()), spec -> spec);
    ImportedFile.mapNames(table);
    importRow(
        "optional group v (LIST) { repeated group %s { optional int32 %s; } }"
            .formatted(levels[0], levels[1]),
        row -> {
          Group list = row.addGroup("v");
          list.addGroup(0).add(0, 7);
          list.addGroup(0);
        });

    assertReads(Rows.of(row(1, row(7, null))));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aListOfTwoLevelsIsRefusedAsIcebergWouldMergeItsRows(boolean withIds) throws Exception {
    create(Types.ListType.ofRequired(3, Types.IntegerType.get()), spec -> spec);
    ImportedFile.mapNames(table);
    String columns =
        "required int32 id = 1; optional group v (LIST) = 2 { repeated int32 array = 3; }";
    ImportedFile.append(
        table,
        ImportedFile.write(
            table,
            withIds ? columns : columns.replaceAll(" = \\d", ""),
            List.of(
                row -> row.append("id", 1).addGroup("v").append("array", 7).append("array", 8),
                row -> row.append("id", 2).addGroup("v"),
                row -> row.append("id", 3),
                row -> row.append("id", 4).addGroup("v").append("array", 9))));

    readers.assertRefused(".parquet", "column v", "a list in an old layout", "Rewrite the file");
  }

  @Test
  void aListOrMapNeedsNeitherIdsNorAMapping() throws Exception {
    Type number = Types.IntegerType.get();
    create(
        new Schema(
            ID,
            optional(2, "v", Types.ListType.ofOptional(4, number)),
            optional(3, "w", Types.MapType.ofOptional(5, 6, number, number))),
        spec -> spec);
    importRow(
        """
        optional group v (LIST) { repeated group list { optional int32 element; } }
        optional group w (MAP) { repeated group key_value { required int32 key; optional int32 value; } }""",
        row -> {
          row.addGroup("v").addGroup(0).add(0, 7);
          row.addGroup("w").addGroup(0).append("key", 8).add("value", 9);
        });

    assertReads(Rows.of(row(1, row(7), Map.of(8, 9))));
  }

  @Test
  void bytesThatAreNoTextAreRefusedAsAString() throws Exception {
    create(Types.StringType.get(), spec -> spec);
    importRow(
        "optional binary v;",
        row -> row.add("v", Binary.fromConstantByteArray(new byte[] {'a', -1})));

    readers.assertRefused(".parquet", "column v is string", "does not fit");
  }

  @Test
  void bareBytesAreTextInListsAndMapsToo() throws Exception {
    Type text = Types.StringType.get();
    create(Types.MapType.ofOptional(3, 4, text, Types.ListType.ofOptional(5, text)), spec -> spec);
    ImportedFile.mapNames(table);
    importRow(
        """
        optional group v (MAP) { repeated group key_value { required binary key;
          optional group value (LIST) { repeated group list { optional binary element; } } } }""",
        row ->
            row.addGroup("v")
                .addGroup(0)
                .append("key", "größe")
                .addGroup("value")
                .addGroup(0)
                .add(0, "水"));

    assertReads(Rows.of(row(1, Map.of("größe", row("水")))));
  }

  @ParameterizedTest
  @ValueSource(longs = {Long.MAX_VALUE, -(1L << 62)})
  void millisecondsThatOverflowAsMicrosecondsAreRefused(long millis) throws Exception {
    create(Types.TimestampType.withoutZone(), spec -> spec);
    importRow("optional int64 v (TIMESTAMP(MILLIS,false));", row -> row.add("v", millis));

    readers.assertRefused(".parquet", "column v", "milliseconds");
  }

  @Test
  void aCodecThatIsNotInstalledIsRefused() throws Exception {
    create(Types.IntegerType.get(), spec -> spec);
    importRow("optional int32 v;", row -> row.add("v", 5));
    ImportedFile.editFooter(
        Path.of(table.dataFiles().get(0).location()),
        footer ->
            footer
                .getRow_groups()
                .get(0)
                .getColumns()
                .forEach(chunk -> chunk.getMeta_data().setCodec(CompressionCodec.BROTLI)));

    readers.assertRefused(".parquet", "BrotliCodec", "rewrite the file");
  }

  @Test
  void anAvroEnumIsAString() throws Exception {
    create(Types.StringType.get(), spec -> spec);
    ImportedFile.append(table, enumFile());

    assertReads(Rows.of(row(1, "ON")));
  }

  @Test
  void anAvroEnumBesideAPartitionValueIsReadOrNamed() throws Exception {
    create(Types.StringType.get(), spec -> spec.identity("id"));
    ImportedFile.append(table, enumFile().withPartitionPath("id=1"));

    if (Feature.ENUM_CONSTANTS.isPresent()) {
      assertReads(Rows.of(row(1, "ON")));
    } else {
      assertThat(Invocation.exits(2, "changes", table.location()).err())
          .contains("column id", "Flink 2.1");
    }
  }

  private DataFiles.Builder enumFile() throws Exception {
    org.apache.avro.Schema schema =
        new org.apache.avro.Schema.Parser()
            .parse(
                """
            {"type": "record", "name": "r", "fields": [
              {"name": "id", "type": "int", "field-id": 1},
              {"name": "v", "type": {"type": "enum", "name": "e", "symbols": ["ON"]}, "field-id": 2}]}""");
    GenericData.Record record = new GenericData.Record(schema);
    record.put("id", 1);
    record.put("v", new GenericData.EnumSymbol(schema.getField("v").schema(), "ON"));
    Path file = folder.resolve("enum.avro");
    new AvroFile(schema, Map.of(), List.of(record)).write(file);
    return ImportedFile.entry(table, file, 1);
  }

  @Test
  void aColumnWithoutAnIdAmongOthersWithOneIsRefused() throws Exception {
    create(Types.IntegerType.get(), spec -> spec);
    ImportedFile.mapNames(table);
    ImportedFile.append(
        table,
        ImportedFile.write(
            table,
            "required int32 id = 1; optional int32 v;",
            List.of(row -> row.append("id", 1).add("v", 5))));

    readers.assertRefused(".parquet", "column v has no field id", "Rewrite the file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"optional int64 v (INTEGER(64,false));", "optional int64 v (DECIMAL(18,2));"})
  void aTypeThatCannotBeTheTablesIsRefused(String column) throws Exception {
    create(Types.LongType.get(), spec -> spec);
    ImportedFile.mapNames(table);
    importRow(column, row -> row.add("v", -1L));

    readers.assertRefused(
        ".parquet", "column v is long in the table and INT64", "Rewrite the file");
    readers.replicate(Way.KEEP);
    assertThat(exits(2, "verify", table.location(), readers.target(Way.KEEP)).err())
        .contains("column v");
  }

  @Test
  void aNullInARequiredColumnIsRefused() {
    create(Types.IntegerType.get(), spec -> spec);
    ImportedFile.append(
        table,
        ImportedFile.write(
            table,
            "optional int32 id = 1; optional int32 v = 2;",
            List.of(row -> row.add("v", 5))));

    assertThatThrownBy(() -> readers.replicate(Way.ROWS))
        .hasStackTraceContaining("column id is required, and the file holds a null");
  }

  private void create(Type value, UnaryOperator<PartitionSpec.Builder> partitioning) {
    create(new Schema(ID, optional(2, "v", value)), partitioning);
  }

  private void create(Schema schema, UnaryOperator<PartitionSpec.Builder> partitioning) {
    table =
        TestTable.at(folder.resolve("source"))
            .schema(schema)
            .key("id")
            .partitionBy(partitioning)
            .create();
    readers = new Readers(table.location(), folder);
  }

  private void importRow(String column, Consumer<Group> filler) {
    ImportedFile.append(
        table,
        ImportedFile.write(
            table,
            "required int32 id; " + column,
            List.of(row -> filler.accept(row.append("id", 1)))));
  }

  /** Imports a row 1 of values and a row 2 of nulls. */
  private Rows importColumns(List<ImportedColumn> columns, boolean withIds, boolean nested) {
    List<NestedField> fields = new ArrayList<>();
    StringBuilder declared = new StringBuilder();
    for (ImportedColumn column : columns) {
      int id = fields.size() + (nested ? 3 : 2);
      fields.add(optional(id, column.name(), column.type()));
      declared.append(column.declare(column.name())).append(" = ").append(id).append(';');
    }
    List<NestedField> top = nested ? List.of(optional(2, "v", StructType.of(fields))) : fields;
    create(new Schema(Stream.concat(Stream.of(ID), top.stream()).toList()), spec -> spec);
    String all =
        (nested ? "optional group v = 2 {" + declared + "}" : declared) + " required int32 id = 1;";
    if (!withIds) {
      ImportedFile.mapNames(table);
    }
    Function<Group, Group> holder = row -> nested ? row.addGroup("v") : row;
    ImportedFile.append(
        table,
        ImportedFile.write(
            table,
            withIds ? all : all.replaceAll(" = \\d+", ""),
            List.of(
                row -> {
                  Group values = holder.apply(row.append("id", 1));
                  columns.forEach(column -> column.write(values, column.name()));
                },
                row -> {
                  var unused = holder.apply(row.append("id", 2));
                })));
    return Rows.of(
        withId(1, columns.stream().map(ImportedColumn::value).toList(), nested),
        withId(2, Collections.nCopies(columns.size(), null), nested));
  }

  private static List<Object> withId(int id, List<Object> values, boolean nested) {
    return nested ? row(id, values) : Stream.concat(Stream.of(id), values.stream()).toList();
  }

  /** A copied file is no easier for Iceberg's reader, so the copy is read through rows mode. */
  private void assertReads(Rows rows) throws Exception {
    readers.assertReplicates(Way.ROWS, rows);
    assertThat(readers.replayChangelog(table.table().schema())).isEqualTo(rows);
    TestTable copy = readers.replicate(Way.RESOLVE);
    readers.assertVerifies(Way.RESOLVE, rows);
    assertThat(new Readers(copy.location(), folder.resolve("again")).replicate(Way.ROWS).rows())
        .isEqualTo(rows);
  }
}
