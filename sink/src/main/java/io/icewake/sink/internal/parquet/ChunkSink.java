package io.icewake.sink.internal.parquet;

import static java.util.Objects.requireNonNull;

import io.icewake.source.internal.file.OutputStreamAdapter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** A new Parquet file, which is written a column chunk at a time. */
public final class ChunkSink implements Closeable {

  private final OutputFile file;
  private @Nullable PositionOutputStream stream;
  private @Nullable ParquetFileWriter writer;

  /** Takes the values of one chunk. */
  record Encoder(ColumnWriter values, ColumnWriteStore records, ChunkPages pages) {
    void finish() throws IOException {
      records.flush();
      pages.finish();
      records.close();
    }
  }

  /** Nothing is created before the first row group. */
  public ChunkSink(OutputFile file) {
    this.file = file;
  }

  /** Ends the file with these entries in its footer, and has the builder describe it. */
  public DataFile finish(
      Map<String, String> entries, Schema schema, MetricsConfig metrics, DataFiles.Builder builder)
      throws IOException {
    ParquetFileWriter open = requireNonNull(writer);
    open.end(entries);
    return builder
        .withPath(file.location())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(requireNonNull(stream).storedLength())
        .withMetrics(FooterMetrics.of(open.getFooter(), schema, metrics))
        .withSplitOffsets(
            open.getFooter().getBlocks().stream().map(BlockMetaData::getStartingPos).toList())
        .build();
  }

  @Override
  public void close() throws IOException {
    if (stream != null) {
      stream.close();
    }
  }

  void startRowGroup(MessageType schema, long rows) throws IOException {
    if (writer == null) {
      stream = file.create();
      writer = new OutputStreamAdapter(stream).start(schema);
    }
    writer.startBlock(rows);
  }

  void endRowGroup() throws IOException {
    requireNonNull(writer).endBlock();
  }

  void copy(ChunkSource source, ChunkSource.Chunk chunk, ColumnDescriptor column)
      throws IOException {
    ColumnChunkMetaData old = chunk.metadata();
    ColumnChunkMetaData renamed =
        ColumnChunkMetaData.get(
            ColumnPath.get(column.getPath()),
            column.getPrimitiveType(),
            old.getCodec(),
            old.getEncodingStats(),
            old.getEncodings(),
            old.getStatistics(),
            source.firstDataPage(old),
            old.getStartingPos(),
            old.getValueCount(),
            old.getTotalSize(),
            old.getTotalUncompressedSize());
    requireNonNull(writer)
        .appendColumnChunk(
            column,
            source.bytes(old),
            renamed,
            chunk.bloomFilter(),
            chunk.columnIndex(),
            chunk.offsetIndex());
  }

  Encoder encode(
      MessageType schema,
      ColumnMap.Leaf leaf,
      long rows,
      boolean dictionary,
      ChunkSettings settings)
      throws IOException {
    ColumnDescriptor column = leaf.to();
    ParquetFileWriter open = requireNonNull(writer);
    ChunkPages pages = new ChunkPages(open, column, settings.compressor(leaf));
    if (!dictionary && column.getMaxRepetitionLevel() == 0) {
      pages.start(rows);
    }
    MessageType alone =
        new MessageType(schema.getName(), branch(schema, List.of(column.getPath())));
    ColumnWriteStore records =
        settings
            .of(column, rows, dictionary)
            .newColumnWriteStore(
                alone,
                unused -> pages,
                unused ->
                    filter -> open.addBloomFilterForPath(ColumnPath.get(column.getPath()), filter));
    return new Encoder(records.getColumnWriter(column), records, pages);
  }

  /** The field that leads to one column, and to no other. */
  private static Type branch(GroupType parent, List<String> path) {
    Type field = parent.getType(path.get(0));
    return field.isPrimitive()
        ? field
        : field
            .asGroupType()
            .withNewFields(branch(field.asGroupType(), path.subList(1, path.size())));
  }
}
