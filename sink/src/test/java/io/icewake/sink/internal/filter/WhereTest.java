package io.icewake.sink.internal.filter;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.source.internal.base.Refusal;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WhereTest {
  private static final Types.StructType ADDRESS =
      Types.StructType.of(required(30, "city", Types.StringType.get()));
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "n", Types.LongType.get()),
          optional(3, "name", Types.StringType.get()),
          optional(4, "price", Types.DecimalType.of(6, 2)),
          optional(5, "ratio", Types.DoubleType.get()),
          optional(6, "active", Types.BooleanType.get()),
          optional(7, "date", Types.DateType.get()),
          optional(8, "time", Types.TimeType.get()),
          optional(9, "ts", Types.TimestampType.withoutZone()),
          optional(10, "tstz", Types.TimestampType.withZone()),
          optional(11, "nanos", Types.TimestampNanoType.withoutZone()),
          optional(12, "uuid", Types.UUIDType.get()),
          optional(13, "raw", Types.BinaryType.get()),
          optional(14, "address", ADDRESS),
          optional(15, "order total", Types.FloatType.get()),
          optional(16, "größe", Types.IntegerType.get()),
          optional(17, "value", Types.IntegerType.get()),
          optional(18, "order", Types.IntegerType.get()),
          optional(19, "tags", Types.ListType.ofOptional(31, Types.StringType.get())));

  /** Row 0 is null wherever it can be. */
  private static final List<Record> ROWS =
      List.of(
          GenericRecord.create(SCHEMA).copy("id", 0),
          row(1, -5, "a_b", "1.00", -0.0, "2026-01-30T23:30:00", "Oslo"),
          row(2, 1, "O'Neil == x", "1.01", 1.5, "2026-01-31T00:00:00", "Rome"),
          row(3, Long.MAX_VALUE, "abc", "-20.50", Double.NaN, "2026-01-31T13:45:00.5", "Oslo"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          n = 1 | 2
          n==1 | 2
          N = '1' | 2
          WHERE n = 1; | 2
          n=-5 | 1
          n < 1 | 1
          n <= 1 | 1 2
          n > -5 | 2 3
          n >= +1 | 2 3
          1 > n | 1
          (n) = (1) | 2
          n IN (1, -5) | 1 2
          n in (1) and id = 2 or id = 3 | 2 3
          id = 3 or n in (1) and id = 2 | 2 3
          n BETWEEN -5 AND 1 AND id > 1 | 2
          id = 1 OR id = 2 AND n = 1 | 1 2
          (id = 1 OR id = 2) AND n = 1 | 2
          NOT id = 1 AND id < 3 | 0 2
          id = 2 && n = 1 | 2
          active | 1 3
          active = TRUE | 1 3
          active = 'false' | 2
          (active OR id = 0) AND TRUE | 0 1 3
          name = 'O''Neil == x' | 2
          name = "abc" | 3
          name = '' |
          name = 'x'' OR ''1''=''1' |
          name LIKE 'a%' | 1 3
          name LIKE 'a\\_%' | 1
          name LIKE 'a!_%' ESCAPE '!' | 1
          name LIKE 'abc' | 3
          name LIKE '%' | 1 2 3
          uuid = '00000000-0000-0000-0000-000000000002' | 2
          raw = X'03' | 3
          address.city = 'Oslo' | 1 3
          "address"."city" = 'Rome' | 2
          `Address.City` = 'Rome' | 2
          "order total" = 0.1 | 1
          order = 2 | 2
          order NOT IN (1, 3) | 2
          größe = 2 | 2
          value = 2 | 2
          """)
  void selectsWhatSqlWould(String where, String ids) {
    assertSelects(where, ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          n != 1 | 1 3
          n <> 1 | 1 3
          NOT n = 1 | 1 3
          NOT (n > 1) | 1 2
          NOT (NOT (n < 1)) | 1
          n NOT IN (1, -5) | 3
          NOT n NOT IN (1, -5) | 1 2
          n NOT BETWEEN 0 AND 1 | 1 3
          NOT (n = 1 AND id = 2) | 0 1 3
          NOT (n = 1 OR id = 1) | 3
          name NOT LIKE 'a%' | 2
          NOT active | 2
          active IS NOT TRUE | 0 2
          active IS FALSE | 2
          n IS NULL | 0
          n IS NOT NULL | 1 2 3
          NOT n IS NULL | 1 2 3
          address IS NULL | 0
          address.city != 'Oslo' | 2
          address.city IS NULL | 0
          """)
  void nullIsNeitherTrueNorFalse(String where, String ids) {
    assertSelects(where, ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          price = 1 | 1
          price = 1.010 | 2
          price IN (1.0, 1.005, -20.5) | 1 3
          price = 1.005 |
          price != 1.005 | 1 2 3
          price < 1.005 | 1 3
          price >= 1.001 | 2
          price < 1e50 | 1 2 3
          id > 1.5 | 2 3
          id < 5000000000 | 0 1 2 3
          n = 9223372036854775807 | 3
          n >= 9223372036854775808 |
          n < 9223372036854775808 | 1 2 3
          n <= -9223372036854775809 |
          n > 9223372036854775806.5 | 3
          ratio = 0 | 1
          ratio < 0 |
          ratio >= 0 | 1 2
          ratio > 0 | 2
          ratio != 1.5 | 1 3
          """)
  void numbersAreComparedWithoutRounding(String where, String ids) {
    assertSelects(where, ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          date = '2026-01-31' | 2 3
          date < DATE '2026-01-31' | 1
          date >= '2026-01-30 12:00' | 2 3
          time > TIME '13:45' | 1 3
          time = '00:00:00' | 2
          ts >= '2026-01-31' | 2 3
          ts = '2026-01-31 13:45:00.5' | 3
          ts = TIMESTAMP '2026-01-31T00:00:00' | 2
          ts = '2026-01-31T00:00Z' | 2
          ts < '2026-01-31 00:00:00.0000001' | 1 2
          tstz = '2026-01-31 00:00:00' | 2
          tstz = '2026-01-31T01:00:00+01:00' | 2
          tstz = TIMESTAMP '2026-01-30 19:00:00 -05' | 2
          tstz = TIMESTAMPTZ '2026-01-31 00:00:00 UTC' | 2
          tstz = TIMESTAMP WITH TIME ZONE '2026-01-31 01:00 Europe/Oslo' | 2
          nanos > '2026-01-31 13:45:00.499999999' | 3
          nanos < '9999-12-31' | 1 2 3
          """)
  void datesAndTimesTakeEveryUsualSpelling(String where, String ids) {
    assertSelects(where, ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~ ~ | empty
          n = | Cannot parse --where
          (n = 1 | Cannot parse --where
          n = 1 n = 2 | Cannot parse --where near
          n = 1; DROP TABLE t | near ';'
          name = 'abc | Cannot parse --where
          nope = 1 | Cannot find column 'nope'
          name = abc | 'single quotes'
          name = "id" | 'single quotes'
          name = 5 | write text in 'single quotes'
          n = id | give a constant
          n = NULL | IS NULL
          n NOT IN (1, NULL) | IS NULL
          n = 'abc' | write a number
          n = 1e-999999999 | write a number
          n + 1 = 2 | plain column
          upper(name) = 'A' | plain column
          tags[1] = 'a' | plain column
          n IN (SELECT 1) | Cannot
          date = 2026-01-31 | 'single quotes'
          date = '2026-02-30' | write a date
          date = '01/02/2026' | write a date
          ts > now() | give a constant
          ts = '2026-01-31 00:00+01:00' | without a zone
          name LIKE '%b' | only wildcard
          name LIKE 'a_%' | only wildcard
          name ILIKE 'a%' | --where takes
          n LIKE '1%' | Cannot use LIKE
          n | Compare it with a value
          tags.element = 'a' | list or a map
          address = 'Oslo' | IS NULL or IS NOT NULL
          """)
  void refusesInOneLineWithTheRemedy(String where, String remedy) {
    assertThatThrownBy(() -> Where.parse(where).resolve(SCHEMA))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(remedy)
        .hasMessageNotContaining("\n");
  }

  @Test
  void worksUpToItsLimitsAndRefusesPastThem() {
    assertSelects("(id = 9 OR ".repeat(16) + "id = 1" + ")".repeat(16), "1");
    assertSelects("(".repeat(16) + "id = 1" + ")".repeat(16), "1");
    assertSelects("id = 9 OR ".repeat(500) + "id = 1", "1");
    assertSelects(
        IntStream.range(-5000, 0)
            .mapToObj(String::valueOf)
            .collect(Collectors.joining(", ", "n IN (", ")")),
        "1");

    assertThatThrownBy(() -> Where.parse("(".repeat(16) + "id = = 1" + ")".repeat(16)))
        .hasMessageContaining("Cannot parse");
    assertThatThrownBy(() -> Where.parse("(".repeat(17) + "id = 1" + ")".repeat(17)))
        .hasMessageContaining("16 deep");
    assertThatThrownBy(() -> Where.parse("id = 9 OR ".repeat(501) + "id = 1"))
        .hasMessageContaining("500 operators");
  }

  @Test
  void takesNoBreakSpacesAsBlanksOutsideQuotes() {
    assertSelects("id\u00a0=\u00a02\u00a0OR\u202fname = 'a\u00a0b'", "2");
  }

  @Test
  void travelsToAClusterAsItsOwnWords() {
    RowFilter filter = Where.parse("  n == 1 ");
    RowFilter copy =
        SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(filter));

    assertThat(copy).isEqualTo(filter);
    assertThat(copy.text()).isEqualTo("n == 1");
  }

  private static void assertSelects(String where, String ids) {
    Evaluator evaluator = new Evaluator(SCHEMA.asStruct(), Where.parse(where).resolve(SCHEMA));
    InternalRecordWrapper wrapper = new InternalRecordWrapper(SCHEMA.asStruct());
    assertThat(ROWS.stream().filter(row -> evaluator.eval(wrapper.wrap(row))))
        .map(row -> row.getField("id").toString())
        .as(where)
        .isEqualTo(ids == null ? List.of() : Arrays.asList(ids.split(" ")));
  }

  private static Record row(
      int id, long n, String name, String price, double ratio, String moment, String city) {
    LocalDateTime ts = LocalDateTime.parse(moment);
    Object[] values = {
      id,
      n,
      name,
      new BigDecimal(price),
      ratio,
      id % 2 == 1,
      LocalDate.from(ts),
      LocalTime.from(ts),
      ts,
      ts.atOffset(ZoneOffset.UTC),
      ts,
      new UUID(0, id),
      ByteBuffer.wrap(new byte[] {(byte) id}),
      GenericRecord.create(ADDRESS).copy("city", city),
      id / 10f,
      id,
      id,
      id
    };
    Record row = GenericRecord.create(SCHEMA);
    for (int i = 0; i < values.length; i++) {
      row.set(i, values[i]);
    }
    return row;
  }
}
