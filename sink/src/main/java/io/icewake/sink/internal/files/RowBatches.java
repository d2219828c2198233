package io.icewake.sink.internal.files;

import io.icewake.sink.internal.parquet.ChunkSource;
import io.icewake.sink.internal.parquet.ColumnMap;
import io.icewake.sink.internal.parquet.RowSplitter;
import io.icewake.sink.internal.shape.RowShaper;
import io.icewake.sink.internal.work.FileMemory;
import io.icewake.source.internal.read.ChangeReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.io.OutputFile;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reshapes what cannot be taken chunk by chunk: ORC, Avro, a file without field ids or with other
 * types, and a field of a struct. Iceberg's reader gives the rows, and its writer makes Parquet
 * files of them in memory, which are then split as any other.
 */
final class RowBatches {
  private static final int MOST_UNMEASURED_ROWS = 100;

  private final ChangeReader reader;
  private final RowShaper shaper;
  private final FileWriterFactory<Record> writers;
  private final long batchBytes;

  RowBatches(ChangeReader reader, RowShaper shaper, Table target, long heapBytes) {
    this.reader = reader;
    this.shaper = shaper;
    // A batch is in the writer's buffers, then in a growing array, and then in its copy.
    this.batchBytes = heapBytes / 4;
    Map<String, String> settings =
        new HashMap<>(
            FileMemory.within(
                    heapBytes / 2, FileFormat.PARQUET, target.schema(), target.properties())
                .settings());
    // Each batch would get columns of its own.
    settings.put(TableProperties.PARQUET_SHRED_VARIANTS, "false");
    this.writers =
        new GenericFileWriterFactory.Builder(target)
            .dataFileFormat(FileFormat.PARQUET)
            .dataSchema(target.schema())
            .writerProperties(settings)
            .build();
  }

  /** Gives each of the splitter's files the rows at its positions. */
  void split(DataFile file, List<RoaringBitmap> positions, RowSplitter splitter)
      throws IOException {
    RoaringBitmap all = RoaringBitmap.or(positions.iterator());
    List<RoaringBitmap> places =
        positions.stream().map(own -> KeptRows.placesIn(all, own)).toList();
    UnaryOperator<Record> shape = shaper.newFunction();
    try (CloseableIterable<Record> source =
        reader.rows(file, shaper.readSchema(), BitSetUtil.bitsetOf(all))) {
      Iterator<Record> rows = CloseableIterable.transform(source, shape).iterator();
      for (long done = 0; rows.hasNext(); ) {
        InMemoryOutputFile batch = new InMemoryOutputFile();
        long count = write(rows, batch);
        try (ChunkSource chunks = new ChunkSource(batch.toInputFile())) {
          splitter.split(chunks, ColumnMap.identity(chunks.schema()), places, done);
        }
        done += count;
      }
    }
  }

  private long write(Iterator<Record> rows, OutputFile batch) throws IOException {
    long count = 0;
    try (DataWriter<Record> writer =
        writers.newDataWriter(
            EncryptedFiles.plainAsEncryptedOutput(batch), PartitionSpec.unpartitioned(), null)) {
      // Asking for the length visits every column.
      while (rows.hasNext()
          && ((count > MOST_UNMEASURED_ROWS && count % MOST_UNMEASURED_ROWS != 0)
              || count == 0
              || writer.length() < batchBytes)) {
        writer.write(rows.next());
        count++;
      }
    }
    return count;
  }
}
