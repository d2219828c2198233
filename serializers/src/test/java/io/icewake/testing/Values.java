package io.icewake.testing;

import io.icewake.serializers.internal.Line;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;

/**
 * Plain values, which compare by {@code equals}: those of Iceberg's generic records, except that a
 * struct is a list, binary and fixed are {@link Bytes}, and a variant is a {@link VariantText}. A
 * {@code timestamptz} is in UTC. Input may also hold byte arrays, variants, and narrower numbers.
 */
public final class Values {
  private Values() {}

  /** A binary or fixed value. */
  public record Bytes(String hex) {
    public static Bytes of(byte[] bytes) {
      return new Bytes(HexFormat.of().formatHex(bytes));
    }
  }

  /** A variant that compares by content. */
  public record VariantText(Variant variant) {
    @Override
    public boolean equals(Object other) {
      return other instanceof VariantText && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
      return toString().hashCode();
    }

    @Override
    public String toString() {
      return VariantValue.from(variant.metadata(), serialized(variant.value())).toString();
    }

    private static ByteBuffer serialized(VariantValue value) {
      ByteBuffer buffer = littleEndian(new byte[value.sizeInBytes()]);
      value.writeTo(buffer, 0);
      return buffer;
    }
  }

  /** A deep copy of a Flink row that has the schema's layout. */
  public static List<Object> of(Schema schema, RowData row) {
    return fromRow(schema.asStruct(), row);
  }

  /** The row in another layout, by field id. New fields are null, and numbers widen. */
  public static List<Object> project(Schema from, Schema to, List<?> row) {
    return projectStruct(from.asStruct(), to.asStruct(), row);
  }

  public static Record toRecord(Schema schema, List<?> row) {
    return (Record) toGeneric(schema.asStruct(), row);
  }

  private static List<Object> fromRow(StructType struct, RowData row) {
    List<Object> values = new ArrayList<>();
    for (NestedField field : struct.fields()) {
      int position = values.size();
      values.add(
          row.isNullAt(position)
              ? null
              : fromFlink(
                  field.type(),
                  RowData.createFieldGetter(FlinkSchemaUtil.convert(field.type()), position)
                      .getFieldOrNull(row)));
    }
    return values;
  }

  private static List<Object> fromArray(Type element, ArrayData array) {
    ArrayData.ElementGetter getter =
        ArrayData.createElementGetter(FlinkSchemaUtil.convert(element));
    return IntStream.range(0, array.size())
        .mapToObj(
            i -> array.isNullAt(i) ? null : fromFlink(element, getter.getElementOrNull(array, i)))
        .toList();
  }

  private static Object fromFlink(Type type, Object value) {
    return switch (type.typeId()) {
      case STRING -> value.toString();
      case DATE -> LocalDate.ofEpochDay((Integer) value);
      case TIME -> LocalTime.ofNanoOfDay((Integer) value * 1_000_000L);
      case TIMESTAMP, TIMESTAMP_NANO -> {
        LocalDateTime time = ((TimestampData) value).toLocalDateTime();
        yield type.toString().startsWith("timestamptz") ? time.atOffset(ZoneOffset.UTC) : time;
      }
      case DECIMAL -> ((DecimalData) value).toBigDecimal();
      case UUID -> UUIDUtil.convert((byte[]) value);
      case FIXED, BINARY -> Bytes.of((byte[]) value);
      case VARIANT -> new VariantText(Line.fromFlink(value));
      case STRUCT -> fromRow(type.asStructType(), (RowData) value);
      case LIST -> fromArray(type.asListType().elementType(), (ArrayData) value);
      case MAP -> {
        List<Object> keys = fromArray(type.asMapType().keyType(), ((MapData) value).keyArray());
        List<Object> values =
            fromArray(type.asMapType().valueType(), ((MapData) value).valueArray());
        Map<Object, Object> map = new LinkedHashMap<>();
        IntStream.range(0, keys.size()).forEach(i -> map.put(keys.get(i), values.get(i)));
        yield map;
      }
      default -> value;
    };
  }

  private static Object toGeneric(Type type, Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case FIXED -> bytes(value);
      case BINARY -> ByteBuffer.wrap(bytes(value));
      case VARIANT -> value instanceof VariantText text ? text.variant() : value;
      case STRUCT -> {
        List<NestedField> fields = type.asStructType().fields();
        List<?> values = (List<?>) value;
        if (values.size() != fields.size()) {
          throw new IllegalArgumentException("Cannot fit " + values + " to " + type);
        }
        Record record = GenericRecord.create(type.asStructType());
        for (int i = 0; i < fields.size(); i++) {
          record.set(i, toGeneric(fields.get(i).type(), values.get(i)));
        }
        yield record;
      }
      case LIST ->
          ((List<?>) value)
              .stream()
                  .map(element -> toGeneric(type.asListType().elementType(), element))
                  .toList();
      case MAP ->
          mapEntries(
              value,
              key -> toGeneric(type.asMapType().keyType(), key),
              entry -> toGeneric(type.asMapType().valueType(), entry));
      default -> widen(type, value);
    };
  }

  private static List<Object> projectStruct(StructType from, StructType to, List<?> row) {
    List<Object> values = new ArrayList<>();
    for (NestedField field : to.fields()) {
      NestedField old = from.field(field.fieldId());
      values.add(
          old == null
              ? null
              : projectValue(old.type(), field.type(), row.get(from.fields().indexOf(old))));
    }
    return values;
  }

  private static Object projectValue(Type from, Type to, Object value) {
    if (value == null) {
      return null;
    }
    return switch (to.typeId()) {
      case STRUCT -> projectStruct(from.asStructType(), to.asStructType(), (List<?>) value);
      case LIST -> {
        Type old = from.asListType().elementType();
        yield ((List<?>) value)
            .stream().map(item -> projectValue(old, to.asListType().elementType(), item)).toList();
      }
      case MAP ->
          mapEntries(
              value,
              key -> projectValue(from.asMapType().keyType(), to.asMapType().keyType(), key),
              item -> projectValue(from.asMapType().valueType(), to.asMapType().valueType(), item));
      case FIXED, BINARY -> Bytes.of(bytes(value));
      default -> widen(to, value);
    };
  }

  private static Object widen(Type type, Object value) {
    return switch (type.typeId()) {
      case LONG -> (Object) ((Number) value).longValue();
      case DOUBLE -> (Object) ((Number) value).doubleValue();
      default -> value;
    };
  }

  private static Map<Object, Object> mapEntries(
      Object map, UnaryOperator<Object> keys, UnaryOperator<Object> values) {
    Map<Object, Object> result = new LinkedHashMap<>();
    ((Map<?, ?>) map).forEach((key, value) -> result.put(keys.apply(key), values.apply(value)));
    return result;
  }

  private static byte[] bytes(Object value) {
    if (value instanceof Bytes bytes) {
      return HexFormat.of().parseHex(bytes.hex());
    }
    return value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : (byte[]) value;
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
