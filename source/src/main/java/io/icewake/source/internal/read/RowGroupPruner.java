package io.icewake.source.internal.read;

import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.NamedReference;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds the part of a filter by which Parquet may skip row groups without losing a match. */
final class RowGroupPruner {
  private final Schema columns;
  private final ReadSpec spec;
  private final ContentFile<?> file;

  private RowGroupPruner(Schema columns, ReadSpec spec, ContentFile<?> file) {
    this.columns = columns;
    this.spec = spec;
    this.file = file;
  }

  /** An expression that holds for every row for which {@code filter} does. */
  static Expression safePart(
      Expression filter, Schema columns, ReadSpec spec, ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET) {
      return Expressions.alwaysTrue();
    }
    return new RowGroupPruner(columns, spec, file).weaken(Expressions.rewriteNot(filter));
  }

  private Expression weaken(Expression filter) {
    if (filter instanceof And and) {
      return Expressions.and(weaken(and.left()), weaken(and.right()));
    }
    if (filter instanceof Or or) {
      return Expressions.or(weaken(or.left()), weaken(or.right()));
    }
    if (filter instanceof UnboundPredicate<?> predicate
        && predicate.term() instanceof NamedReference<?> column
        && hasTrueStatistics(columns.asStruct().field(column.name()))) {
      return switch (predicate.op()) {
        case EQ, IN, GT, GT_EQ, STARTS_WITH, NOT_NULL -> predicate;
        // Row by row, null is below every value. Statistics leave nulls out.
        case LT, LT_EQ -> Expressions.or(predicate, Expressions.isNull(column.name()));
        default -> Expressions.alwaysTrue();
      };
    }
    return Expressions.alwaysTrue();
  }

  // A column that the file lacks counts as all nulls, whatever its default or partition value.
  private boolean hasTrueStatistics(@Nullable NestedField column) {
    if (column == null || column.initialDefault() != null || isIdentitySource(column)) {
      return false;
    }
    return switch (column.type().typeId()) {
      case INTEGER, LONG, DATE, STRING, TIMESTAMP, DECIMAL -> true;
      default -> false;
    };
  }

  private boolean isIdentitySource(NestedField column) {
    return spec.partitionFields(file).stream()
        .anyMatch(field -> field.sourceId() == column.fieldId() && field.transform().isIdentity());
  }
}
