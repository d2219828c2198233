package io.icewake.source.internal.file;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.filter2.columnindex.RowRanges;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;

/**
 * Copies a few rows of a Parquet file into one in memory, and fetches only the pages that hold
 * them. Iceberg's reader can skip nothing smaller than a row group, but reads the copy as it would
 * the file.
 */
final class Excerpt {
  private static final long MOST_BYTES = 4 << 20;
  private static final int PAGE_BYTES = 16 << 10;

  /**
   * With more wanted rows than one in so many, copying them costs what skipping the others saves.
   */
  private static final int SPARSE = 64;

  /** A row group of fewer rows has about one page. */
  private static final int LEAST_ROWS = 1000;

  /** Decoding this much of a file takes about as long as one request to an object store. */
  private static final long BYTES_PER_REQUEST = 1 << 20;

  private final ParquetFileReader reader;
  private final MessageType columns;

  private Excerpt(ParquetFileReader reader, MessageType columns) {
    this.reader = reader;
    this.columns = columns;
  }

  /** Whether the file says where its pages are, and so few rows are worth the detour. */
  static boolean pays(ParquetFooter file, long rows, boolean distant) {
    long bytes =
        file.footer().getRow_groups().stream().mapToLong(RowGroup::getTotal_byte_size).sum();
    return file.rowCount() >= Math.max(LEAST_ROWS, rows * SPARSE)
        && (double) bytes / file.rowCount() * rows < MOST_BYTES
        && file.hasCommonCodecs()
        && !(distant && takesTooManyRequests(file, rows))
        && file.chunks().allMatch(ColumnChunk::isSetOffset_index_offset);
  }

  /** Each page, dictionary and page index is a request, and they follow each other. */
  private static boolean takesTooManyRequests(ParquetFooter file, long rows) {
    int groups = file.footer().getRow_groups().size();
    long touched = Math.min(rows, groups);
    long bytes =
        file.chunks().mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size()).sum();
    return (rows + 2 * touched) * (file.chunks().count() / groups) * BYTES_PER_REQUEST
        > bytes / groups * touched;
  }

  /** Nothing if the rows turn out too large, or the file has none of the fields. */
  static Optional<byte[]> of(InputFile file, Set<Integer> fieldIds, BitSet positions)
      throws IOException {
    try (ParquetFileReader reader = new InputStreamAdapter(file.newStream()).open(file)) {
      MessageType columns = select(reader.getFileMetaData().getSchema(), fieldIds);
      if (columns.getFieldCount() == 0) {
        return Optional.empty();
      }
      reader.setRequestedSchema(columns);
      return new Excerpt(reader, columns).write(positions);
    }
  }

  private Optional<byte[]> write(BitSet positions) throws IOException {
    ParquetProperties settings =
        ParquetProperties.builder()
            .withValuesWriterFactory(new DefaultV1ValuesWriterFactory())
            .withPageSize(PAGE_BYTES)
            .withDictionaryEncoding(false)
            .build();
    BytesInputCompressor none =
        new CodecFactory(new Configuration(false), 0)
            .getCompressor(CompressionCodecName.UNCOMPRESSED);
    ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            none, columns, settings.getAllocator(), settings.getColumnIndexTruncateLength());
    ColumnWriteStore rows = settings.newColumnWriteStore(columns, pages);
    int first = 0;
    for (int group = 0; group < reader.getRowGroups().size(); group++) {
      int end = Math.toIntExact(first + reader.getRowGroups().get(group).getRowCount());
      BitSet own = positions.get(first, end);
      first = end;
      if (!own.isEmpty() && !copy(group, own, rows)) {
        return Optional.empty();
      }
    }
    rows.flush();
    InMemoryOutputFile copy = new InMemoryOutputFile();
    ParquetFileWriter writer = new OutputStreamAdapter(copy.create()).start(columns);
    writer.startBlock(positions.cardinality());
    pages.flushToFileWriter(writer);
    writer.endBlock();
    writer.end(Map.of());
    return Optional.of(copy.toByteArray());
  }

  /** False if the rows are too large. */
  private boolean copy(int group, BitSet wanted, ColumnWriteStore rows) throws IOException {
    RowRanges.Builder ranges = RowRanges.builder();
    wanted.stream().forEach(ranges::addSelectedRow);
    try (PageReadStore pages = reader.readFilteredRowGroup(group, ranges.build())) {
      List<PageCursor> cursors = new ArrayList<>();
      for (ColumnDescriptor column : columns.getColumns()) {
        cursors.add(
            new PageCursor(
                ColumnValues.reader(reader, pages, column),
                reader.getColumnIndexStore(group).getOffsetIndex(ColumnPath.get(column.getPath())),
                wanted,
                reader.getRowGroups().get(group).getRowCount()));
      }
      for (int row = wanted.nextSetBit(0); row >= 0; row = wanted.nextSetBit(row + 1)) {
        for (PageCursor cursor : cursors) {
          cursor.copy(row, rows);
        }
        rows.endRecord();
        if (rows.getBufferedSize() > 2 * MOST_BYTES) {
          return false;
        }
      }
    }
    return true;
  }

  /** Columns without ids are known by their names or places, so all of them stay. */
  private static MessageType select(MessageType file, Set<Integer> ids) {
    return file.getFields().stream().anyMatch(field -> field.getId() == null)
        ? file
        : new MessageType(
            file.getName(),
            file.getFields().stream()
                .filter(field -> ids.contains(field.getId().intValue()))
                .toList());
  }
}
