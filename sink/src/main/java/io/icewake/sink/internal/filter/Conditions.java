package io.icewake.sink.internal.filter;

import static org.apache.iceberg.expressions.Expression.Operation.EQ;
import static org.apache.iceberg.expressions.Expression.Operation.GT;
import static org.apache.iceberg.expressions.Expression.Operation.GT_EQ;
import static org.apache.iceberg.expressions.Expression.Operation.LT;
import static org.apache.iceberg.expressions.Expression.Operation.LT_EQ;
import static org.apache.iceberg.expressions.Expression.Operation.NOT_EQ;

import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;

/**
 * Turns a SQL syntax tree into an Iceberg expression that holds where the SQL is true.
 *
 * <p>SQL has a third truth value for comparisons with null, and Iceberg has not. So every NOT is
 * pushed down to the comparisons, each of which then leaves out null by itself.
 */
final class Conditions {
  private static final Map<String, Operation> COMPARISONS =
      Map.of("=", EQ, "!=", NOT_EQ, "<>", NOT_EQ, "<", LT, "<=", LT_EQ, ">", GT, ">=", GT_EQ);

  private final Schema schema;

  Conditions(Schema schema) {
    this.schema = schema;
  }

  Expression translate(Object sql) {
    return translate(sql, false);
  }

  private Expression translate(Object sql, boolean negated) {
    if (sql instanceof ParenthesedExpressionList<?> parentheses && parentheses.size() == 1) {
      return translate(parentheses.get(0), negated);
    } else if (sql instanceof NotExpression not) {
      return translate(not.getExpression(), !negated);
    } else if (sql instanceof AndExpression || sql instanceof OrExpression) {
      Expression left = translate(((BinaryExpression) sql).getLeftExpression(), negated);
      Expression right = translate(((BinaryExpression) sql).getRightExpression(), negated);
      boolean both = (sql instanceof AndExpression) != negated;
      return both ? Expressions.and(left, right) : Expressions.or(left, right);
    } else if (sql instanceof ComparisonOperator comparison) {
      return comparison(comparison, negated);
    } else if (sql instanceof Between between && !between.isUsingSymmetric()) {
      return between(between, negated != between.isNot());
    } else if (sql instanceof InExpression in
        && in.getRightExpression() instanceof ParenthesedExpressionList<?> list) {
      List<Constant> values = list.stream().map(this::constant).toList();
      return column(in.getLeftExpression()).in(values, negated != in.isNot());
    } else if (sql instanceof IsNullExpression test) {
      Expression isNull = column(test.getLeftExpression()).isNull();
      return negated != (test.isNot() || test.isUseNotNull()) ? isNull.negate() : isNull;
    } else if (sql instanceof IsBooleanExpression test) {
      Expression holds = translate(test.getLeftExpression(), !test.isTrue());
      return negated != test.isNot() ? holds.negate() : holds;
    } else if (sql instanceof LikeExpression like
        && like.getLikeKeyWord() == LikeExpression.KeyWord.LIKE) {
      String escape = like.getEscape() == null ? "\\" : constant(like.getEscape()).text();
      LikePattern pattern = LikePattern.parse(constant(like.getRightExpression()).text(), escape);
      return column(like.getLeftExpression()).like(pattern, negated != like.isNot());
    } else if (sql instanceof BooleanValue constant) {
      return constant.getValue() != negated ? Expressions.alwaysTrue() : Expressions.alwaysFalse();
    } else if (sql instanceof Column) {
      return column(sql).is(!negated);
    }
    throw unsupported(sql);
  }

  private Expression comparison(ComparisonOperator sql, boolean negated) {
    Operation written = COMPARISONS.get(sql.getStringExpression().replaceAll("\\s", ""));
    if (written == null) {
      throw unsupported(sql);
    }
    Operation op = negated ? written.negate() : written;
    Object left = sql.getLeftExpression();
    Object right = sql.getRightExpression();
    return right instanceof Column && !(left instanceof Column)
        ? column(right).compare(op.flipLR(), constant(left))
        : column(left).compare(op, constant(right));
  }

  private Expression between(Between sql, boolean outside) {
    FilterColumn column = column(sql.getLeftExpression());
    Constant low = constant(sql.getBetweenExpressionStart());
    Constant high = constant(sql.getBetweenExpressionEnd());
    return outside
        ? Expressions.or(column.compare(LT, low), column.compare(GT, high))
        : Expressions.and(column.compare(GT_EQ, low), column.compare(LT_EQ, high));
  }

  private FilterColumn column(Object sql) {
    if (sql instanceof ParenthesedExpressionList<?> parentheses && parentheses.size() == 1) {
      return column(parentheses.get(0));
    }
    if (sql instanceof Column column && column.getArrayConstructor() == null) {
      return FilterColumn.find(schema, column.getFullyQualifiedName());
    }
    throw new Refusal(
        "Cannot filter on %s: %s compares a plain column with a constant", sql, Where.OPTION);
  }

  private Constant constant(Object sql) {
    return Constant.of(sql, schema);
  }

  private static Refusal unsupported(Object sql) {
    return new Refusal(
        "Cannot filter on %s: %s takes =, !=, <, <=, >, >=, IN (...), BETWEEN, IS NULL and"
            + " LIKE 'prefix%%', joined by AND, OR and NOT",
        sql, Where.OPTION);
  }
}
