package io.icewake.serializers.internal;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** An immutable file that was read back. Iceberg's builders cannot set sequence numbers. */
abstract class DecodedFile<F> implements ContentFile<F>, Serializable {
  private static final long serialVersionUID = 1L;

  final transient FileFields fields;
  final transient Supplier<ColumnStats> stats;

  DecodedFile(FileFields fields, Supplier<ColumnStats> stats) {
    this.fields = fields;
    this.stats = stats;
  }

  abstract F with(Supplier<ColumnStats> newStats);

  @Override
  public FileContent content() {
    return fields.content();
  }

  @Override
  public String location() {
    return fields.location();
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester")
  public CharSequence path() {
    return location();
  }

  @Override
  public FileFormat format() {
    return fields.format();
  }

  @Override
  public int specId() {
    return fields.specId();
  }

  @Override
  public StructLike partition() {
    return fields.partition();
  }

  @Override
  public long recordCount() {
    return fields.recordCount();
  }

  @Override
  public long fileSizeInBytes() {
    return fields.fileSizeInBytes();
  }

  @Override
  public @Nullable Long dataSequenceNumber() {
    return fields.dataSequenceNumber();
  }

  @Override
  public @Nullable Long fileSequenceNumber() {
    return fields.fileSequenceNumber();
  }

  @Override
  public @Nullable Long firstRowId() {
    return fields.firstRowId();
  }

  @Override
  public @Nullable Integer sortOrderId() {
    return fields.sortOrderId();
  }

  @Override
  public @Nullable List<Long> splitOffsets() {
    return fields.splitOffsets();
  }

  @Override
  public @Nullable List<Integer> equalityFieldIds() {
    return fields.equalityFieldIds();
  }

  @Override
  public @Nullable ByteBuffer keyMetadata() {
    ByteBuffer key = fields.keyMetadata();
    return key == null ? null : key.duplicate();
  }

  @Override
  public @Nullable String manifestLocation() {
    return fields.manifestLocation();
  }

  @Override
  public @Nullable Long pos() {
    return fields.pos();
  }

  @Override
  public @Nullable Map<Integer, Long> columnSizes() {
    return stats.get().columnSizes();
  }

  @Override
  public @Nullable Map<Integer, Long> valueCounts() {
    return stats.get().valueCounts();
  }

  @Override
  public @Nullable Map<Integer, Long> nullValueCounts() {
    return stats.get().nullValueCounts();
  }

  @Override
  public @Nullable Map<Integer, Long> nanValueCounts() {
    return stats.get().nanValueCounts();
  }

  @SuppressWarnings("MissingOverride") // Iceberg 1.11 has no such method.
  public @Nullable Map<Integer, Integer> avgValueSizes() {
    return stats.get().avgValueSizes();
  }

  @Override
  public @Nullable Map<Integer, ByteBuffer> lowerBounds() {
    return stats.get().lowerBounds();
  }

  @Override
  public @Nullable Map<Integer, ByteBuffer> upperBounds() {
    return stats.get().upperBounds();
  }

  @Override
  public F copy() {
    return with(stats);
  }

  @Override
  public F copyWithoutStats() {
    return with(() -> ColumnStats.NONE);
  }

  @Override
  public F copyWithStats(@Nullable Set<Integer> requestedColumnIds) {
    ColumnStats selected = stats.get().select(requestedColumnIds);
    return with(() -> selected);
  }

  @Override
  public String toString() {
    return content() + " " + location();
  }

  /** Iceberg's tasks and commit results promise Java serialization, so their files keep it. */
  Object writeReplace() {
    return new Encoded(TaskOutput.toBytes(out -> out.writeFile(this)));
  }

  private static final class Encoded implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    Encoded(byte[] bytes) {
      this.bytes = bytes;
    }

    private Object readResolve() {
      return TaskInput.fromBytes(bytes, TaskInput::readFile);
    }
  }
}
