package io.icewake.sink.internal.rows;

import io.icewake.source.internal.read.RowModel;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.ArrayUtil;

/** Writes the keys of rows as equality deletes. */
final class DeleteWriter {
  private final Destination target;
  private final Schema rowSchema;
  private final Schema keySchema;
  private final FileFormat format;
  private final List<Integer> keyIds;

  DeleteWriter(Destination target, Schema rowSchema, List<Integer> keyIds) {
    Table table = target.table();
    this.target = target;
    this.rowSchema = rowSchema;
    this.keySchema = TypeUtil.select(rowSchema, Set.copyOf(keyIds));
    // Every engine that applies equality deletes reads them from Parquet. But there, and in Avro,
    // Iceberg's loader reads all fixed values into one array and so keeps only the last key.
    this.format =
        keyHas(Type.TypeID.FIXED)
            ? FileFormat.ORC
            : FileFormat.fromString(
                table
                    .properties()
                    .getOrDefault(TableProperties.DELETE_DEFAULT_FILE_FORMAT, "parquet"));
    this.keyIds = keyIds;
  }

  FileFormat format() {
    return format;
  }

  /**
   * Deletes the rows that the reader gives for each task.
   *
   * @param scoped whether each delete goes to its row's partition, instead of the whole table
   */
  <K> void write(List<K> tasks, Function<K, CloseableIterable<Record>> reader, boolean scoped)
      throws IOException {
    if (tasks.isEmpty()) {
      return;
    }
    Table table = target.table();
    PartitionSpec spec =
        scoped
            ? table.spec()
            : table.specs().values().stream()
                .filter(PartitionSpec::isUnpartitioned)
                .findFirst()
                .orElseThrow();
    NewFiles files =
        new NewFiles(target, spec, keySchema, format, target.names().get().suffix("deletes"));
    FileWriterFactory<Record> writers =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(format)
            .equalityFieldIds(ArrayUtil.toIntArray(keyIds))
            .equalityDeleteRowSchema(keySchema)
            .writerProperties(files.settings())
            .build();
    UnaryOperator<Record> guard = OrcLimits.guard(format, keySchema, RowModel.GENERIC);
    boolean keyOnly = keySchema.asStruct().equals(rowSchema.asStruct());
    new PartitionedWriter<Record>(
            spec,
            rowSchema,
            RowForm.GENERIC.partitionView(rowSchema),
            row -> guard.apply(keyOnly ? row : project(row, keySchema.asStruct())),
            () -> RowCodec.ofRecords(keySchema),
            files.opener(
                writers::newEqualityDeleteWriter,
                result ->
                    result
                        .deleteFiles()
                        .forEach(file -> target.deletes().accept(withSoundBounds(file, spec)))),
            target.memoryBytes())
        .write(tasks.stream().map(reader).toList());
  }

  /** Iceberg compares uuid bounds in another order than Parquet's, and would skip the file. */
  private DeleteFile withSoundBounds(DeleteFile file, PartitionSpec spec) {
    return !keyHas(Type.TypeID.UUID)
        ? file
        : FileMetadata.deleteFileBuilder(spec)
            .copy(file)
            .ofEqualityDeletes(ArrayUtil.toIntArray(file.equalityFieldIds()))
            .withMetrics(new Metrics(file.recordCount()))
            .build();
  }

  private boolean keyHas(Type.TypeID typeId) {
    return TypeUtil.find(keySchema, type -> type.typeId() == typeId) != null;
  }

  private static Record project(Record row, StructType type) {
    Record key = GenericRecord.create(type);
    for (NestedField field : type.fields()) {
      Object value = row.getField(field.name());
      key.setField(
          field.name(),
          value instanceof Record nested ? project(nested, field.type().asStructType()) : value);
    }
    return key;
  }
}
