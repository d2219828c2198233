package io.icewake.sink.internal.filter;

import static org.apache.iceberg.expressions.Expressions.alwaysFalse;
import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.notNaN;
import static org.apache.iceberg.expressions.Expressions.notNull;

import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;

/** The tests on one column. Null passes none but IS NULL, though Iceberg sorts it first. */
record FilterColumn(String name, Type type) {
  private static final Pattern QUOTED_PART = Pattern.compile("\"([^\"]*)\"|`([^`]*)`");

  static FilterColumn find(Schema schema, String typed) {
    String unquoted =
        QUOTED_PART
            .matcher(typed.replace("\"\"", "\0"))
            .replaceAll(part -> Matcher.quoteReplacement(part.group(part.group(1) != null ? 1 : 2)))
            .replace('\0', '"');
    NestedField field =
        Columns.find(schema, unquoted, Phrase.of(". %s takes the source's", Where.OPTION));
    String name = schema.findColumnName(field.fieldId());
    if (schema.accessorForField(field.fieldId()) == null) {
      throw new Refusal(
          "Cannot filter on %s: it lies in a list or a map. Use a column with one value a row",
          name);
    }
    return new FilterColumn(name, field.type());
  }

  Expression isNull() {
    return Expressions.isNull(name);
  }

  Expression is(boolean value) {
    if (type.typeId() != TypeID.BOOLEAN) {
      throw new Refusal(
          "Cannot use %s as a condition: it is of type %s. Compare it with a value", name, type);
    }
    return Expressions.equal(name, value);
  }

  Expression compare(Operation op, Constant constant) {
    if (op == Operation.EQ || op == Operation.NOT_EQ) {
      return in(List.of(constant), op == Operation.NOT_EQ);
    }
    Neighbors value = Neighbors.of(constant, this);
    boolean below = op == Operation.LT || op == Operation.LT_EQ;
    Operation exactOp = value.equal().isEmpty() ? (below ? Operation.LT_EQ : Operation.GT_EQ) : op;
    Object limit =
        exactOp == Operation.LT_EQ || exactOp == Operation.GT ? value.floor() : value.ceiling();
    if (limit == null) {
      return alwaysFalse();
    }
    Expression test = and(notNull(name), Expressions.predicate(exactOp, name, limit));
    // Iceberg sorts NaN last, yet skips files by bounds that leave it out. It must pass in neither.
    boolean floating = type.typeId() == TypeID.FLOAT || type.typeId() == TypeID.DOUBLE;
    return floating ? and(test, notNaN(name)) : test;
  }

  Expression in(List<Constant> constants, boolean negated) {
    List<Object> values =
        constants.stream().flatMap(c -> Neighbors.of(c, this).equal().stream()).toList();
    Expression test =
        switch (values.size()) {
          case 0 -> alwaysFalse();
          case 1 -> Expressions.equal(name, values.get(0));
          default -> Expressions.in(name, values);
        };
    return negated ? and(notNull(name), test.negate()) : test;
  }

  Expression like(LikePattern pattern, boolean negated) {
    if (type.typeId() != TypeID.STRING) {
      throw new Refusal("Cannot use LIKE on %s: it is of type %s. Use = or BETWEEN", name, type);
    }
    Expression test =
        pattern.isPrefix()
            ? Expressions.startsWith(name, pattern.text())
            : Expressions.equal(name, pattern.text());
    return and(notNull(name), negated ? test.negate() : test);
  }
}
