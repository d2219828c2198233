package io.icewake.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.FileContent;

/** A way in which another writer's metadata differs from Iceberg's own, for the same rows. */
public enum Quirk {
  LOW_RECORD_COUNTS {
    @Override
    void file(GenericRecord file) {
      setRecordCount(file, count -> count / 2);
    }
  },
  HIGH_RECORD_COUNTS {
    @Override
    void file(GenericRecord file) {
      setRecordCount(file, count -> count * 3);
    }
  },
  UNKNOWN_RECORD_COUNTS {
    @Override
    void file(GenericRecord file) {
      setRecordCount(file, count -> -1);
    }
  },
  LOW_FILE_SIZES {
    @Override
    void file(GenericRecord file) {
      file.put("file_size_in_bytes", (Long) file.get("file_size_in_bytes") / 3);
    }
  },
  HIGH_FILE_SIZES {
    @Override
    void file(GenericRecord file) {
      file.put("file_size_in_bytes", (Long) file.get("file_size_in_bytes") * 2 + (2 << 20));
    }
  },
  LATE_SPLIT_OFFSETS {
    @Override
    void file(GenericRecord file) {
      file.put("split_offsets", List.of((Long) file.get("file_size_in_bytes") - 9));
    }
  },
  NO_STATISTICS {
    @Override
    void file(GenericRecord file) {
      List.of("value_counts", "null_value_counts", "lower_bounds", "upper_bounds")
          .forEach(name -> file.put(name, null));
    }
  },
  /** No value of any type: the first byte of a letter of two. */
  CUT_BOUNDS {
    @Override
    void file(GenericRecord file) {
      statistics(file, "lower_bounds")
          .forEach(bound -> bound.put("value", ByteBuffer.wrap(new byte[] {(byte) 0xC3})));
    }
  },
  /** They leave out all but the greatest value. */
  NARROW_BOUNDS {
    @Override
    void file(GenericRecord file) {
      if (!file.hasField("content")
          || !file.get("content").equals(FileContent.POSITION_DELETES.id())) {
        for (GenericRecord lower : statistics(file, "lower_bounds")) {
          statistics(file, "upper_bounds").stream()
              .filter(upper -> upper.get("key").equals(lower.get("key")))
              .forEach(upper -> lower.put("value", upper.get("value")));
        }
      }
    }
  },
  NULLABLE_STATISTICS {
    @Override
    String manifestSchema(String json) {
      return json.replaceAll("(?<=\"items\":)\\{[^{]*\"k\\d+_v\\d+\"[^\\]]*]}", "[\"null\",$0]");
    }
  },
  ZERO_MANIFEST_COUNTS {
    @Override
    void manifest(GenericRecord manifest) {
      manifest.getSchema().getFields().stream()
          .filter(field -> field.name().endsWith("_count"))
          .forEach(
              field ->
                  manifest.put(
                      field.pos(), field.name().contains("rows") ? (Object) 0L : (Object) 0));
    }
  },
  NO_PARTITION_SUMMARIES {
    @Override
    void manifest(GenericRecord manifest) {
      manifest.put("partitions", null);
    }
  },
  NO_REFS {
    @Override
    void metadata(ObjectNode metadata) {
      metadata.putObject("refs");
    }
  },
  NO_SNAPSHOT_SEQUENCE_NUMBERS {
    @Override
    void metadata(ObjectNode metadata) {
      metadata
          .path("snapshots")
          .forEach(snapshot -> ((ObjectNode) snapshot).remove("sequence-number"));
    }
  },
  BARE_SUMMARIES {
    @Override
    void metadata(ObjectNode metadata) {
      summaries(metadata).forEach(summary -> summary.retain("operation"));
    }
  },
  WRONG_TOTALS {
    @Override
    void metadata(ObjectNode metadata) {
      summaries(metadata).stream()
          .filter(summary -> summary.path("total-data-files").asInt() > 0)
          .forEach(summary -> summary.put("total-data-files", "1000").put("total-records", "0"));
    }
  },
  EVERY_COMMIT_A_REPLACE {
    @Override
    void metadata(ObjectNode metadata) {
      summaries(metadata)
          .forEach(summary -> summary.put("operation", "replace").remove("iceberg-version"));
    }
  };

  /** Changes a manifest's record of a data or delete file. */
  void file(GenericRecord file) {}

  String manifestSchema(String json) {
    return json;
  }

  /** Changes a manifest list's record of a manifest. */
  void manifest(GenericRecord manifest) {}

  void metadata(ObjectNode metadata) {}

  /** Iceberg cannot decode a deletion vector without its true count. */
  private static void setRecordCount(GenericRecord file, LongUnaryOperator change) {
    if (!file.get("file_format").toString().equals("PUFFIN")) {
      file.put("record_count", change.applyAsLong((Long) file.get("record_count")));
    }
  }

  private static List<GenericRecord> statistics(GenericRecord file, String name) {
    return file.get(name) instanceof List<?> entries
        ? entries.stream().map(GenericRecord.class::cast).toList()
        : List.of();
  }

  private static List<ObjectNode> summaries(ObjectNode metadata) {
    return metadata.findValues("summary").stream().map(ObjectNode.class::cast).toList();
  }
}
