package io.icewake.source.internal.sql;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.flink.FlinkFilters;
import org.apache.iceberg.flink.FlinkSchemaUtil;

/** Converts the SQL filters that Iceberg evaluates without losing a row that Flink would keep. */
final class PushedFilters {
  private PushedFilters() {}

  static Optional<Expression> convert(ResolvedExpression filter, RowType declared) {
    if (!comparesAlike(filter)) {
      return Optional.empty();
    }
    try {
      Optional<Expression> converted = FlinkFilters.convert(filter);
      RowType comparable =
          new RowType(
              declared.getFields().stream()
                  .filter(field -> comparesAlike(field.getType()))
                  .toList());
      converted.ifPresent(
          expression ->
              Binder.bind(FlinkSchemaUtil.convert(comparable).asStructType(), expression, true));
      return converted;
    } catch (ValidationException | IllegalArgumentException unconvertibleLiteral) {
      return Optional.empty();
    }
  }

  private static boolean comparesAlike(ResolvedExpression expression) {
    if (expression instanceof FieldReferenceExpression field) {
      return comparesAlike(field.getOutputDataType().getLogicalType());
    }
    List<ResolvedExpression> operands = expression.getResolvedChildren();
    return operands.stream().map(PushedFilters::kind).distinct().count() <= 1
        && operands.stream().allMatch(PushedFilters::comparesAlike);
  }

  /**
   * Operands of one kind need no conversion. Between others Flink converts by rules of its own,
   * such as the session's time zone.
   */
  private static String kind(ResolvedExpression operand) {
    LogicalType type = operand.getOutputDataType().getLogicalType();
    if (type.is(LogicalTypeFamily.TIMESTAMP)) {
      return type.getTypeRoot()
          + (LogicalTypeChecks.getPrecision(type) > 6 ? " in nanoseconds" : "");
    }
    return Stream.of(LogicalTypeFamily.INTEGER_NUMERIC, LogicalTypeFamily.CHARACTER_STRING)
        .filter(type::is)
        .map(LogicalTypeFamily::name)
        .findFirst()
        .orElse(type.getTypeRoot().name());
  }

  /** The two differ on NaN and -0.0, on a decimal's scale, and on the finest units of time. */
  private static boolean comparesAlike(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case BOOLEAN, INTEGER, BIGINT, VARCHAR, DATE -> true;
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          LogicalTypeChecks.getPrecision(type) == 6;
      default -> false;
    };
  }
}
