package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.Rows;
import io.icewake.testing.TableFiles;
import io.icewake.testing.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Equality deletes find exactly the rows that Iceberg's reader drops. */
class KeysTest {
  @TempDir Path folder;

  @EachWay
  void aNullMatchesOnlyANull(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, null, "a"), row(2, null, "b"), row(3, "eu", "c"));
    pair.sync();
    pair.source.equalityDelete(List.of("id", "region"), row(1, null), row(3, null));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(2, null, "b"), row(3, "eu", "c")));
  }

  @EachWay
  void olderRowsSurviveADeleteOnAColumnAddedLater(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"));
    pair.sync();
    pair.source.table().updateSchema().addColumn("note", Types.StringType.get()).commit();
    pair.source.append(row(2, "eu", "b", "x"));
    pair.sync();
    pair.source.equalityDelete(List.of("note"), row("x"));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a", null)));
  }

  @EachWay
  void anIntDeleteOfNullSparesEveryLongKey(Way way) {
    Schema schema =
        new Schema(
            optional(1, "id", Types.IntegerType.get()),
            optional(2, "data", Types.StringType.get()));
    Pair pair = Pair.in(folder, way, table -> table.schema(schema));
    pair.restart(way.options().with(KEY, way == Way.ROWS ? List.of("id") : List.of()));
    TableFiles files = pair.source.files();
    DeleteFile ofNull =
        files.equalityDeletes(
            files.partitionOf(row(null, null)), List.of(1), List.of(row(null, null)));
    pair.source.append(row(null, "null"), row(0, "zero"), row(1, "one"));
    pair.sync();
    pair.source.table().updateSchema().updateColumn("id", Types.LongType.get()).commit();
    pair.source.append(row(1L << 32, "large"));
    pair.sync();
    pair.source.commit(pair.source.table().newRowDelta().addDeletes(ofNull));
    assertThat(pair.sync())
        .isEqualTo(Rows.of(row(0L, "zero"), row(1L, "one"), row(1L << 32, "large")));
  }

  @EachWay
  void aDeleteOutlivesItsColumn(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "eu", "c"));
    pair.sync();
    pair.source.equalityDelete(List.of("data"), row("a"));
    pair.sync();
    pair.source.equalityDelete(List.of("data"), row("b"));
    pair.source.table().updateSchema().deleteColumn("data").commit();
    assertThat(pair.sync()).isEqualTo(Rows.of(row(3, "eu")));
  }

  @EachWay
  void equalityColumnsMayBeListedInAnyOrder(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.restart(way.options().with(KEY, way == Way.ROWS ? List.of("region", "id") : List.of()));
    pair.source.append(row(1, "eu", "a"), row(1, "us", "b"), row(2, "eu", "c"));
    pair.sync();
    pair.source.equalityDelete(List.of("region", "id"), row("eu", 1));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "us", "b"), row(2, "eu", "c")));
  }

  static Stream<Arguments> keys() {
    LocalDateTime noon = LocalDateTime.of(2024, 3, 31, 12, 0, 0, 1000);
    List<List<Object>> keys =
        List.of(
            row(Types.BinaryType.get(), new Values.Bytes("ff00"), new Values.Bytes("ff")),
            row(Types.FixedType.ofLength(2), new Values.Bytes("ff00"), new Values.Bytes("00ff")),
            row(Types.UUIDType.get(), new UUID(-1, 1), new UUID(1, -1)),
            row(Types.DecimalType.of(20, 2), new BigDecimal("-1.10"), new BigDecimal("1.10")),
            row(Types.DateType.get(), LocalDate.of(1969, 12, 31), LocalDate.of(2024, 2, 29)),
            row(Types.TimestampType.withoutZone(), noon, noon.plusNanos(1000)),
            row(
                Types.TimestampType.withZone(),
                noon.atOffset(ZoneOffset.UTC),
                noon.minusYears(60).atOffset(ZoneOffset.UTC)),
            row(Types.StructType.of(required(3, "part", Types.LongType.get())), row(1L), row(2L)));
    return keys.stream()
        .flatMap(
            key ->
                Stream.of(Way.ROWS, Way.KEEP, Way.RESOLVE)
                    .map(way -> Arguments.of(way, key.get(0), key.get(1), key.get(2))));
  }

  /** The build runs tests in a zone that is not UTC. */
  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("keys")
  void upsertsLeaveOneRowForAKeyOfAnyType(Way way, Type type, Object one, Object other) {
    Schema schema =
        new Schema(required(1, "key", type), optional(2, "data", Types.StringType.get()));
    String key = type.isStructType() ? "key.part" : "key";
    Pair pair =
        Pair.in(
            folder,
            way,
            table -> table.schema(schema).key(key).partitionBy(spec -> spec.bucket(key, 1)));
    pair.source.upsert(row(one, "old"), row(other, "old"));
    pair.catchUp();
    pair.source.upsert(row(one, "new"), row(other, "newer"));
    pair.catchUp();

    // Not held against the source, where Iceberg's reader misses deletes of fixed and uuid keys.
    assertThat(pair.target().rows()).isEqualTo(Rows.of(row(one, "new"), row(other, "newer")));
  }
}
