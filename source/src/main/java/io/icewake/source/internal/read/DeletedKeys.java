package io.icewake.source.internal.read;

import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Reads an equality delete file as rows that are null outside the key. */
final class DeletedKeys {
  private DeletedKeys() {}

  static <T> CloseableIterator<T> read(
      FileIO io, ReadSpec spec, DeleteFile delete, RowModel<T> model) {
    Set<Integer> ids = Set.copyOf(delete.equalityFieldIds());
    for (int id : ids) {
      if (spec.rowSchema().findField(id) == null) {
        throw new Refusal(
            "Cannot read the keys in %s: the columns being read lack key column %s. Include it.",
            delete.location(), spec.allColumns().findColumnName(id));
      }
    }
    TableFile file = new TableFile(io, spec, delete);
    Schema key = TypeUtil.select(spec.rowSchema(), ids);
    StructType layout = spec.rowSchema().asStruct();
    Positions wanted = Positions.allBut(outsidePartition(file, spec, key));
    return CloseableIterator.transform(
        file.rows(model, key, ByteRange.WHOLE, wanted), spreader(model, key.asStruct(), layout));
  }

  /** A delete reaches only its own partition, so a key that belongs to another deletes nothing. */
  private static BitSet outsidePartition(TableFile file, ReadSpec spec, Schema key) {
    List<PartitionField> fields = spec.partitionFields(file.metadata());
    List<Predicate<StructLike>> tests = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      PartitionField field = fields.get(i);
      if (key.findField(field.sourceId()) != null && !field.transform().isVoid()) {
        tests.add(belongs(file.metadata(), i, field, key));
      }
    }
    BitSet outside = new BitSet();
    if (!tests.isEmpty()) {
      Predicate<StructLike> inside = tests.stream().reduce(Predicate::and).orElseThrow();
      file.scan(
          key,
          ByteRange.WHOLE,
          Positions.all(),
          Expressions.alwaysTrue(),
          (position, row) -> outside.set(position, !inside.test(row)));
    }
    return outside;
  }

  @SuppressWarnings("unchecked") // The transform is bound to the type of the column that it gets.
  private static Predicate<StructLike> belongs(
      ContentFile<?> delete, int position, PartitionField field, Schema key) {
    Type sourceType = key.findType(field.sourceId());
    Type resultType = field.transform().getResultType(sourceType);
    Function<Object, Object> transform =
        ((Transform<Object, Object>) field.transform()).bind(sourceType);
    Comparator<Object> order =
        Comparator.nullsFirst(Comparators.forType(resultType.asPrimitiveType()));
    Object partition = Constants.partitionValue(delete, position, resultType);
    var source = key.accessorForField(field.sourceId());
    return row -> order.compare(transform.apply(source.get(row)), partition) == 0;
  }

  /** Copies the fields of a key into one reused row of a wider layout. */
  private static <T> UnaryOperator<T> spreader(
      RowModel<T> model, StructType key, StructType layout) {
    int[] targets = new int[key.fields().size()];
    List<UnaryOperator<Object>> copiers = new ArrayList<>();
    for (int i = 0; i < targets.length; i++) {
      NestedField field = key.fields().get(i);
      NestedField target = layout.field(field.fieldId());
      targets[i] = layout.fields().indexOf(target);
      if (field.type().isStructType()) {
        UnaryOperator<T> nested =
            spreader(model, field.type().asStructType(), target.type().asStructType());
        copiers.add(value -> nested.apply(model.rowClass().cast(value)));
      } else {
        copiers.add(UnaryOperator.identity());
      }
    }
    T spread = model.newRow(layout);
    return row -> {
      for (int i = 0; i < targets.length; i++) {
        Object value = model.get(row, i);
        model.set(spread, targets[i], value == null ? null : copiers.get(i).apply(value));
      }
      return spread;
    };
  }
}
