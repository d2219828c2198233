package io.icewake.source.internal.read;

import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Reads an equality delete file as rows that are null outside the key. */
final class DeletedKeys {
  private DeletedKeys() {}

  static <T> CloseableIterator<T> read(
      FileIO io, ReadSpec spec, DeleteFile delete, RowModel<T> model) {
    Set<Integer> ids = Set.copyOf(delete.equalityFieldIds());
    for (int id : ids) {
      if (spec.rowSchema().findField(id) == null) {
        throw new Refusal(
            "Cannot read the keys in %s: the columns being read lack key column %s. Include it.",
            delete.location(), spec.allColumns().findColumnName(id));
      }
    }
    TableFile file = new TableFile(io, spec, delete);
    Schema key = TypeUtil.select(spec.rowSchema(), ids);
    StructType layout = spec.rowSchema().asStruct();
    // A delete reaches only its own partition, so a key that belongs to another deletes nothing.
    Positions wanted = Positions.allBut(StrayRows.of(file, spec, key, ByteRange.WHOLE));
    return CloseableIterator.transform(
        file.rows(model, key, ByteRange.WHOLE, wanted), spreader(model, key.asStruct(), layout));
  }

  /** Copies the fields of a key into one reused row of a wider layout. */
  private static <T> UnaryOperator<T> spreader(
      RowModel<T> model, StructType key, StructType layout) {
    int[] targets = new int[key.fields().size()];
    List<UnaryOperator<Object>> copiers = new ArrayList<>();
    for (int i = 0; i < targets.length; i++) {
      NestedField field = key.fields().get(i);
      NestedField target = layout.field(field.fieldId());
      targets[i] = layout.fields().indexOf(target);
      if (field.type().isStructType()) {
        UnaryOperator<T> nested =
            spreader(model, field.type().asStructType(), target.type().asStructType());
        copiers.add(value -> nested.apply(model.rowClass().cast(value)));
      } else {
        copiers.add(UnaryOperator.identity());
      }
    }
    T spread = model.newRow(layout);
    return row -> {
      for (int i = 0; i < targets.length; i++) {
        Object value = model.get(row, i);
        model.set(spread, targets[i], value == null ? null : copiers.get(i).apply(value));
      }
      return spread;
    };
  }
}
