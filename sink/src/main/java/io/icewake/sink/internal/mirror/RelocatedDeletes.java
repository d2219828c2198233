package io.icewake.sink.internal.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.sink.internal.work.Place;
import io.icewake.sink.internal.work.PositionWriter;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.ReadFailure;
import io.icewake.source.internal.read.ChangeReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Comparators;

/**
 * Makes the content of a delete file that names the mirror's data files in place of the source's.
 */
record RelocatedDeletes(MirrorPaths paths) {
  private static final byte[] PUFFIN_MAGIC = "PFA1".getBytes(UTF_8);

  /** The length of the footer's text, the flags and the magic. */
  private static final int PUFFIN_END = 3 * Integer.BYTES;

  private static final String REFERENCED = "referenced-data-file";

  /** Without the deleted rows themselves, which a file may store and no reader needs. */
  byte[] positions(MirrorJob job, ChangeReader source, Table target) throws IOException {
    DeleteFile original =
        FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
            .ofPositionDeletes()
            .withPath(job.location())
            .withFormat(job.format())
            .withFileSizeInBytes(Math.max(0, job.length()))
            .withRecordCount(Math.max(0, job.rows()))
            .build();
    Map<CharSequence, PositionDeleteIndex> sorted = new TreeMap<>(Comparators.charSequences());
    source.positions(original).forEach((path, dead) -> sorted.put(paths.of(path), dead));
    InMemoryOutputFile file = new InMemoryOutputFile(job.format().addExtension("/positions"));
    try (PositionDeleteWriter<Record> writer =
        PositionWriter.open(
            target, job.format(), file, new Place(PartitionSpec.unpartitioned(), null))) {
      PositionDelete<Record> delete = PositionDelete.create();
      sorted.forEach(
          (path, dead) -> dead.forEach(position -> writer.write(delete.set(path, position))));
    }
    return file.toByteArray();
  }

  /** Only the footer changes, so each vector keeps its offset. */
  byte[] vectors(MirrorJob job, FileIO source) throws IOException {
    byte[] original;
    try (InputStream in = source.newInputFile(job.location()).newStream()) {
      original = in.readAllBytes();
    }
    if (!hasMagic(original, 0) && original.length >= job.length()) {
      return original; // Some writers store a bare vector, which names nothing.
    }
    ByteBuffer file = ByteBuffer.wrap(original).order(ByteOrder.LITTLE_ENDIAN);
    int end = original.length - PUFFIN_END;
    int start = end < 0 ? -1 : end - file.getInt(end);
    if (!hasMagic(original, original.length - PUFFIN_MAGIC.length)
        || !hasMagic(original, start - PUFFIN_MAGIC.length)) {
      throw ReadFailure.damaged(job.location(), "it has no Puffin footer");
    } else if (file.getInt(end + Integer.BYTES) != 0) {
      throw new Refusal(
          "Cannot read %s: its footer is compressed, which Iceberg's Java library cannot read either. Have the table's writer rewrite it",
          job.location());
    }
    ObjectNode footer = MetadataJson.parse(Arrays.copyOfRange(original, start, end));
    for (JsonNode blob : footer.path("blobs")) {
      if (blob.get("properties") instanceof ObjectNode properties && properties.has(REFERENCED)) {
        properties.put(REFERENCED, paths.of(properties.get(REFERENCED).asText()));
      }
    }
    byte[] text = footer.toString().getBytes(UTF_8);
    return ByteBuffer.allocate(start + text.length + PUFFIN_END)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(original, 0, start)
        .put(text)
        .putInt(text.length)
        .putInt(0)
        .put(PUFFIN_MAGIC)
        .array();
  }

  private static boolean hasMagic(byte[] file, int at) {
    return at >= 0
        && at <= file.length - PUFFIN_MAGIC.length
        && Arrays.equals(file, at, at + PUFFIN_MAGIC.length, PUFFIN_MAGIC, 0, PUFFIN_MAGIC.length);
  }
}
