package io.icewake.source.internal.file;

import io.icewake.source.internal.file.FileColumn.Encoding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads the schema in an Avro header. */
final class AvroColumns {
  static final String ENUM = "enum";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, JsonNode> named = new HashMap<>();

  private AvroColumns() {}

  static List<FileColumn> of(String schema) throws IOException {
    return new AvroColumns().column("", JSON.missingNode(), JSON.readTree(schema)).children();
  }

  private FileColumn column(String name, JsonNode id, JsonNode declared) {
    JsonNode schema = declared;
    if (declared.isArray()) {
      schema = declared.get(declared.path(0).asText().equals("null") ? declared.size() - 1 : 0);
    }
    schema = named.getOrDefault(schema.asText().replaceFirst(".*\\.", ""), schema);
    String kind = schema.isTextual() ? schema.asText() : schema.path("type").asText();
    String logical = schema.path("logicalType").asText();
    List<FileColumn> children = children(kind, logical, schema);
    if (schema.has("name")) {
      // Only now, so that a record which holds itself does not recur for ever.
      named.put(schema.get("name").asText().replaceFirst(".*\\.", ""), schema);
    }
    Type type = logical.isEmpty() ? physical(kind, schema) : logical(logical, kind, schema);
    return new FileColumn(
        name,
        id.isMissingNode() ? null : id.asInt(),
        declared.isArray(),
        type,
        encoding(kind, logical),
        logical.isEmpty() ? kind : kind + " (" + logical + ")",
        -1,
        children);
  }

  private List<FileColumn> children(String kind, String logical, JsonNode schema) {
    if (logical.equals("map")) {
      List<FileColumn> entry = column("", JSON.missingNode(), schema.path("items")).children();
      return entry.size() == 2 ? entry : List.of();
    }
    List<FileColumn> children = new ArrayList<>();
    switch (kind) {
      case "array" ->
          children.add(column("element", schema.path("element-id"), schema.path("items")));
      case "map" -> {
        children.add(
            column("key", schema.path("key-id"), JSON.getNodeFactory().textNode("string")));
        children.add(column("value", schema.path("value-id"), schema.path("values")));
      }
      default -> {
        for (JsonNode field : schema.path("fields")) {
          children.add(
              column(field.path("name").asText(), field.path("field-id"), field.path("type")));
        }
      }
    }
    return children;
  }

  private static Encoding encoding(String kind, String logical) {
    if (logical.equals("uuid") && !kind.equals("fixed")) {
      return Encoding.UNREADABLE; // Iceberg takes the first 16 bytes of the text.
    }
    return logical.equals("timestamp-millis") ? Encoding.GENERIC : Encoding.PLAIN;
  }

  private static Type logical(String logical, String kind, JsonNode schema) {
    boolean zoned = schema.path("adjust-to-utc").asBoolean();
    return switch (logical) {
      case "map" -> FileColumn.MAP;
      case "date" -> Types.DateType.get();
      case "time-micros" -> Types.TimeType.get();
      case "timestamp-millis", "timestamp-micros" ->
          zoned ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
      case "timestamp-nanos" ->
          zoned ? Types.TimestampNanoType.withZone() : Types.TimestampNanoType.withoutZone();
      case "decimal" ->
          Types.DecimalType.of(
              Math.min(schema.path("precision").asInt(), FileColumn.MAX_PRECISION),
              schema.path("scale").asInt());
      case "uuid" -> Types.UUIDType.get();
      default -> physical(kind, schema);
    };
  }

  private static Type physical(String kind, JsonNode schema) {
    return switch (kind) {
      case "null" -> Types.UnknownType.get();
      case "boolean", "int", "long", "float", "double", "string" -> Types.fromPrimitiveString(kind);
      case ENUM -> Types.StringType.get();
      case "bytes" -> Types.BinaryType.get();
      case "fixed" -> Types.FixedType.ofLength(schema.path("size").asInt());
      case "array" -> FileColumn.LIST;
      case "map" -> FileColumn.MAP;
      default -> FileColumn.STRUCT;
    };
  }
}
