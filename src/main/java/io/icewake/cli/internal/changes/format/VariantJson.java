package io.icewake.cli.internal.changes.format;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantObject;
import org.apache.iceberg.variants.VariantValue;

/** Spells a variant as JSON. Flink's own method fails on times, nanoseconds and uuids. */
final class VariantJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private VariantJson() {}

  static String of(Variant variant) {
    return node(variant.value()).toString();
  }

  private static JsonNode node(VariantValue value) {
    return switch (value.type()) {
      case OBJECT -> object(value.asObject());
      case ARRAY ->
          NODES
              .arrayNode()
              .addAll(
                  IntStream.range(0, value.asArray().numElements())
                      .mapToObj(i -> node(value.asArray().get(i)))
                      .toList());
      case NULL -> NODES.nullNode();
      default -> primitive(value.type(), value.asPrimitive().get());
    };
  }

  private static JsonNode object(VariantObject object) {
    ObjectNode node = NODES.objectNode();
    object.fieldNames().forEach(name -> node.set(name, node(object.get(name))));
    return node;
  }

  private static JsonNode primitive(PhysicalType type, Object value) {
    return switch (type) {
      case BOOLEAN_TRUE, BOOLEAN_FALSE -> NODES.booleanNode((Boolean) value);
      case INT8, INT16, INT32, INT64 -> NODES.numberNode(((Number) value).longValue());
      case FLOAT -> NODES.numberNode((Float) value);
      case DOUBLE -> NODES.numberNode((Double) value);
      case DECIMAL4, DECIMAL8, DECIMAL16 -> NODES.numberNode((BigDecimal) value);
      case BINARY -> NODES.binaryNode(ByteBuffers.toByteArray((ByteBuffer) value));
      case DATE -> NODES.textNode(DateTimeUtil.daysToIsoDate((Integer) value));
      case TIME -> NODES.textNode(DateTimeUtil.microsToIsoTime((Long) value));
      case TIMESTAMPNTZ -> NODES.textNode(DateTimeUtil.microsToIsoTimestamp((Long) value));
      case TIMESTAMPTZ -> NODES.textNode(DateTimeUtil.microsToIsoTimestamptz((Long) value));
      case TIMESTAMPNTZ_NANOS -> NODES.textNode(DateTimeUtil.nanosToIsoTimestamp((Long) value));
      case TIMESTAMPTZ_NANOS -> NODES.textNode(DateTimeUtil.nanosToIsoTimestamptz((Long) value));
      default -> NODES.textNode(value.toString());
    };
  }
}
