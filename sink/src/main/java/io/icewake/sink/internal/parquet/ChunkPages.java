package io.icewake.sink.internal.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.jspecify.annotations.Nullable;

/**
 * Takes the pages of one chunk into a file. They wait for their dictionary, and for the count of
 * their values. Without either they go straight on: a chunk of hashes may not fit the heap.
 */
final class ChunkPages implements PageWriter {
  private final ParquetFileWriter file;
  private final ColumnDescriptor column;
  private final BytesInputCompressor compressor;
  private final List<Page> waiting = new ArrayList<>();
  private @Nullable DictionaryPage dictionary;
  private boolean started;
  private long values;

  private interface Page {
    void write() throws IOException;
  }

  ChunkPages(ParquetFileWriter file, ColumnDescriptor column, BytesInputCompressor compressor) {
    this.file = file;
    this.column = column;
    this.compressor = compressor;
  }

  /** From now on no page waits. */
  void start(long valueCount) throws IOException {
    started = true;
    file.startColumn(column, valueCount, compressor.getCodecName());
    if (dictionary != null) {
      file.writeDictionaryPage(dictionary);
    }
    for (Page page : waiting) {
      page.write();
    }
    waiting.clear();
  }

  void finish() throws IOException {
    if (!started) {
      start(values);
    }
    file.endColumn();
  }

  @Override
  public void writePage(
      BytesInput raw,
      int count,
      int rows,
      Statistics<?> statistics,
      SizeStatistics sizes,
      GeospatialStatistics boxes,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    writePage(raw, count, rows, statistics, repetitions, definitions, encoding);
  }

  @Override
  public void writePage(
      BytesInput raw,
      int count,
      int rows,
      Statistics<?> statistics,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    int size = Math.toIntExact(raw.size());
    BytesInput bytes = started ? compressor.compress(raw) : compressedCopy(raw);
    Page page =
        () ->
            file.writeDataPage(
                count, size, bytes, statistics, rows, repetitions, definitions, encoding);
    values += count;
    if (started) {
      page.write();
    } else {
      waiting.add(page);
    }
  }

  @Override
  public void writeDictionaryPage(DictionaryPage page) throws IOException {
    dictionary =
        new DictionaryPage(
            compressedCopy(page.getBytes()),
            page.getUncompressedSize(),
            page.getDictionarySize(),
            page.getEncoding());
  }

  @Override
  @Deprecated
  public void writePage(
      BytesInput raw,
      int count,
      Statistics<?> statistics,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding) {
    throw new UnsupportedOperationException("A page needs its count of rows");
  }

  @Override
  public void writePageV2(
      int rows,
      int nulls,
      int count,
      BytesInput repetitions,
      BytesInput definitions,
      Encoding encoding,
      BytesInput data,
      Statistics<?> statistics) {
    throw new UnsupportedOperationException("Only version 1 pages are written");
  }

  /** A row group ends where the source's does, so nothing asks for its size. */
  @Override
  public long getMemSize() {
    return 0;
  }

  @Override
  public long allocatedSize() {
    return 0;
  }

  @Override
  public String memUsageString(String prefix) {
    return prefix;
  }

  /** The compressor uses its buffer again. */
  private BytesInput compressedCopy(BytesInput raw) throws IOException {
    BytesInput compressed = compressor.compress(raw);
    ByteArrayOutputStream copy = new ByteArrayOutputStream(Math.toIntExact(compressed.size()));
    compressed.writeAllTo(copy);
    return BytesInput.from(copy);
  }
}
