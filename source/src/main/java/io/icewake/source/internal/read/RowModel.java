package io.icewake.source.internal.read;

import io.icewake.serializers.internal.Line;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.data.RowDataUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/** A form in which Iceberg can deliver rows. */
public abstract class RowModel<T> {
  /** Flink's rows. They hold a time of day in milliseconds. */
  public static final RowModel<RowData> FLINK = new Flink();

  /** Iceberg's generic records. They are slower to read, and lose nothing. */
  public static final RowModel<Record> GENERIC = new Generic();

  private RowModel() {}

  public abstract Class<T> rowClass();

  /** Gives the visitor each primitive value of a row that is not null, at any depth. */
  public void visit(StructType type, T row, BiConsumer<NestedField, Object> visitor) {
    for (int i = 0; i < type.fields().size(); i++) {
      visit(type.fields().get(i), get(row, i), visitor);
    }
  }

  private void visit(
      NestedField field, @Nullable Object value, BiConsumer<NestedField, Object> visitor) {
    if (value == null) {
      return;
    }
    if (field.type() instanceof StructType struct) {
      visit(struct, rowClass().cast(value), visitor);
    } else if (field.type() instanceof Type.NestedType container) {
      for (int part = 0; part < container.fields().size(); part++) {
        NestedField element = container.fields().get(part);
        elements(value, part, element.type()).forEach(each -> visit(element, each, visitor));
      }
    } else {
      visitor.accept(field, value);
    }
  }

  /** A list's elements, or a map's keys as part 0 and its values as part 1. */
  abstract Iterable<?> elements(Object container, int part, Type type);

  /** A value in Iceberg's internal form, as this form holds it. */
  abstract Object fromInternal(Type type, Object value);

  abstract Object list(List<?> elements);

  abstract Object map(Map<?, ?> entries);

  abstract T newRow(StructType type);

  abstract @Nullable Object get(T row, int position);

  abstract void set(T row, int position, @Nullable Object value);

  private static final class Flink extends RowModel<RowData> {
    @Override
    public Class<RowData> rowClass() {
      return RowData.class;
    }

    @Override
    Object fromInternal(Type type, Object value) {
      return value instanceof Variant variant
          ? Line.toFlink(variant)
          : RowDataUtil.convertConstant(type, value);
    }

    @Override
    Object list(List<?> elements) {
      return new GenericArrayData(elements.toArray());
    }

    @Override
    Object map(Map<?, ?> entries) {
      return new GenericMapData(entries);
    }

    @Override
    Iterable<?> elements(Object container, int part, Type type) {
      ArrayData array =
          container instanceof MapData map
              ? (part == 0 ? map.keyArray() : map.valueArray())
              : (ArrayData) container;
      ArrayData.ElementGetter getter = ArrayData.createElementGetter(FlinkSchemaUtil.convert(type));
      return IntStream.range(0, array.size())
          .mapToObj(i -> getter.getElementOrNull(array, i))
          .toList();
    }

    @Override
    RowData newRow(StructType type) {
      return new GenericRowData(type.fields().size());
    }

    @Override
    @Nullable Object get(RowData row, int position) {
      return ((GenericRowData) row).getField(position);
    }

    @Override
    void set(RowData row, int position, @Nullable Object value) {
      ((GenericRowData) row).setField(position, value);
    }
  }

  private static final class Generic extends RowModel<Record> {
    @Override
    public Class<Record> rowClass() {
      return Record.class;
    }

    @Override
    Object fromInternal(Type type, Object value) {
      return GenericDataUtil.internalToGeneric(type, value);
    }

    @Override
    Object list(List<?> elements) {
      return elements;
    }

    @Override
    Object map(Map<?, ?> entries) {
      return entries;
    }

    @Override
    Iterable<?> elements(Object container, int part, Type type) {
      return container instanceof Map<?, ?> map
          ? (part == 0 ? map.keySet() : map.values())
          : (List<?>) container;
    }

    @Override
    Record newRow(StructType type) {
      return GenericRecord.create(type);
    }

    @Override
    @Nullable Object get(Record row, int position) {
      return row.get(position);
    }

    @Override
    void set(Record row, int position, @Nullable Object value) {
      row.set(position, value);
    }
  }
}
