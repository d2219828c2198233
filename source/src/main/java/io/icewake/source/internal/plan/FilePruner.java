package io.icewake.source.internal.plan;

import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Filters;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Rules out the data files whose partition has no row that passes a filter. A manifest's bounds are
 * not asked, as nothing would notice a wrong one: readers skip by the statistics in each file.
 */
final class FilePruner {
  private final Map<Integer, PartitionSpec> specs;
  private final Expression filter;
  private final Map<Integer, Evaluator> partitions = new ConcurrentHashMap<>();

  FilePruner(Table table, PlanOptions options) {
    specs = table.specs();
    filter =
        Filters.rewrite(
            options.filter(), predicate -> relax(predicate, options.schema(), table.schema()));
  }

  boolean mayMatch(DataFile file) {
    return filter.op() == Expression.Operation.TRUE
        || partitions
            .computeIfAbsent(file.specId(), this::partitionEvaluator)
            .eval(file.partition());
  }

  private Evaluator partitionEvaluator(int specId) {
    PartitionSpec spec = Objects.requireNonNull(specs.get(specId));
    return new Evaluator(spec.partitionType(), Projections.inclusive(spec).project(filter));
  }

  /**
   * Restates a predicate in today's names. Row by row, Iceberg sorts null first and NaN last, while
   * partitions leave both out; a row must pass or fail the same way in whichever file it lies.
   */
  private static Expression relax(UnboundPredicate<?> predicate, Schema named, Schema current) {
    NestedField field = Columns.find(named, predicate.ref().name());
    String name = current.findColumnName(field.fieldId());
    if (name == null || !field.type().equals(current.findType(field.fieldId()))) {
      return Expressions.alwaysTrue();
    }
    Expression renamed = Filters.onColumn(predicate, name);
    boolean floating =
        field.type().typeId() == Type.TypeID.FLOAT || field.type().typeId() == Type.TypeID.DOUBLE;
    return switch (predicate.op()) {
      case LT, LT_EQ -> Expressions.or(renamed, Expressions.isNull(name));
      case GT, GT_EQ -> floating ? Expressions.or(renamed, Expressions.isNaN(name)) : renamed;
      default -> renamed;
    };
  }
}
