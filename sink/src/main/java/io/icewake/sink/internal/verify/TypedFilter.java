package io.icewake.sink.internal.verify;

import io.icewake.sink.internal.filter.Where;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Filters;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.StructProjection;

/**
 * A replica's filter, made anew from the words that the user typed.
 *
 * @param schema the source's schema in whose names it is
 */
record TypedFilter(Expression expression, Schema schema) {
  static TypedFilter of(ExpectedRows claim) {
    String text = claim.marker().get("icewake.filter");
    if (text == null) {
      return new TypedFilter(Expressions.alwaysTrue(), claim.source().schema());
    }
    List<TypedFilter> readings =
        SourceSchemas.newestFirst(claim.source())
            .flatMap(schema -> read(text, schema).stream())
            .toList();
    // Where a name has passed from one column to another, only the marker can say which was meant.
    Schema meant = SchemaParser.fromJson(claim.marker().get("icewake.filter.columns"));
    return readings.stream()
        .filter(reading -> reading.isOver(meant))
        .findFirst()
        .or(() -> readings.stream().findFirst())
        .orElseThrow(
            () ->
                new Refusal(
                    "Cannot verify %s: no schema of %s fits its filter \"%s\". Run replicate with --resync and another --where",
                    claim.target().name(), claim.source().name(), text));
  }

  boolean keepsAll() {
    return expression.op() == Expression.Operation.TRUE;
  }

  Set<Integer> fieldIds() {
    Set<Integer> ids = new TreeSet<>();
    Filters.rewrite(
        expression,
        predicate -> {
          ids.add(fieldId(predicate));
          return predicate;
        });
    return ids;
  }

  /** Tests generic records of columns that include the filter's. For one thread. */
  Predicate<Record> over(Schema read) {
    Schema columns = TypeUtil.select(read, fieldIds());
    Evaluator evaluator =
        new Evaluator(
            columns.asStruct(),
            Filters.rewrite(
                expression,
                predicate -> Filters.onColumn(predicate, read.findColumnName(fieldId(predicate)))));
    if (columns.columns().isEmpty()) {
      boolean always = evaluator.eval(null);
      return row -> always;
    }
    InternalRecordWrapper wrapper = new InternalRecordWrapper(read.asStruct());
    StructProjection projection = StructProjection.create(read, columns);
    return row -> evaluator.eval(projection.wrap(wrapper.wrap(row)));
  }

  private int fieldId(UnboundPredicate<?> predicate) {
    return Columns.find(schema, predicate.ref().name()).fieldId();
  }

  private boolean isOver(Schema meant) {
    return meant.columns().stream()
            .map(NestedField::fieldId)
            .collect(Collectors.toSet())
            .equals(fieldIds())
        && meant.columns().stream()
            .allMatch(
                column ->
                    column.type().isNestedType()
                        || column.type().equals(schema.findType(column.fieldId())));
  }

  /** The Java API stores its expression as JSON. */
  private static Optional<TypedFilter> read(String text, Schema schema) {
    try {
      TypedFilter filter =
          new TypedFilter(
              text.startsWith("{")
                  ? ExpressionParser.fromJson(text)
                  : Where.parse(text).resolve(schema),
              schema);
      var unused = filter.over(schema);
      return Optional.of(filter);
    } catch (Refusal | ValidationException unfit) {
      return Optional.empty();
    }
  }
}
