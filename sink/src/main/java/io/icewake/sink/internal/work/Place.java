package io.icewake.sink.internal.work;

import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** A partition of the target. */
public record Place(PartitionSpec spec, @Nullable StructLike partition) {
  /** Where one of the target's own files lies. */
  public static Place of(Map<Integer, PartitionSpec> specs, DataFile file) {
    PartitionSpec spec = Objects.requireNonNull(specs.get(file.specId()));
    return of(spec, i -> file.partition().get(i, Object.class));
  }

  /** The values may be from before their columns were widened. */
  public static Place of(PartitionSpec spec, IntFunction<@Nullable Object> values) {
    if (spec.isUnpartitioned()) {
      return new Place(spec, null);
    }
    PartitionData partition = new PartitionData(spec.partitionType());
    for (int i = 0; i < partition.size(); i++) {
      Object value = values.apply(i);
      partition.set(
          i,
          switch (partition.getType(i).typeId()) {
            case UNKNOWN -> null;
            case LONG -> value instanceof Integer narrow ? (Object) narrow.longValue() : value;
            case DOUBLE -> value instanceof Float narrow ? (Object) narrow.doubleValue() : value;
            default -> value;
          });
    }
    return new Place(spec, partition);
  }

  public String location(Table target, String fileName) {
    return partition == null
        ? target.locationProvider().newDataLocation(fileName)
        : target.locationProvider().newDataLocation(spec, partition, fileName);
  }

  public FileMetadata.Builder deleteFile() {
    FileMetadata.Builder builder = FileMetadata.deleteFileBuilder(spec);
    return partition == null ? builder : builder.withPartition(partition);
  }

  public DataFiles.Builder dataFile() {
    DataFiles.Builder builder = DataFiles.builder(spec);
    return partition == null ? builder : builder.withPartition(partition);
  }
}
