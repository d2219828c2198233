package io.icewake.source.internal.read;

import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.source.internal.base.Refusal;
import io.icewake.testing.TestTable;
import io.icewake.testing.Values;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeletedKeysTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
  void keysTakeTheRowLayoutAndIgnoreTheFilter(FileFormat format) {
    StructType owner =
        StructType.of(
            required(3, "name", Types.StringType.get()), required(4, "id", Types.LongType.get()));
    Schema schema =
        new Schema(required(1, "data", Types.StringType.get()), required(2, "owner", owner));
    TestTable table = TestTable.at(folder).schema(schema).fileFormat(format).create();
    table.equalityDelete(List.of("owner.id"), row(7L), row(8L));

    assertThat(keys(table, schema, Expressions.equal("data", "x")))
        .containsExactly(row(null, row(null, 7L)), row(null, row(null, 8L)));
    KeyDeleteTask task = new KeyDeleteTask(table.deleteFiles().get(0));
    assertThat(
            CloseableIterable.transform(
                Changes.reader(table).keys(task, RowModel.GENERIC), Record::copy))
        .containsExactly(
            Values.toRecord(schema, row(null, row(null, 7L))),
            Values.toRecord(schema, row(null, row(null, 8L))));
  }

  @Test
  void keysOutsideThePartitionOfTheirFileAreLeftOut() {
    TestTable table =
        TestTable.at(folder)
            .partitionBy(spec -> spec.truncate("id", 10).identity("region"))
            .create();
    table.equalityDeleteIn(
        row(10, "eu"),
        List.of("id", "region"),
        row(9, "eu"),
        row(10, "eu"),
        row(11, "us"),
        row(12, null),
        row(19, "eu"));
    table.table().updateSchema().updateColumn("id", Types.LongType.get()).commit();

    assertThat(keys(table, table.table().schema(), Expressions.alwaysTrue()))
        .containsExactly(row(10L, "eu", null), row(19L, "eu", null));
  }

  @Test
  void aRowSchemaWithoutTheKeyIsRefused() {
    TestTable table = TestTable.at(folder).create();
    table.deleteKeys(1);

    assertThatThrownBy(() -> keys(table, TestTable.SCHEMA.select("data"), Expressions.alwaysTrue()))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("key column id");
  }

  private static List<List<Object>> keys(TestTable table, Schema schema, Expression filter) {
    Table source = table.table();
    ChangeReader reader =
        new ChangeReader(source.io(), ReadSpec.of(source, schema, source.schema(), filter));
    return Changes.list(schema, reader.keys(new KeyDeleteTask(table.deleteFiles().get(0))));
  }
}
