package io.icewake.sink.internal.kind;

import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Filters;
import io.icewake.source.internal.base.Refusal;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * A row filter that names its columns by field id, so that it means the same after a rename.
 *
 * @param columnsJson a flat schema of those columns, which gives the literals their types
 */
public record StoredFilter(String expressionJson, String columnsJson) {
  static StoredFilter of(Expression filter, Schema schema) {
    Map<Integer, NestedField> columns = new TreeMap<>();
    Expression byId =
        Filters.rewrite(
            filter,
            predicate -> {
              NestedField column = Columns.find(schema, predicate.ref().name());
              String id = Integer.toString(column.fieldId());
              // Binding would take a test for null on a required column as settled for ever.
              columns.put(
                  column.fieldId(),
                  NestedField.optional(
                      column.fieldId(),
                      id,
                      column.type().isPrimitiveType() ? column.type() : StructType.of()));
              return Filters.onColumn(predicate, id);
            });
    Schema flat = new Schema(List.copyOf(columns.values()));
    try {
      return new StoredFilter(
          ExpressionParser.toJson(Binder.bind(flat.asStruct(), byId, true)),
          SchemaParser.toJson(flat));
    } catch (ValidationException e) {
      throw new Refusal(
          "Cannot apply the filter: %s. Give each value its column's type", e.getMessage());
    }
  }

  /** Whether a constant of it is a value that it leaves out. */
  boolean namesWhatItLeavesOut() {
    Set<Expression.Operation> tests = EnumSet.noneOf(Expression.Operation.class);
    Filters.rewrite(
        ExpressionParser.fromJson(expressionJson, SchemaParser.fromJson(columnsJson)),
        predicate -> {
          tests.add(predicate.op());
          return predicate;
        });
    return Stream.of(
            Expression.Operation.NOT_EQ,
            Expression.Operation.NOT_IN,
            Expression.Operation.NOT_STARTS_WITH)
        .anyMatch(tests::contains);
  }

  boolean fits(Schema schema) {
    return SchemaParser.fromJson(columnsJson).columns().stream()
        .allMatch(column -> schema.findField(column.fieldId()) != null);
  }

  /** The filter in the names of a schema that it {@link #fits}. */
  Expression over(Schema schema) {
    return Filters.rewrite(
        ExpressionParser.fromJson(expressionJson, SchemaParser.fromJson(columnsJson)),
        predicate ->
            Filters.onColumn(
                predicate, schema.findColumnName(Integer.parseInt(predicate.ref().name()))));
  }
}
