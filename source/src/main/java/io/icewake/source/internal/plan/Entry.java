package io.icewake.source.internal.plan;

import io.icewake.serializers.internal.PackedStats;
import io.icewake.source.internal.file.ValueRange;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.jspecify.annotations.Nullable;

/** A live file of a manifest, with its partition and the ranges of its equality columns decoded. */
record Entry<F extends ContentFile<F>>(
    F file, Partition partition, Map<Integer, ValueRange> ranges) {
  static final int BASE_BYTES = 600;
  private static final int BYTES_PER_RANGE = 100;

  /** What makes two entries the same. One Puffin file holds many vectors, told apart by offset. */
  record Identity(
      String location, long sequenceNumber, @Nullable Long offset, Partition partition) {}

  Identity identity() {
    Long offset = file instanceof DeleteFile delete ? delete.contentOffset() : null;
    return new Identity(file.location(), sequenceNumber(), offset, partition);
  }

  long sequenceNumber() {
    return file.dataSequenceNumber();
  }

  /** An estimate of the heap that the entry takes. */
  int heapBytes() {
    return BASE_BYTES + BYTES_PER_RANGE * ranges.size() + PackedStats.heapBytes(file);
  }
}
