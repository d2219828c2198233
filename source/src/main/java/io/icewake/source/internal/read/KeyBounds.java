package io.icewake.source.internal.read;

import io.icewake.source.internal.file.ValueRange;
import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Turns the range of some keys into a hint for skipping row groups. */
final class KeyBounds {
  private static final int MAX_FILES = 64;

  private KeyBounds() {}

  /** An expression that holds for every row that one of the files deletes. */
  static Expression of(List<DeleteFile> deletes, Schema columns) {
    if (deletes.size() > MAX_FILES) {
      return Expressions.alwaysTrue();
    }
    Expression any = Expressions.alwaysFalse();
    for (DeleteFile delete : deletes) {
      Expression all = Expressions.alwaysTrue();
      for (NestedField column : columns.columns()) {
        if (canBound(column) && delete.equalityFieldIds().contains(column.fieldId())) {
          all = Expressions.and(all, of(column, ValueRange.of(delete, column)));
        }
      }
      any = Expressions.or(any, all);
    }
    return any;
  }

  static boolean canBound(NestedField column) {
    Type.TypeID type = column.type().typeId();
    return type == Type.TypeID.INTEGER || type == Type.TypeID.LONG || type == Type.TypeID.STRING;
  }

  /** An expression that holds for every value in the range. */
  static Expression of(NestedField column, ValueRange range) {
    return range.mayHaveNull() || range.lower() == null || range.upper() == null
        ? Expressions.alwaysTrue()
        : Expressions.and(
            Expressions.greaterThanOrEqual(column.name(), range.lower()),
            Expressions.lessThanOrEqual(column.name(), range.upper()));
  }
}
