package io.icewake.sink.internal.parquet;

import static java.util.stream.Collectors.toMap;

import io.icewake.source.internal.file.ColumnValues;
import io.icewake.source.internal.file.InputStreamAdapter;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** An open Parquet file, whose column chunks can be decoded or taken as they are. */
public final class ChunkSource implements Closeable {

  /** Those that Iceberg writes by default, and every engine reads. */
  private static final Set<String> USUAL_ENCODINGS =
      Set.of("PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED");

  private final InputStreamAdapter stream;
  private final ParquetFileReader reader;
  private final MessageType schema;
  private final String location;

  /** A chunk, with what the file holds elsewhere about it. */
  record Chunk(
      ColumnChunkMetaData metadata,
      @Nullable ColumnIndex columnIndex,
      @Nullable OffsetIndex offsetIndex,
      @Nullable BloomFilter bloomFilter) {}

  public ChunkSource(InputFile file) throws IOException {
    this.location = file.location();
    this.stream = new InputStreamAdapter(file.newStream());
    this.reader = stream.open(file);
    this.schema = reader.getFileMetaData().getSchema();
  }

  public MessageType schema() {
    return schema;
  }

  public Optional<String> footerEntry(String key) {
    return Optional.ofNullable(reader.getFileMetaData().getKeyValueMetaData().get(key));
  }

  /**
   * Whether a table with these properties could have written its chunks itself, checksums included.
   */
  public boolean suits(Map<String, String> properties) throws IOException {
    CompressionCodecName codec =
        ChunkSettings.codec(properties.get(TableProperties.PARQUET_COMPRESSION));
    long groupBytes =
        PropertyUtil.propertyAsLong(
            properties,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
    List<ColumnChunkMetaData> chunks =
        rowGroups().stream()
            .filter(group -> group.getRowCount() > 0)
            .flatMap(group -> group.getColumns().stream())
            .toList();
    if (chunks.isEmpty()
        || rowGroups().stream().anyMatch(group -> group.getCompressedSize() / 2 > groupBytes)
        || !chunks.stream()
            .allMatch(
                chunk ->
                    chunk.getCodec() == codec
                        && chunk.getEncodings().stream()
                            .map(Encoding::name)
                            .allMatch(USUAL_ENCODINGS::contains))) {
      return false;
    }
    stream.seek(chunks.get(0).getStartingPos());
    return Util.readPageHeader(stream).isSetCrc();
  }

  /** Other writers, such as Arrow, may put values into a dictionary that none of its rows has. */
  boolean hasTightDictionaries() {
    return String.valueOf(reader.getFileMetaData().getCreatedBy()).startsWith("parquet-mr");
  }

  List<BlockMetaData> rowGroups() {
    return reader.getRowGroups();
  }

  Map<ColumnPath, ColumnChunkMetaData> chunks(int group) {
    return rowGroups().get(group).getColumns().stream()
        .collect(toMap(ColumnChunkMetaData::getPath, chunk -> chunk));
  }

  /** Each kind of index lies together in a file, so they are read a kind at a time. */
  Iterator<Chunk> withIndexes(List<ColumnChunkMetaData> chunks) throws IOException {
    List<@Nullable ColumnIndex> columnIndexes = new ArrayList<>();
    List<@Nullable OffsetIndex> offsetIndexes = new ArrayList<>();
    List<Chunk> whole = new ArrayList<>();
    for (ColumnChunkMetaData chunk : chunks) {
      columnIndexes.add(reader.readColumnIndex(chunk));
    }
    for (ColumnChunkMetaData chunk : chunks) {
      offsetIndexes.add(reader.readOffsetIndex(chunk));
    }
    for (int i = 0; i < chunks.size(); i++) {
      ColumnChunkMetaData chunk = chunks.get(i);
      whole.add(
          new Chunk(
              chunk, columnIndexes.get(i), offsetIndexes.get(i), reader.readBloomFilter(chunk)));
    }
    return whole.iterator();
  }

  /**
   * The file's bytes, for a caller that is about to read this chunk from start to end. Its pages
   * are checked as they pass.
   */
  org.apache.parquet.io.SeekableInputStream bytes(ColumnChunkMetaData chunk) throws IOException {
    stream.readAhead(chunk.getStartingPos(), chunk.getTotalSize());
    return new CheckedPages(stream, location, chunk.getStartingPos() + chunk.getTotalSize());
  }

  /** Before 1.12, Parquet's own writer gave a dictionary's offset for that of the data. */
  long firstDataPage(ColumnChunkMetaData chunk) throws IOException {
    if (!chunk.hasDictionaryPage() || chunk.getFirstDataPageOffset() > chunk.getStartingPos()) {
      return chunk.getFirstDataPageOffset();
    }
    stream.seek(chunk.getStartingPos());
    int dictionaryBytes = Util.readPageHeader(stream).getCompressed_page_size();
    return stream.getPos() + dictionaryBytes;
  }

  /** Fetches one chunk, and decodes it a page at a time. */
  ColumnReader values(int group, ColumnDescriptor column) throws IOException {
    reader.setRequestedSchema(List.of(column));
    return ColumnValues.reader(reader, reader.readRowGroup(group), column);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
