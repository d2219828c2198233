package io.icewake.sink.internal.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/** Metadata as JSON, where it can say what Iceberg's builders cannot. */
final class MetadataJson {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private MetadataJson() {}

  static ObjectNode parse(String json) {
    return parse(json.getBytes(UTF_8));
  }

  static ObjectNode parse(byte[] json) {
    try {
      return (ObjectNode) MAPPER.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ObjectNode of(TableMetadata table, FileIO store) {
    table.snapshots().forEach(snapshot -> keepReadable(snapshot, store));
    return parse(TableMetadataParser.toJson(table));
  }

  static ObjectNode of(Snapshot snapshot, FileIO store) {
    keepReadable(snapshot, store);
    return parse(SnapshotParser.toJson(snapshot, false));
  }

  /** A snapshot of the source as its mirror lists it. */
  static ObjectNode mirrored(Snapshot snapshot, FileIO store, MirrorPaths paths) {
    ObjectNode json = of(snapshot, store);
    if (snapshot.manifestListLocation() != null) {
      return json.put("manifest-list", paths.of(snapshot.manifestListLocation()));
    }
    ArrayNode manifests = json.putArray("manifests");
    snapshot.allManifests(store).forEach(manifest -> manifests.add(paths.of(manifest.path())));
    return json;
  }

  /** A v1 snapshot that names its manifests itself would keep the parser's stand-in for a store. */
  private static void keepReadable(Snapshot snapshot, FileIO store) {
    if (snapshot.manifestListLocation() == null) {
      var unused = snapshot.allManifests(store);
    }
  }
}
