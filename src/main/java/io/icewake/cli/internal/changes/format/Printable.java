package io.icewake.cli.internal.changes.format;

import io.icewake.serializers.internal.Line;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rows in types that Flink's JSON formats can write. They take no variant and no map key but a
 * string, and they drop the fraction of a time.
 */
final class Printable {
  private Printable() {}

  /** A field of a row, in such a type. */
  record Column(String name, LogicalType type, Function<RowData, @Nullable Object> value) {
    @Nullable Object of(RowData row) {
      return value.apply(row);
    }
  }

  /** A Flink type, and how a value that is not null comes to have it. */
  private record Adapter(LogicalType type, UnaryOperator<Object> conversion) {
    @Nullable Object convert(@Nullable Object value) {
      return value == null ? null : conversion.apply(value);
    }
  }

  static List<Column> columns(Types.StructType struct, boolean uuidsAsText) {
    List<Column> columns = new ArrayList<>();
    for (NestedField field : struct.fields()) {
      Adapter adapter = adapt(field.type(), uuidsAsText);
      RowData.FieldGetter getter = RowData.createFieldGetter(stored(field.type()), columns.size());
      columns.add(
          new Column(
              field.name(), adapter.type, row -> adapter.convert(getter.getFieldOrNull(row))));
    }
    return columns;
  }

  private static Adapter adapt(Type type, boolean uuidsAsText) {
    return switch (type.typeId()) {
      case STRUCT -> struct(type.asStructType(), uuidsAsText);
      case LIST -> list(type.asListType(), uuidsAsText);
      case MAP -> map(type.asMapType(), uuidsAsText);
      case VARIANT -> text(value -> VariantJson.of(Line.fromFlink(value)));
      case UNKNOWN -> text(Object::toString);
      case TIME ->
          text(
              millis ->
                  DateTimeFormatter.ISO_LOCAL_TIME.format(
                      LocalTime.ofNanoOfDay((Integer) millis * 1_000_000L)));
      case UUID ->
          uuidsAsText
              ? text(bytes -> UUIDUtil.convert((byte[]) bytes).toString())
              : unchanged(type);
      default -> unchanged(type);
    };
  }

  private static Adapter unchanged(Type type) {
    return new Adapter(FlinkSchemaUtil.convert(type), UnaryOperator.identity());
  }

  private static Adapter text(Function<Object, String> spelling) {
    return new Adapter(
        VarCharType.STRING_TYPE, value -> StringData.fromString(spelling.apply(value)));
  }

  private static Adapter struct(Types.StructType struct, boolean uuidsAsText) {
    List<Column> columns = columns(struct, uuidsAsText);
    return new Adapter(
        new RowType(
            columns.stream()
                .map(column -> new RowType.RowField(column.name, column.type))
                .toList()),
        row -> {
          GenericRowData converted = new GenericRowData(columns.size());
          for (int i = 0; i < columns.size(); i++) {
            converted.setField(i, columns.get(i).of((RowData) row));
          }
          return converted;
        });
  }

  private static Adapter list(Types.ListType list, boolean uuidsAsText) {
    Adapter element = adapt(list.elementType(), uuidsAsText);
    Function<ArrayData, Object[]> elements = elements(list.elementType(), element);
    return new Adapter(
        new ArrayType(element.type),
        array -> new GenericArrayData(elements.apply((ArrayData) array)));
  }

  private static Adapter map(Types.MapType map, boolean uuidsAsText) {
    Adapter key = adapt(map.keyType(), uuidsAsText);
    Adapter value = adapt(map.valueType(), uuidsAsText);
    Function<ArrayData, Object[]> keysOf = elements(map.keyType(), key);
    Function<ArrayData, Object[]> valuesOf = elements(map.valueType(), value);
    Cell keyText = new Cell(key.type);
    return new Adapter(
        new MapType(VarCharType.STRING_TYPE, value.type),
        entries -> {
          Object[] keys = keysOf.apply(((MapData) entries).keyArray());
          Object[] values = valuesOf.apply(((MapData) entries).valueArray());
          Map<StringData, Object> converted = new LinkedHashMap<>();
          for (int i = 0; i < keys.length; i++) {
            converted.put(StringData.fromString(keyText.of(keys[i])), values[i]);
          }
          return new GenericMapData(converted);
        });
  }

  private static Function<ArrayData, Object[]> elements(Type type, Adapter adapter) {
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(stored(type));
    return array ->
        IntStream.range(0, array.size())
            .mapToObj(i -> adapter.convert(getter.getElementOrNull(array, i)))
            .toArray();
  }

  private static LogicalType stored(Type type) {
    return type.typeId() == Type.TypeID.UNKNOWN
        ? VarCharType.STRING_TYPE
        : FlinkSchemaUtil.convert(type);
  }
}
