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
import org.apache.iceberg.io.InputFile;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** An open Parquet file, whose column chunks can be decoded or taken as they are. */
public final class ChunkSource implements Closeable {

  private final InputStreamAdapter stream;
  private final ParquetFileReader reader;
  private final MessageType schema;

  /** A chunk, with what the file holds elsewhere about it. */
  record Chunk(
      ColumnChunkMetaData metadata,
      @Nullable ColumnIndex columnIndex,
      @Nullable OffsetIndex offsetIndex,
      @Nullable BloomFilter bloomFilter) {}

  public ChunkSource(InputFile file) throws IOException {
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

  /** The file's bytes, for a caller that is about to read this chunk from start to end. */
  InputStreamAdapter bytes(ColumnChunkMetaData chunk) throws IOException {
    stream.readAhead(chunk.getStartingPos(), chunk.getTotalSize());
    return stream;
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
