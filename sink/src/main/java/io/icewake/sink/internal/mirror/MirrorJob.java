package io.icewake.sink.internal.mirror;

import io.icewake.serializers.internal.TaskInput;
import io.icewake.serializers.internal.TaskOutput;
import io.icewake.source.internal.file.StoredFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;

/**
 * One file of the source that a mirror needs.
 *
 * @param length and the rows, as a manifest records them
 */
record MirrorJob(Content content, String location, FileFormat format, long length, long rows) {
  private static final long OPEN_FILE_BYTES = 128 << 10;

  enum Content {
    DATA,
    KEYS,
    POSITIONS,
    VECTORS,
    STATISTICS;

    /** Such a file is written anew, with the mirror's paths. Any other is copied as it is. */
    boolean namesDataFiles() {
      return this == POSITIONS || this == VECTORS;
    }
  }

  static MirrorJob read(TaskInput in) {
    return new MirrorJob(
        Content.valueOf(in.raw().readString()),
        in.raw().readString(),
        FileFormat.valueOf(in.raw().readString()),
        in.raw().readLong(),
        in.raw().readLong());
  }

  void write(TaskOutput out) {
    out.raw().writeString(content.name());
    out.raw().writeString(location);
    out.raw().writeString(format.name());
    out.raw().writeLong(length);
    out.raw().writeLong(rows);
  }

  /** The file, or its copy, as far as Iceberg's readers need it. */
  DataFile asEntry(String at, long bytes) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(at)
        .withFormat(format)
        .withFileSizeInBytes(Math.max(0, bytes))
        .withRecordCount(Math.max(0, rows))
        .build();
  }

  /** What it holds while it runs, apart from the parts of a copy that are under way. */
  long heapBytes() {
    long bytes = Math.max(0, length);
    if (content.namesDataFiles()) {
      return 8 * OPEN_FILE_BYTES
          + 4 * bytes
          + (content == Content.POSITIONS ? Integer.BYTES * Math.max(0, rows) : 0);
    }
    return OPEN_FILE_BYTES + (bytes <= StoredFile.IN_MEMORY_BYTES ? bytes : 0);
  }
}
