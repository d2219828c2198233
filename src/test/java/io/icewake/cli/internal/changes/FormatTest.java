package io.icewake.cli.internal.changes;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.testing.PublicTables;
import io.icewake.testing.StockReader;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;

class FormatTest {
  /** Each format can spell every value that other engines have written. */
  @PublicTables.Each
  void printsEveryRowOfAPublicTable(String name) throws Exception {
    Table table = PublicTables.load(name);
    Schema schema = table.schema();
    List<RowData> rows = new ArrayList<>();
    RowDataSerializer copier = new RowDataSerializer(FlinkSchemaUtil.convert(schema));
    ChangeReader reader =
        new ChangeReader(table.io(), ReadSpec.of(table, schema, schema, Expressions.alwaysTrue()));
    for (FileScanTask task : StockReader.tasks(table, table.currentSnapshot())) {
      try (CloseableIterable<RowData> read =
          reader.inserts(DataChangeTask.added(task.file(), task.deletes()))) {
        read.forEach(
            row ->
                rows.add(new JoinedRowData(copier.toBinaryRow(row).copy(), GenericRowData.of(1L))));
      }
    }

    for (Format format : Format.values()) {
      Printer printer = format.printer(schema);
      rows.forEach(printer::add);

      List<String> lines = printer.takePage().lines().skip(format == Format.TABLE ? 1 : 0).toList();
      assertThat(lines).as("%s", format).hasSameSizeAs(rows);
      for (String line : format == Format.JSONL ? lines : List.<String>of()) {
        assertThat(new ObjectMapper().readTree(line).get("row").fieldNames())
            .toIterable()
            .containsExactlyElementsOf(schema.columns().stream().map(NestedField::name).toList());
      }
    }
  }
}
