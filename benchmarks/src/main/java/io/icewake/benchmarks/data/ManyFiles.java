package io.icewake.benchmarks.data;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * A table to plan, with manifests and no data: 100 appends, then 200 upserts, each of which reaches
 * every file of one of the last ten partitions. Manifests merge as Iceberg's defaults say.
 */
public final class ManyFiles {
  public static final int APPENDS = 100;
  public static final int UPSERTS = 200;

  private static final int FILES_A_PARTITION = 100;
  private static final long ROWS_A_FILE = 100_000;
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              required(1, "id", Types.LongType.get()),
              required(2, "batch", Types.IntegerType.get()),
              optional(3, "note", Types.StringType.get())),
          Set.of(1, 2));

  private final SplittableRandom random = new SplittableRandom(1);
  private final Table table;

  private ManyFiles(Path folder) {
    table =
        Folders.create(folder, SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("batch").build());
  }

  static void generate(Path folder, double scale) {
    new ManyFiles(folder).commitAll(APPENDS * Dataset.scaled(1000, scale));
  }

  private void commitAll(int files) {
    int next = 0;
    for (int commit = 1; commit <= APPENDS; commit++) {
      AppendFiles append = table.newFastAppend();
      for (; next < files / APPENDS * commit; next++) {
        append.appendFile(dataFile(next / FILES_A_PARTITION, next, 1));
      }
      append.commit();
    }
    int partitions = files / FILES_A_PARTITION;
    for (int commit = 0; commit < UPSERTS; commit++) {
      int batch = partitions - 1 - random.nextInt(Math.min(10, partitions));
      table
          .newRowDelta()
          .addRows(dataFile(batch, batch * FILES_A_PARTITION, FILES_A_PARTITION))
          .addDeletes(deleteFile(batch))
          .commit();
    }
  }

  private DataFile dataFile(int batch, int firstRange, int ranges) {
    return DataFiles.builder(table.spec())
        .withPath(path(batch))
        .withPartitionPath("batch=" + batch)
        .withFileSizeInBytes(4_000_000)
        .withMetrics(metrics(batch, firstRange, ranges))
        .build();
  }

  private DeleteFile deleteFile(int batch) {
    return FileMetadata.deleteFileBuilder(table.spec())
        .ofEqualityDeletes(1, 2)
        .withPath(path(batch))
        .withPartitionPath("batch=" + batch)
        .withFileSizeInBytes(400_000)
        .withMetrics(metrics(batch, batch * FILES_A_PARTITION, FILES_A_PARTITION))
        .build();
  }

  private String path(int batch) {
    UUID name = new UUID(random.nextLong(), random.nextLong());
    // Planning tries a few footers, and passes over a missing file but not an unknown store.
    return table.location() + "/data/batch=" + batch + "/00000-0-" + name + ".parquet";
  }

  private static Metrics metrics(int batch, int firstRange, int ranges) {
    return new Metrics(
        ROWS_A_FILE,
        Map.of(1, 400_000L, 2, 100L, 3, 3_000_000L),
        Map.of(1, ROWS_A_FILE, 2, ROWS_A_FILE, 3, ROWS_A_FILE),
        Map.of(1, 0L, 2, 0L, 3, 0L),
        Map.of(),
        bounds(firstRange * ROWS_A_FILE, batch),
        bounds((firstRange + ranges) * ROWS_A_FILE - 1, batch));
  }

  private static Map<Integer, ByteBuffer> bounds(long id, int batch) {
    return Map.of(
        1, Conversions.toByteBuffer(Types.LongType.get(), id),
        2, Conversions.toByteBuffer(Types.IntegerType.get(), batch));
  }
}
