package io.icewake.sink.internal.mirror;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;

/**
 * What became of a job. Workers answer with data files, so it travels as one.
 *
 * @param location and the length, of the mirror's file
 */
record JobOutcome(Kind kind, String location, long length) {
  enum Kind {
    WRITTEN,
    /** It was there already. */
    FOUND,
    /** The source no longer has it. */
    LOST
  }

  private static final List<Kind> KINDS = List.of(Kind.values());

  static JobOutcome of(DataFile answer) {
    return new JobOutcome(
        KINDS.get((int) answer.recordCount()), answer.location(), answer.fileSizeInBytes());
  }

  DataFile asAnswer() {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(location)
        .withFormat(FileFormat.METADATA)
        .withFileSizeInBytes(length)
        .withRecordCount(KINDS.indexOf(kind))
        .build();
  }
}
