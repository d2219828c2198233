package io.icewake.cli.internal.changes;

import java.util.Collections;
import java.util.Set;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.Schema;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Prints an upsert's {@code +U} as a delete that holds only the key, and then the new row. */
record KeyDeletes(Printer printer, Schema columns, Set<Integer> keyIds) implements Printer {
  @Override
  public int add(RowData change) {
    int characters = 0;
    if (change.getRowKind() == RowKind.UPDATE_AFTER) {
      GenericRowData delete = keyOf(change, columns.asStruct());
      delete.setRowKind(RowKind.DELETE);
      characters = printer.add(delete);
    }
    return characters + printer.add(change);
  }

  @Override
  public String takePage() {
    return printer.takePage();
  }

  private GenericRowData keyOf(RowData row, StructType type) {
    GenericRowData key = new GenericRowData(row.getArity());
    for (int i = 0; i < type.fields().size(); i++) {
      NestedField field = type.fields().get(i);
      if (row.isNullAt(i)) {
        continue;
      }
      if (keyIds.contains(field.fieldId())) {
        key.setField(
            i,
            RowData.createFieldGetter(FlinkSchemaUtil.convert(field.type()), i)
                .getFieldOrNull(row));
      } else if (field.type() instanceof StructType struct
          && !Collections.disjoint(keyIds, TypeUtil.getProjectedIds(struct))) {
        key.setField(i, keyOf(row.getRow(i, struct.fields().size()), struct));
      }
    }
    return key;
  }
}
