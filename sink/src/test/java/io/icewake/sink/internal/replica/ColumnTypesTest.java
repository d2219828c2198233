package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.replica.Shares.assertHolds;
import static io.icewake.sink.internal.replica.Shares.columns;
import static io.icewake.sink.internal.replica.Shares.parts;
import static io.icewake.sink.internal.replica.Shares.share;
import static io.icewake.testing.Hashes.sha256;
import static io.icewake.testing.Rows.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import io.icewake.testing.Values;
import java.io.File;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each primitive type on each way through reshaping. */
class ColumnTypesTest {
  /** The bytes that the manual promises for a value. Replicas hold their hashes for ever. */
  private record Sample(Type type, Object value, byte[] bytes) {
    Sample(Type type, Object value, String text) {
      this(type, value, text.getBytes(UTF_8));
    }
  }

  private static final LocalDateTime MOMENT = LocalDateTime.parse("1969-01-31T13:45:00.5");
  private static final String ID = "f79c3e09-677c-4bbd-a479-3f349cb785e7";
  private static final List<Sample> SAMPLES =
      List.of(
          new Sample(
              Types.StringType.get(),
              "Åse 🙂 and over sixteen letters",
              "Åse 🙂 and over sixteen letters"),
          new Sample(Types.BooleanType.get(), true, "true"),
          new Sample(Types.IntegerType.get(), -42, "-42"),
          new Sample(Types.LongType.get(), 1L << 40, "1099511627776"),
          new Sample(Types.FloatType.get(), 1.5f, HexFormat.of().parseHex("3ff8000000000000")),
          new Sample(Types.DoubleType.get(), -2.0, HexFormat.of().parseHex("c000000000000000")),
          new Sample(Types.DecimalType.of(9, 2), new BigDecimal("1.50"), "1.50"),
          new Sample(Types.DecimalType.of(18, 10), new BigDecimal("1E-10"), "0.0000000001"),
          new Sample(Types.DecimalType.of(30, 1), new BigDecimal("-7.0"), "-7.0"),
          new Sample(Types.DateType.get(), MOMENT.toLocalDate(), "1969-01-31"),
          new Sample(Types.TimeType.get(), LocalTime.of(13, 45), "13:45:00.000000"),
          new Sample(Types.TimestampType.withoutZone(), MOMENT, "1969-01-31T13:45:00.500000"),
          new Sample(
              Types.TimestampType.withZone(),
              MOMENT.atOffset(ZoneOffset.UTC),
              "1969-01-31T13:45:00.500000"),
          new Sample(
              Types.TimestampNanoType.withoutZone(),
              MOMENT.plusNanos(1),
              "1969-01-31T13:45:00.500000001"),
          new Sample(Types.UUIDType.get(), UUID.fromString(ID), ID),
          new Sample(Types.FixedType.ofLength(2), new Values.Bytes("00ff"), new byte[] {0, -1}),
          new Sample(Types.BinaryType.get(), new Values.Bytes("80"), new byte[] {-128}));

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"files,PARQUET", "files,AVRO", "files,ORC", "rows,PARQUET"})
  void aHashIsOfTheBytesThatTheManualStates(String mode, FileFormat format) {
    String columns =
        IntStream.range(0, SAMPLES.size()).mapToObj("sha256(c%d)"::formatted).collect(joining(","));
    Pair pair =
        new Pair(
            source(format),
            folder.resolve("target"),
            share("mode", mode, "columns", "id," + columns));

    assertHolds(
        pair,
        values(1, sample -> sha256(sample.bytes)),
        values(2, sample -> null),
        values(3, sample -> sha256(sample.bytes)));
  }

  @ParameterizedTest
  @CsvSource({"id > 0, 3", "id < 3, 2"})
  void copiedAndRecodedChunksHaveTheMetricsThatIcebergFindsInThem(String filter, int rows) {
    Pair pair =
        new Pair(source(FileFormat.PARQUET), folder.resolve("target"), share("where", filter));
    assertHolds(pair, pair.source.rows().filter(row -> (int) row.get(0) <= rows));

    Table target = pair.target().table();
    DataFile part = target.currentSnapshot().addedDataFiles(target.io()).iterator().next();
    Metrics expected =
        ParquetUtil.fileMetrics(
            target.io().newInputFile(part.location()), MetricsConfig.forTable(target));
    int uuid = target.schema().findField("c14").fieldId();
    expected.lowerBounds().remove(uuid);
    expected.upperBounds().remove(uuid);
    assertThat(part.lowerBounds()).hasSize(SAMPLES.size()).isEqualTo(expected.lowerBounds());
    assertThat(part.upperBounds()).isEqualTo(expected.upperBounds());
    assertThat(part.valueCounts()).isEqualTo(expected.valueCounts());
    assertThat(part.nullValueCounts()).isEqualTo(expected.nullValueCounts());
    assertThat(part.fileSizeInBytes()).isEqualTo(new File(part.location()).length());
  }

  @Test
  void wideningAColumnChangesNoHashAndRewritesNothing() {
    Pair pair =
        new Pair(
            source(FileFormat.PARQUET),
            folder.resolve("target"),
            share("columns", "id, sha256(c2), sha256(c4), sha256(c6)", "partition-by", "id"));
    pair.catchUp();
    Rows before = pair.target().rows();
    List<String> parts = parts(pair);

    pair.source
        .table()
        .updateSchema()
        .updateColumn("id", Types.LongType.get())
        .updateColumn("c2", Types.LongType.get())
        .updateColumn("c4", Types.DoubleType.get())
        .updateColumn("c6", Types.DecimalType.of(20, 2))
        .commit();
    pair.source.positionDelete(row -> row.get(0).equals(2L));

    List<Object> hashes =
        before.stream().filter(row -> row.get(0).equals(1)).findFirst().orElseThrow();
    assertHolds(
        pair,
        row(1L, hashes.get(1), hashes.get(2), hashes.get(3)),
        row(3L, hashes.get(1), hashes.get(2), hashes.get(3)));
    assertThat(parts(pair)).isEqualTo(parts);
  }

  private TestTable source(FileFormat format) {
    List<NestedField> fields = new ArrayList<>(List.of(required(1, "id", Types.IntegerType.get())));
    SAMPLES.forEach(
        sample -> fields.add(optional(fields.size() + 1, "c" + (fields.size() - 1), sample.type)));
    TestTable source =
        TestTable.at(folder.resolve("source"))
            .schema(new Schema(fields, Set.of(1)))
            .formatVersion(3)
            .fileFormat(format)
            .create();
    source.append(values(1, Sample::value), values(2, sample -> null), values(3, Sample::value));
    return source;
  }

  private static List<Object> values(int id, Function<Sample, Object> value) {
    return Stream.concat(Stream.of(id), SAMPLES.stream().map(value)).toList();
  }
}
