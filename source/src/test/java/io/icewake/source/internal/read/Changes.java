package io.icewake.source.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.plan.PassThrough;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlanner;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import io.icewake.testing.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/** The rows that a window inserts and deletes. */
record Changes(Rows inserts, Rows deletes) {
  /** What the planner and the reader make of a window, in the table's current schema. */
  static Changes read(Table table, Snapshot from, Snapshot to) {
    return read(table, from, to, table.schema(), Expressions.alwaysTrue(), 1);
  }

  /** Reads each file as a number of byte ranges of equal length. */
  static Changes read(
      Table table, Snapshot from, Snapshot to, Schema schema, Expression filter, int ranges) {
    return read(
        new ChangeReader(table.io(), ReadSpec.of(table, schema, table.schema(), filter)),
        table,
        from,
        to,
        schema,
        ranges);
  }

  static Changes read(
      ChangeReader reader, Table table, Snapshot from, Snapshot to, Schema schema, int ranges) {
    List<List<Object>> inserts = new ArrayList<>();
    List<List<Object>> deletes = new ArrayList<>();
    for (DataChangeTask task : plan(table, from, to)) {
      for (int i = 0; i < ranges; i++) {
        long start = task.length() * i / ranges;
        DataChangeTask range = task.range(start, task.length() * (i + 1) / ranges - start);
        inserts.addAll(list(schema, reader.inserts(range)));
        deletes.addAll(list(schema, reader.deletes(range)));
      }
    }
    return new Changes(Rows.copyOf(inserts), Rows.copyOf(deletes));
  }

  /** The rows at the table's head, as the reader loads them. */
  static Rows load(TestTable table) {
    return read(table.table(), null, table.head()).inserts();
  }

  /** The difference of two reads. */
  static Changes between(Rows before, Rows after) {
    return new Changes(after, before).net();
  }

  static List<DataChangeTask> plan(Table table, Snapshot from, Snapshot to) {
    PlanOptions options =
        new PlanOptions(table.schema(), Expressions.alwaysTrue(), PassThrough.none());
    return new WindowPlanner()
        .plan(table, new Window(from, to), options).tasks().stream()
            .map(DataChangeTask.class::cast)
            .toList();
  }

  static ReadSpec wholeRows(Table table) {
    return ReadSpec.of(table, table.schema(), table.schema(), Expressions.alwaysTrue());
  }

  static ChangeReader reader(TestTable table) {
    return new ChangeReader(table.table().io(), wholeRows(table.table()));
  }

  static List<List<Object>> list(Schema schema, CloseableIterable<RowData> rows) {
    List<List<Object>> values = new ArrayList<>();
    try (rows) {
      for (RowData row : rows) {
        assertThat(row.getArity()).isEqualTo(schema.columns().size());
        values.add(Values.of(schema, row));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return values;
  }

  /** Without the rows that only moved between files. */
  Changes net() {
    return new Changes(inserts.minus(deletes), deletes.minus(inserts));
  }
}
