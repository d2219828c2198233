package io.icewake.source.internal.base;

import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionVisitors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.expressions.UnboundTransform;

/** Rewrites unbound row filters. */
public final class Filters {
  private Filters() {}

  /** The filter with each predicate replaced, and with its negations pushed into the predicates. */
  public static Expression rewrite(
      Expression filter, Function<UnboundPredicate<?>, Expression> rule) {
    return ExpressionVisitors.visit(
        Expressions.rewriteNot(filter),
        new ExpressionVisitors.ExpressionVisitor<Expression>() {
          @Override
          public Expression alwaysTrue() {
            return Expressions.alwaysTrue();
          }

          @Override
          public Expression alwaysFalse() {
            return Expressions.alwaysFalse();
          }

          @Override
          public Expression and(Expression left, Expression right) {
            return Expressions.and(left, right);
          }

          @Override
          public Expression or(Expression left, Expression right) {
            return Expressions.or(left, right);
          }

          @Override
          public <T> Expression predicate(UnboundPredicate<T> predicate) {
            return rule.apply(predicate);
          }
        });
  }

  /** The same test on a column of another name. */
  public static <T> Expression onColumn(UnboundPredicate<T> predicate, String name) {
    UnboundTerm<T> term =
        predicate.term() instanceof UnboundTransform<?, T> transformed
            ? Expressions.transform(name, transformed.transform())
            : Expressions.ref(name);
    if (predicate.literals() == null) {
      return Expressions.predicate(predicate.op(), term);
    }
    // Iceberg takes literals in place of values, which keeps their types.
    @SuppressWarnings("unchecked")
    List<T> literals = (List<T>) predicate.literals();
    return Expressions.predicate(predicate.op(), term, literals);
  }
}
