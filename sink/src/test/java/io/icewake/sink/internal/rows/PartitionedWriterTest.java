package io.icewake.sink.internal.rows;

import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.serializers.internal.Feature;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.RowModel;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import io.icewake.testing.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionedWriterTest {
  /** It has no room for a second open file. */
  private static final long TINY_LEASE = 16 << 10;

  private static final int PARTITIONS = 5;

  @TempDir Path folder;

  private record Column(Type type, Object first, Object second) {}

  @ParameterizedTest
  @CsvSource({"PARQUET,false", "PARQUET,true", "ORC,false", "ORC,true", "AVRO,false", "AVRO,true"})
  void everyTypeSurvivesASpill(FileFormat format, boolean generic) throws IOException {
    List<Column> columns = columns(format, generic);
    List<NestedField> fields = new ArrayList<>(List.of(required(1, "id", Types.IntegerType.get())));
    columns.forEach(
        column -> fields.add(optional(fields.size() + 1, "c " + fields.size(), column.type)));
    Schema schema = new Schema(fields);
    TestTable source = table("source", schema, format).create();
    source.appendAll(IntStream.range(0, 60).mapToObj(id -> rowOf(id, columns)).toList());
    TestTable target =
        table("target", schema, format).partitionBy(spec -> spec.bucket("id", PARTITIONS)).create();

    new Rewrite(target, TINY_LEASE).append(source);

    assertThat(RowForm.suiting(Rewrite.spec(source, schema)).equals(RowForm.GENERIC))
        .isEqualTo(generic);
    assertThat(records(target)).hasSize(60).isEqualTo(records(source));
    assertThat(target.dataFiles()).hasSize(PARTITIONS);
  }

  @ParameterizedTest
  @ValueSource(longs = {TINY_LEASE, 4 << 20, 1L << 30})
  void eachSourceIsReadOnceAndEachPartitionGetsOneFile(long lease) throws IOException {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.appendAll(orders(0, 100, 40));
    source.appendAll(orders(100, 200, 40));
    TestTable target =
        TestTable.at(folder.resolve("target"))
            .partitionBy(spec -> spec.identity("region"))
            .create();
    Schema schema = source.table().schema();
    ChangeReader reader = new ChangeReader(source.table().io(), Rewrite.spec(source, schema));
    Rewrite rewrite = new Rewrite(target, lease);
    rewrite.append(source);
    assertThat(target.rows()).isEqualTo(source.rows());
    assertThat(rewrite.data).hasSize(40);
    assertThat(rewrite.opened).hasSize(2).doesNotHaveDuplicates();

    AtomicInteger rowsRead = new AtomicInteger();
    new DeleteWriter(rewrite.destination, schema, List.of(1))
        .write(
            Rewrite.tasks(source),
            task ->
                CloseableIterable.transform(
                    reader.inserts(task, RowModel.GENERIC),
                    row -> {
                      rowsRead.incrementAndGet();
                      return row;
                    }),
            true);
    RowDelta delta = target.table().newRowDelta();
    rewrite.deletes.forEach(delta::addDeletes);
    delta.commit();

    assertThat(rowsRead).hasValue(200);
    assertThat(rewrite.deletes).hasSize(40);
    assertThat(target.rows()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0,16384,false", "1,16384,false", "8,134217728,false", "8,16384,true"})
  void rowsAreSpilledOnlyWhenTheirFilesDoNotFit(int buckets, long lease, boolean spills)
      throws IOException {
    TestTable target =
        TestTable.at(folder)
            .partitionBy(spec -> buckets == 0 ? spec : spec.bucket("id", buckets))
            .create();
    Table table = target.table();
    Schema schema = table.schema();
    Destination destination = new Rewrite(target, lease).destination;
    NewFiles files =
        new NewFiles(
            destination, table.spec(), schema, FileFormat.PARQUET, destination.names().get());
    AtomicBoolean spilled = new AtomicBoolean();
    List<Record> rows =
        orders(0, 100, 1).stream().map(row -> Values.toRecord(schema, row)).toList();

    new PartitionedWriter<Record>(
            table.spec(),
            schema,
            RowForm.GENERIC.partitionView(schema),
            row -> row,
            () -> {
              spilled.set(true);
              return RowCodec.ofRecords(schema);
            },
            files.opener(
                RowForm.GENERIC.writers().create(table, schema, files.settings())::newDataWriter,
                result -> {}),
            lease)
        .write(List.of(CloseableIterable.withNoopClose(rows)));

    assertThat(spilled.get()).isEqualTo(spills);
  }

  @Test
  void morePartitionsThanTheHeapCanListAreRefused() {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.appendAll(orders(0, PartitionedWriter.MAX_PARTITIONS + 1, 1));
    TestTable target =
        TestTable.at(folder.resolve("target")).partitionBy(spec -> spec.identity("id")).create();

    assertThatThrownBy(() -> new Rewrite(target, TINY_LEASE).append(source))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("partitions by id", "more heap");
  }

  @Test
  void spilledPartitionsStillRollBySize() throws IOException {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.appendAll(orders(0, 4500, 3));
    TestTable target =
        TestTable.at(folder.resolve("target"))
            .partitionBy(spec -> spec.identity("region"))
            .property(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "1")
            .create();

    new Rewrite(target, TINY_LEASE).append(source);

    assertThat(target.rows()).isEqualTo(source.rows());
    assertThat(target.dataFiles())
        .extracting(DataFile::recordCount)
        .containsExactlyInAnyOrder(1000L, 1000L, 1000L, 500L, 500L, 500L);
  }

  @Test
  void filesOfOnePartitionAreJoinedWhereverTheyStandInThePiece() throws IOException {
    TestTable table = TestTable.at(folder).partitionBy(spec -> spec.identity("region")).create();
    table.appendAll(orders(0, 9, 3));
    table.appendAll(orders(9, 18, 3));
    Schema schema = table.table().schema();
    Rewrite rewrite = new Rewrite(table, TINY_LEASE);

    rewrite.write(table, schema, Rewrite.tasks(table));

    assertThat(rewrite.data).extracting(DataFile::recordCount).containsExactly(6L, 6L, 6L);
    assertThat(
            SourcePartitions.group(
                Rewrite.tasks(table), Rewrite.spec(table, schema), table.table()))
        .hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC"})
  void onlyATightLeaseMakesSmallerRowGroups(FileFormat format) throws IOException {
    Random random = new Random(1);
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.appendAll(
        IntStream.range(0, 40)
            .mapToObj(
                id -> {
                  byte[] noise = new byte[50_000];
                  random.nextBytes(noise);
                  return row(id, "eu", HexFormat.of().formatHex(noise));
                })
            .toList());
    TestTable target =
        TestTable.at(folder.resolve("target"))
            .fileFormat(format)
            .property(TableProperties.ORC_STRIPE_SIZE_BYTES, "67108864")
            .create();
    Rewrite tight = new Rewrite(target, 1 << 20);
    Rewrite roomy = new Rewrite(target, 128 << 20);

    tight.append(source);
    roomy.append(source);

    assertThat(tight.data.get(0).splitOffsets()).hasSizeGreaterThan(3);
    assertThat(roomy.data.get(0).splitOffsets()).hasSize(1);
    assertThat(target.rows()).isEqualTo(source.rows().plus(source.rows()));
  }

  private TestTable.Builder table(String name, Schema schema, FileFormat format) {
    return TestTable.at(folder.resolve(name)).schema(schema).formatVersion(3).fileFormat(format);
  }

  private static List<List<Object>> orders(int from, int to, int regions) {
    return IntStream.range(from, to).mapToObj(id -> row(id, "r" + id % regions, "n" + id)).toList();
  }

  private static List<Object> rowOf(int id, List<Column> columns) {
    List<Object> row = new ArrayList<>(List.of(id));
    columns.forEach(column -> row.add(row(column.first, column.second, null).get(id % 3)));
    return row;
  }

  /** By the generic reader, since Flink's cuts a time of day. */
  private static Rows records(TestTable table) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table.table()).build()) {
      records.forEach(record -> rows.add(row(plain(record))));
    }
    return Rows.copyOf(rows);
  }

  private static Object plain(Object value) {
    if (value instanceof Record record) {
      return IntStream.range(0, record.size()).mapToObj(i -> plain(record.get(i))).toList();
    } else if (value instanceof Variant variant) {
      return new Values.VariantText(variant);
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }

  private static List<Column> columns(FileFormat format, boolean generic) {
    LocalDateTime early = LocalDateTime.parse("1901-02-03T04:05:06.000007");
    LocalDateTime late = LocalDateTime.parse("2201-02-03T04:05:06.999999");
    Type decimal = Types.DecimalType.of(38, 10);
    BigDecimal large = new BigDecimal("-9999999999999999999999999999.0000000001");
    Type place =
        Types.StructType.of(
            required(101, "city", Types.StringType.get()),
            optional(102, "since", Types.TimestampType.withoutZone()));
    List<Column> columns =
        new ArrayList<>(
            List.of(
                new Column(Types.BooleanType.get(), true, false),
                new Column(Types.LongType.get(), Long.MIN_VALUE, Long.MAX_VALUE),
                new Column(Types.FloatType.get(), Float.NaN, -0f),
                new Column(Types.DoubleType.get(), Double.NEGATIVE_INFINITY, -0d),
                new Column(
                    Types.DecimalType.of(5, 2), new BigDecimal("-1.50"), new BigDecimal("999.99")),
                new Column(decimal, large, BigDecimal.valueOf(1, 10)),
                new Column(Types.StringType.get(), "", "é\0😀 and more than eight bytes"),
                new Column(Types.BinaryType.get(), new byte[0], new byte[] {0, -1, 2}),
                new Column(Types.FixedType.ofLength(2), new byte[] {0, -1}, new byte[] {1, 2}),
                new Column(Types.UUIDType.get(), new UUID(-1, 2), new UUID(3, -4)),
                new Column(Types.DateType.get(), early.toLocalDate(), late.toLocalDate()),
                new Column(Types.TimestampType.withoutZone(), early, late),
                new Column(Types.TimestampType.withZone(), utc(early), utc(late)),
                new Column(
                    Types.TimestampNanoType.withoutZone(), early.plusNanos(1), late.plusNanos(999)),
                new Column(Types.TimestampNanoType.withZone(), utc(early.plusNanos(1)), utc(late)),
                new Column(Types.UnknownType.get(), null, null),
                new Column(
                    Types.ListType.ofOptional(100, place),
                    row(row("Oslo", early), null, row("Bern", null)),
                    List.of()),
                new Column(
                    Types.MapType.ofOptional(103, 104, Types.IntegerType.get(), decimal),
                    Map.of(1, large, 2, large),
                    Map.of()),
                new Column(
                    Types.StructType.of(
                        optional(
                            105,
                            "tags",
                            Types.MapType.ofRequired(
                                106,
                                107,
                                Types.StringType.get(),
                                Types.ListType.ofRequired(108, Types.LongType.get())))),
                    row(Map.of("k", List.of(1L, 2L))),
                    row((Object) null))));
    if (generic) {
      columns.add(new Column(Types.TimeType.get(), early.toLocalTime(), late.toLocalTime()));
    }
    // Iceberg cannot write these to ORC.
    if (generic && format != FileFormat.ORC) {
      columns.add(
          new Column(
              Types.VariantType.get(), variant(Variants.of("text")), variant(Variants.of(7L))));
    }
    if (generic && format != FileFormat.ORC && Feature.SPATIAL_TYPES.isPresent()) {
      byte[] point = HexFormat.of().parseHex("0101000000000000000000f03f0000000000000040");
      columns.add(new Column(Types.GeometryType.crs84(), ByteBuffer.wrap(point), null));
      columns.add(new Column(Types.GeographyType.crs84(), null, ByteBuffer.wrap(point)));
    }
    return columns;
  }

  private static Variant variant(VariantValue value) {
    return Variant.of(Variants.emptyMetadata(), value);
  }

  private static OffsetDateTime utc(LocalDateTime time) {
    return time.atOffset(ZoneOffset.UTC);
  }
}
