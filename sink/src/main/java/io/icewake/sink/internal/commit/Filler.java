package io.icewake.sink.internal.commit;

import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotIdGeneratorUtil;
import org.apache.iceberg.SnapshotParser;

/**
 * A snapshot without files or parent, which one commit adds and removes again. It is the only way
 * to set a table's last sequence number and next row id through Iceberg's updates.
 */
public final class Filler {
  private Filler() {}

  public static Snapshot of(long sequenceNumber, long firstRowId, long rows) {
    return SnapshotParser.fromJson(
        JsonNodeFactory.instance
            .objectNode()
            .put("sequence-number", sequenceNumber)
            .put("snapshot-id", SnapshotIdGeneratorUtil.generateSnapshotID())
            .put("timestamp-ms", System.currentTimeMillis())
            .put("manifest-list", "none")
            .put("first-row-id", firstRowId)
            .put("added-rows", rows)
            .<ObjectNode>set(
                "summary",
                JsonNodeFactory.instance.objectNode().put("operation", DataOperations.APPEND))
            .toString());
  }
}
