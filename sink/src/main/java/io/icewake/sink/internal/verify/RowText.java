package io.icewake.sink.internal.verify;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/**
 * Writes generic records as text that is equal exactly when the rows are. Only the layout's fields
 * are written, by position, so a record or a struct in it may have more fields after them.
 */
final class RowText {
  private RowText() {}

  static String of(Type type, Object value) {
    StringBuilder text = new StringBuilder();
    append(text, type, value);
    return text.toString();
  }

  private static void append(StringBuilder text, Type type, @Nullable Object value) {
    if (value == null) {
      text.append("null");
      return;
    }
    switch (type.typeId()) {
      case STRUCT -> appendStruct(text, type.asStructType(), (StructLike) value);
      case LIST -> appendList(text, type.asListType().elementType(), (List<?>) value);
      case MAP -> appendMap(text, type.asMapType(), (Map<?, ?>) value);
      case STRING -> appendQuoted(text, value.toString());
      case INTEGER, LONG -> text.append(((Number) value).longValue());
      case FLOAT -> text.append(((Number) value).floatValue());
      case VARIANT -> appendVariant(text, ((Variant) value).value());
      default -> appendOther(text, value);
    }
  }

  private static void appendStruct(StringBuilder text, StructType type, StructLike struct) {
    List<NestedField> fields = type.fields();
    text.append('{');
    for (int i = 0; i < fields.size(); i++) {
      text.append(i == 0 ? "" : ", ").append(fields.get(i).name()).append(": ");
      append(text, fields.get(i).type(), struct.get(i, Object.class));
    }
    text.append('}');
  }

  private static void appendList(StringBuilder text, Type element, List<?> list) {
    text.append('[');
    for (int i = 0; i < list.size(); i++) {
      append(text.append(i == 0 ? "" : ", "), element, list.get(i));
    }
    text.append(']');
  }

  /** A map has no order, so its entries are sorted. */
  private static void appendMap(StringBuilder text, Types.MapType type, Map<?, ?> map) {
    List<StringBuilder> entries = new ArrayList<>();
    map.forEach(
        (key, value) -> {
          StringBuilder entry = new StringBuilder();
          append(entry, type.keyType(), key);
          append(entry.append(": "), type.valueType(), value);
          entries.add(entry);
        });
    Collections.sort(entries);
    text.append('{').append(String.join(", ", entries)).append('}');
  }

  private static void appendVariant(StringBuilder text, VariantValue value) {
    switch (value.type()) {
      case OBJECT -> {
        Set<String> names = new TreeSet<>();
        value.asObject().fieldNames().forEach(names::add);
        String separator = "";
        text.append('{');
        for (String name : names) {
          appendQuoted(text.append(separator), name);
          appendVariant(text.append(": "), value.asObject().get(name));
          separator = ", ";
        }
        text.append('}');
      }
      case ARRAY -> {
        text.append('[');
        for (int i = 0; i < value.asArray().numElements(); i++) {
          appendVariant(text.append(i == 0 ? "" : ", "), value.asArray().get(i));
        }
        text.append(']');
      }
      case STRING -> appendQuoted(text, value.asPrimitive().get().toString());
      case NULL -> text.append("NULL");
      default -> {
        appendOther(text.append(value.type()).append('('), value.asPrimitive().get());
        text.append(')');
      }
    }
  }

  private static void appendOther(StringBuilder text, Object value) {
    Object plain = value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : value;
    text.append(plain instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : plain);
  }

  private static void appendQuoted(StringBuilder text, String value) {
    text.append('"').append(value.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
  }
}
