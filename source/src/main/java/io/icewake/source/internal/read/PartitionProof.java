package io.icewake.source.internal.read;

import io.icewake.source.internal.base.Filters;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.BoundReference;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * Shows by a file's partition alone that all its rows pass a filter. Bounds are not asked: a wrong
 * one would let rows through.
 */
final class PartitionProof {
  private static final Set<String> TRANSFORMS = Set.of("identity", "year", "month", "day", "hour");
  private static final String VALUE = "value";

  private PartitionProof() {}

  static boolean holds(ReadSpec spec, DataFile file) {
    return Filters.rewrite(
                spec.filter(),
                predicate ->
                    holds(spec, file, predicate)
                        ? Expressions.alwaysTrue()
                        : Expressions.alwaysFalse())
            .op()
        == Expression.Operation.TRUE;
  }

  private static boolean holds(ReadSpec spec, DataFile file, UnboundPredicate<?> predicate) {
    Expression bound = predicate.bind(spec.filterSchema().asStruct(), true);
    if (!(bound instanceof BoundPredicate<?> test)) {
      return bound.op() == Expression.Operation.TRUE;
    }
    List<PartitionField> fields = spec.partitionFields(file);
    int id = test.ref().fieldId();
    return test.term() instanceof BoundReference<?>
        && !spec.droppedIds().contains(id)
        && IntStream.range(0, fields.size())
            .filter(
                i ->
                    fields.get(i).sourceId() == id
                        && TRANSFORMS.contains(fields.get(i).transform().toString()))
            .anyMatch(i -> holds(test, fields.get(i), file, i));
  }

  @SuppressWarnings("unchecked") // The transform is one of the predicate's column.
  private static <T> boolean holds(
      BoundPredicate<T> test, PartitionField field, DataFile file, int position) {
    Expression strict = ((Transform<T, ?>) field.transform()).projectStrict(VALUE, test);
    Type type = field.transform().getResultType(test.ref().type());
    Object value = Constants.partitionValue(file, position, type);
    if (strict == null || value == null) {
      return false;
    }
    StructType struct = StructType.of(NestedField.optional(1, VALUE, type));
    Record partition = GenericRecord.create(struct);
    partition.set(0, value);
    return new Evaluator(struct, strict).eval(partition);
  }
}
