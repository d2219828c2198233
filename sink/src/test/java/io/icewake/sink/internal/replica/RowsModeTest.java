package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;
import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to rewriting rows. */
class RowsModeTest {
  @TempDir Path folder;

  @Test
  void fillsAnEmptyTargetByColumnName() {
    Schema own =
        new Schema(
            optional(1, "DATA", Types.StringType.get()),
            optional(2, "extra", Types.LongType.get()),
            optional(3, "id", Types.IntegerType.get()),
            optional(4, "region", Types.StringType.get()));
    TestTable target =
        TestTable.at(folder.resolve("target"))
            .schema(own)
            .partitionBy(spec -> spec.identity("region"))
            .create();
    Pair pair = Pair.in(folder, Way.ROWS).restart(Options.by(Caller.FLAG));
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.catchUp();
    // A bare key does not say which partition holds the old row, and the target has no other spec.
    pair.source.delta().upsert(row(1, "us", "moved")).delete(row(2, "eu", "b")).commit();
    pair.catchUp();

    assertThat(target.rows()).isEqualTo(Rows.of(row("moved", null, 1, "us")));
    assertThat(target.table().spec().fields()).map(PartitionField::name).containsExactly("region");
  }

  @Test
  void refusesATargetThatLacksAColumnOrHasAnotherType() {
    TestTable target =
        TestTable.at(folder.resolve("target"))
            .schema(
                new Schema(
                    required(1, "id", Types.IntegerType.get()),
                    optional(2, "data", Types.DateType.get())))
            .create();
    Pair pair = Pair.in(folder, Way.ROWS);
    pair.source.append(row(1, "eu", "a"));

    pair.assertRefuses("no column region", "--columns");
    pair.restart(Way.ROWS.options().with(COLUMNS, List.of("id", "data")))
        .assertRefuses("data", "string", "date");
    assertThat(target.head()).isNull();
  }

  @Test
  void retractsARowThatLeavesTheFilterAlsoAfterARename() {
    Pair pair =
        Pair.in(folder, Way.ROWS)
            .restart(
                Way.ROWS
                    .options()
                    .with(WHERE, new InRegion())
                    .with(COLUMNS, List.of("data", "id")));
    pair.source.append(row(1, "eu", "a"), row(2, "us", "b"), row(3, "eu", "c"));
    pair.catchUp();
    pair.source.table().updateSchema().renameColumn("region", "zone").commit();
    pair.source.upsert(row(1, "us", "left"), row(2, "eu", "came"));
    pair.catchUp();

    assertThat(pair.target().rows()).isEqualTo(Rows.of(row("came", 2), row("c", 3)));
  }

  @Test
  void scopesADeleteToItsPartitionWhenTheKeyDecidesIt() {
    Pair pair =
        Pair.in(folder, Way.ROWS)
            .restart(
                Way.ROWS
                    .options()
                    .with(PARTITION_BY, "bucket(4, id)")
                    .with(FILE_FORMAT, FileFormat.ORC));
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.sync();
    pair.source.upsert(row(1, "eu", "a2"));
    pair.sync();

    assertThat(pair.target().deleteFiles())
        .singleElement()
        .matches(file -> file.partition().size() == 1);
    assertThat(pair.target().dataFiles()).allMatch(file -> file.format() == FileFormat.ORC);
  }

  @Test
  void writesOneFileForEachOfMorePartitionsThanItKeepsOpen() {
    Pair pair = Pair.in(folder, Way.ROWS).restart(Way.ROWS.options().with(PARTITION_BY, "region"));
    pair.source.appendAll(
        IntStream.range(0, 600).mapToObj(id -> row(id, "r" + id % 300, "a")).toList());
    pair.sync();

    assertThat(pair.target().dataFiles()).hasSize(300);
  }

  @ParameterizedTest
  @CsvSource({"AVRO,ORC", "PARQUET,ORC", "ORC,AVRO", "AVRO,PARQUET"})
  void noValueIsOverwrittenByTheNextOnItsWayToAnotherFormat(FileFormat from, FileFormat to) {
    Schema schema =
        new Schema(
            required(1, "id", Types.StringType.get()),
            optional(2, "code", Types.FixedType.ofLength(1)),
            optional(3, "blob", Types.BinaryType.get()));
    Pair pair =
        Pair.in(folder, Way.ROWS, table -> table.schema(schema).key("id").fileFormat(from))
            .restart(Way.ROWS.options().with(FILE_FORMAT, to));
    pair.source.appendAll(
        IntStream.range(0, 5)
            .mapToObj(n -> row("k" + n, new byte[] {(byte) n}, new byte[] {(byte) n}))
            .toList());
    pair.sync();
    pair.source.deleteKeys("k1", "k2");

    assertThat(pair.sync().size()).isEqualTo(3);
  }

  @Test
  void keepsTheMicrosecondsOfATime() throws IOException {
    LocalTime time = LocalTime.of(1, 2, 3, 456_789_000);
    Pair pair =
        Pair.in(
            folder,
            Way.ROWS,
            table -> table.schema(new Schema(required(1, "at", Types.TimeType.get()))).key("at"));
    pair.source.append(row(time), row(time.plusNanos(1000)));
    pair.catchUp();
    pair.source.deleteKeys(time.plusNanos(1000));
    pair.catchUp();

    try (CloseableIterable<Record> rows = IcebergGenerics.read(pair.target().table()).build()) {
      assertThat(rows).map(row -> row.get(0)).containsExactly(time);
    }
  }

  @Test
  void followsTheColumnThatTakesAChosenOnesName() {
    Pair pair =
        Pair.in(folder, Way.ROWS)
            .restart(Way.ROWS.options().with(COLUMNS, List.of("id", "region")));
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();

    pair.source.table().updateSchema().deleteColumn("region").commit();
    pair.source.table().updateSchema().renameColumn("data", "region").commit();
    pair.restart(Way.ROWS.options().with(COLUMNS, List.of("id", "region")));

    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "a")));
  }

  @Test
  void keepsAChosenPartitioningWhenTheOptionIsLeftOut() {
    Pair pair =
        Pair.in(folder, Way.ROWS).restart(Way.ROWS.options().with(PARTITION_BY, "bucket(4, id)"));
    pair.source.append(row(1, "eu", "a"));
    pair.sync();

    pair.source.table().updateSpec().addField("region").commit();
    pair.source.append(row(2, "us", "b"));
    pair.restart(Way.ROWS.options()).sync();

    assertThat(pair.target().table().spec().fields())
        .map(field -> field.transform().toString())
        .containsExactly("bucket[4]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"float", "double"})
  void refusesAFloatingPointKey(String type) {
    Schema schema = new Schema(required(1, "weight", Types.fromPrimitiveString(type)));
    Pair pair =
        Pair.in(folder, Way.ROWS, table -> table.schema(schema))
            .restart(Way.ROWS.options().with(KEY, List.of("weight")));

    pair.assertRefuses("weight", type, "--key");
    assertThat(pair.targetFolder()).doesNotExist();
  }

  private record InRegion() implements RowFilter {
    @Override
    public String text() {
      return "region = 'eu'";
    }

    @Override
    public Expression resolve(Schema schema) {
      return Expressions.equal("region", "eu");
    }
  }
}
