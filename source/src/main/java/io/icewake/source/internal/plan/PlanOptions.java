package io.icewake.source.internal.plan;

import io.icewake.serializers.internal.TwinTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer needs of a plan.
 *
 * @param filter unbound, over {@code schema}; it only prunes files
 * @param keepStatistics whether added data files keep their column statistics
 * @param keyScope given by a consumer that deletes by key, whose plan then has a {@link TwinTask}
 */
public record PlanOptions(
    Schema schema,
    Expression filter,
    PassThrough passThrough,
    boolean keepStatistics,
    @Nullable KeyScope keyScope) {
  public PlanOptions(Schema schema, Expression filter, PassThrough passThrough) {
    this(schema, filter, passThrough, false, null);
  }

  public static PlanOptions keyed(Schema schema, Expression filter, KeyScope scope) {
    return new PlanOptions(schema, filter, PassThrough.keyed(scope.keyIds()), false, scope);
  }
}
