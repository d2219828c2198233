package io.icewake.cli.foreign;

import io.icewake.testing.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.JulianFields;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;

/** A column as some other tool stores it, and the value that the table must show. */
enum ImportedColumn {
  INT96_ZONED(
      "timestamptz",
      "int96 %s",
      (row, name) -> row.add(name, int96()),
      moment().atOffset(ZoneOffset.UTC)),
  INT96_LOCAL("timestamp", "int96 %s", (row, name) -> row.add(name, int96()), moment()),
  ZONED_AS_LOCAL(
      "timestamp",
      "int64 %s (TIMESTAMP(MICROS,true))",
      (row, name) -> row.add(name, micros()),
      moment()),
  LOCAL_AS_ZONED(
      "timestamptz",
      "int64 %s (TIMESTAMP(MICROS,false))",
      (row, name) -> row.add(name, micros()),
      moment().atOffset(ZoneOffset.UTC)),
  MILLIS(
      "timestamp",
      "int64 %s (TIMESTAMP(MILLIS,false))",
      (row, name) -> row.add(name, micros() / 1000),
      moment().withNano(0)),
  NANOS(
      "timestamp",
      "int64 %s (TIMESTAMP(NANOS,false))",
      (row, name) -> row.add(name, micros() * 1000 + 7),
      moment()),
  BARE_MICROS("timestamp", "int64 %s", (row, name) -> row.add(name, micros()), moment()),
  BARE_DATE("date", "int32 %s", (row, name) -> row.add(name, 3), LocalDate.of(1970, 1, 4)),
  TIME_MILLIS(
      "time",
      "int32 %s (TIME(MILLIS,false))",
      (row, name) -> row.add(name, 61_000),
      LocalTime.of(0, 1, 1)),
  BARE_STRING("string", "binary %s", (row, name) -> row.add(name, "größe"), "größe"),
  ENUM_STRING("string", "binary %s (ENUM)", (row, name) -> row.add(name, "RED"), "RED"),
  JSON_STRING("string", "binary %s (JSON)", (row, name) -> row.add(name, "{}"), "{}"),
  STRING_AS_BINARY(
      "binary", "binary %s (STRING)", (row, name) -> row.add(name, "A"), new Values.Bytes("41")),
  BARE_UUID(
      "uuid",
      "fixed_len_byte_array(16) %s",
      (row, name) -> row.add(name, Binary.fromConstantByteArray(UUIDUtil.convert(new UUID(1, -2)))),
      new UUID(1, -2)),
  UNSIGNED_32(
      "long", "int32 %s (INTEGER(32,false))", (row, name) -> row.add(name, -1), 4_294_967_295L),
  UNSIGNED_16("int", "int32 %s (INTEGER(16,false))", (row, name) -> row.add(name, 65_535), 65_535),
  BYTE_AS_LONG("long", "int32 %s (INTEGER(8,true))", (row, name) -> row.add(name, -3), -3L),
  FLOAT_AS_DOUBLE("double", "float %s", (row, name) -> row.add(name, 1.5f), 1.5),
  NARROW_DECIMAL(
      "decimal(20,2)",
      "int32 %s (DECIMAL(5,2))",
      (row, name) -> row.add(name, 1234),
      new BigDecimal("12.34")),
  COARSE_DECIMAL(
      "decimal(9,3)",
      "int64 %s (DECIMAL(12,1))",
      (row, name) -> row.add(name, 15L),
      new BigDecimal("1.500")),
  BINARY_DECIMAL(
      "decimal(9,2)",
      "binary %s (DECIMAL(9,2))",
      (row, name) -> row.add(name, Binary.fromConstantByteArray(new byte[] {-1})),
      new BigDecimal("-0.01"));

  private final String type;
  private final String declaration;

  @SuppressWarnings("ImmutableEnumChecker")
  private final BiConsumer<Group, String> writer;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Object value;

  ImportedColumn(String type, String declaration, BiConsumer<Group, String> writer, Object value) {
    this.type = type;
    this.declaration = declaration;
    this.writer = writer;
    this.value = value;
  }

  Type type() {
    return Types.fromPrimitiveString(type);
  }

  /** In Parquet's notation, without a field id. */
  String declare(String name) {
    return "optional " + declaration.formatted(name);
  }

  void write(Group row, String name) {
    writer.accept(row, name);
  }

  Object value() {
    return value;
  }

  private static LocalDateTime moment() {
    return LocalDateTime.parse("2021-07-09T10:11:12.000013");
  }

  private static long micros() {
    return DateTimeUtil.microsFromTimestamp(moment());
  }

  private static NanoTime int96() {
    return new NanoTime(
        (int) moment().getLong(JulianFields.JULIAN_DAY), moment().toLocalTime().toNanoOfDay());
  }
}
