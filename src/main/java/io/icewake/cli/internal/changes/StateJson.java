package io.icewake.cli.internal.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.changelog.planner.Era;
import io.icewake.source.internal.changelog.planner.Origin;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.CRC32;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.SchemaParser;
import org.jspecify.annotations.Nullable;

/** The bytes of a state file. */
final class StateJson {
  private static final int VERSION = 1;
  private static final String VERSION_FIELD = "icewake_feed_state";
  private static final String CHECKSUM = "checksum";
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private StateJson() {}

  static String write(FeedState state) {
    Origin origin = state.origin();
    ObjectNode root =
        JSON.createObjectNode()
            .put(VERSION_FIELD, VERSION)
            .put("table", state.table())
            .put("table_uuid", state.tableUuid().toString());
    new TreeMap<>(state.options()).forEach(root.putObject("options")::put);
    new TreeMap<>(state.start()).forEach(root.putObject("start")::put);
    root.put("snapshot_id", Objects.toString(origin.position(), null))
        .put("fingerprint", origin.fingerprint());
    if (origin.first() != null) {
      root.put("next_snapshot_id", Objects.toString(origin.first().snapshotId(), null))
          .put("next_fingerprint", origin.first().fingerprint());
    }
    root.put("printing", state.printing())
        .put("loading", state.loading())
        .put("first_schema", SchemaParser.toJson(state.firstSchema()))
        .put("schema", SchemaParser.toJson(origin.era().schema()))
        .put("schema_sequence_number", origin.era().sequenceNumber())
        .put("schema_ms", origin.era().millis());
    return root.put(CHECKSUM, checksum(root)).toPrettyString() + "\n";
  }

  static FeedState read(Path file) throws IOException {
    JsonNode root = verified(file);
    return new FeedState(
        root.path("table").asText(),
        UUID.fromString(root.path("table_uuid").asText()),
        flags(root.path("options")),
        flags(root.path("start")),
        SchemaParser.fromJson(root.path("first_schema").asText()),
        new Origin(
            id(root.path("snapshot_id")),
            root.path("fingerprint").textValue(),
            root.has("next_snapshot_id")
                ? new Origin.Goal(
                    id(root.path("next_snapshot_id")), root.path("next_fingerprint").textValue())
                : null,
            new Era(
                SchemaParser.fromJson(root.path("schema").asText()),
                root.path("schema_sequence_number").asLong(),
                root.path("schema_ms").asLong())),
        root.path("loading").asBoolean(),
        root.path("printing").asBoolean());
  }

  private static JsonNode verified(Path file) throws IOException {
    JsonNode root;
    try {
      root = JSON.readTree(file.toFile());
    } catch (JsonProcessingException | CharConversionException e) {
      throw damaged(file);
    }
    if (root.path(VERSION_FIELD).asInt() > VERSION) {
      throw new Refusal(
          "Cannot read %s: a newer Icewake wrote it, in version %d. Upgrade Icewake",
          file, root.path(VERSION_FIELD).asInt());
    }
    if (!(root instanceof ObjectNode fields && fields.has(CHECKSUM))
        || !fields.remove(CHECKSUM).asText().equals(checksum(fields))) {
      throw damaged(file);
    }
    return root;
  }

  private static Refusal damaged(Path file) {
    return new Refusal(
        "Cannot read %s: it is damaged, or no state of icewake changes. Move it away, and give --from-snapshot the last commit that was applied",
        file);
  }

  private static String checksum(JsonNode fields) {
    CRC32 crc = new CRC32();
    crc.update(fields.toString().getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }

  private static Map<String, String> flags(JsonNode object) {
    Map<String, String> flags = new TreeMap<>();
    object.fields().forEachRemaining(flag -> flags.put(flag.getKey(), flag.getValue().asText()));
    return flags;
  }

  private static @Nullable Long id(JsonNode text) {
    return text.isNull() ? null : Long.valueOf(text.asText());
  }
}
