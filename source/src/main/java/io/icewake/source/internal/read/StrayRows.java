package io.icewake.source.internal.read;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;

/** Finds the rows of a file whose values belong to another partition than the file's. */
final class StrayRows {
  private StrayRows() {}

  /** Only the partition fields of these columns are tested. */
  static BitSet of(TableFile file, ReadSpec spec, Schema columns, ByteRange range) {
    List<PartitionField> fields = spec.partitionFields(file.metadata());
    List<Predicate<StructLike>> tests = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      PartitionField field = fields.get(i);
      if (columns.findField(field.sourceId()) != null && !field.transform().isVoid()) {
        tests.add(belongs(file.metadata(), i, field, columns));
      }
    }
    BitSet outside = new BitSet();
    if (!tests.isEmpty()) {
      Predicate<StructLike> inside = tests.stream().reduce(Predicate::and).orElseThrow();
      file.scan(
          columns,
          range,
          Positions.all(),
          Expressions.alwaysTrue(),
          (position, row) -> outside.set(position, !inside.test(row)));
    }
    return outside;
  }

  @SuppressWarnings("unchecked") // The transform is bound to the type of the column that it gets.
  private static Predicate<StructLike> belongs(
      ContentFile<?> file, int position, PartitionField field, Schema columns) {
    Type sourceType = columns.findType(field.sourceId());
    Type resultType = field.transform().getResultType(sourceType);
    Function<Object, Object> transform =
        ((Transform<Object, Object>) field.transform()).bind(sourceType);
    Comparator<Object> order =
        Comparator.nullsFirst(Comparators.forType(resultType.asPrimitiveType()));
    Object partition = Constants.partitionValue(file, position, resultType);
    var source = columns.accessorForField(field.sourceId());
    return row -> order.compare(transform.apply(source.get(row)), partition) == 0;
  }
}
