package io.icewake.sink.internal.rows;

import io.icewake.sink.internal.work.FileMemory;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.FileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Names, sizes and opens the target's new files of one kind. */
final class NewFiles {
  private final PartitionSpec spec;
  private final OutputFileFactory names;
  private final FileMemory memory;
  private final long fileBytes;

  /** A method of Iceberg's {@code FileWriterFactory}. */
  interface Kind<T, R> {
    FileWriter<T, R> open(
        EncryptedOutputFile file, PartitionSpec spec, @Nullable StructLike partition);
  }

  NewFiles(
      Destination target,
      PartitionSpec spec,
      Schema schema,
      FileFormat format,
      OutputFileFactory.Builder names) {
    Map<String, String> properties = target.table().properties();
    this.spec = spec;
    this.names = names.format(format).build();
    this.memory =
        FileMemory.within(
            PartitionedWriter.oneFileBytes(spec, target.memoryBytes()), format, schema, properties);
    this.fileBytes = fileBytes(properties);
  }

  static long fileBytes(Map<String, String> properties) {
    return PropertyUtil.propertyAsLong(
        properties,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  /** The properties that the files' writers must have to stay within the lease. */
  Map<String, String> settings() {
    return memory.settings();
  }

  <T, R> Function<@Nullable StructLike, PartitionFiles<T, ?>> opener(
      Kind<T, R> kind, Consumer<R> results) {
    return partition ->
        new PartitionFiles<>(
            () -> kind.open(name(partition), spec, partition), results, memory, fileBytes);
  }

  private EncryptedOutputFile name(@Nullable StructLike partition) {
    return partition == null ? names.newOutputFile() : names.newOutputFile(spec, partition);
  }
}
