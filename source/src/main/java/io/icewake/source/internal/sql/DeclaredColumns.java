package io.icewake.source.internal.sql;

import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.Schema;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Matches the columns of a SQL table with those of the Iceberg table. */
final class DeclaredColumns {
  private DeclaredColumns() {}

  /** The table's columns of those names. Refuses one that is declared with another type. */
  static Schema select(Schema table, RowType declared) {
    List<NestedField> columns = new ArrayList<>();
    for (RowType.RowField field : declared.getFields()) {
      NestedField column = Columns.find(table, field.getName());
      if (table.asStruct().field(column.fieldId()) == null || columns.contains(column)) {
        throw new Refusal(
            "Cannot declare column '%s': declare each top-level column of the table at most once",
            field.getName());
      }
      LogicalType actual = FlinkSchemaUtil.convert(column.type());
      if (!hasSameBytes(field.getType(), actual)) {
        throw new Refusal(
            "Cannot read column '%s' as %s: declare it as %s",
            field.getName(), field.getType().asSummaryString(), actual.asSummaryString());
      }
      columns.add(column);
    }
    return new Schema(columns);
  }

  private static boolean hasSameBytes(LogicalType declared, LogicalType actual) {
    if (actual.is(LogicalTypeRoot.NULL)) {
      return declared.isNullable();
    }
    if (actual.is(LogicalTypeFamily.BINARY_STRING)) {
      return declared.is(LogicalTypeFamily.BINARY_STRING);
    }
    if (declared.getTypeRoot() != actual.getTypeRoot()) {
      return false;
    }
    if (actual.isAnyOf(LogicalTypeRoot.DECIMAL) || actual.is(LogicalTypeFamily.TIMESTAMP)) {
      return declared.copy(true).equals(actual.copy(true));
    }
    if (actual.is(LogicalTypeRoot.ROW)
        && !lowerCaseNames(declared).equals(lowerCaseNames(actual))) {
      return false;
    }
    return IntStream.range(0, actual.getChildren().size())
        .allMatch(i -> hasSameBytes(declared.getChildren().get(i), actual.getChildren().get(i)));
  }

  private static List<String> lowerCaseNames(LogicalType row) {
    return LogicalTypeChecks.getFieldNames(row).stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .toList();
  }
}
