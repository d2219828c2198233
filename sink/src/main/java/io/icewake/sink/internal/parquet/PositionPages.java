package io.icewake.sink.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.source.internal.file.OutputStreamAdapter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.types.Conversions;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Writes the position deletes of one data file as Parquet, a page at a time. Iceberg's writer would
 * hash and compare the file's path once for each position, which is most of its time.
 */
public final class PositionPages {
  private static final int PAGE_ROWS = TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT;
  private static final Schema COLUMNS = DeleteSchemaUtil.pathPosSchema();
  private static final int PATH_ID = MetadataColumns.DELETE_FILE_PATH.fieldId();
  private static final int POSITION_ID = MetadataColumns.DELETE_FILE_POS.fieldId();
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          "message table { required binary file_path (STRING) = "
              + PATH_ID
              + "; required int64 pos = "
              + POSITION_ID
              + "; }");
  private static final Map<String, String> FOOTER =
      Map.of("delete-type", "position", "iceberg.schema", SchemaParser.toJson(COLUMNS));

  /** As Iceberg's own writer names it. */
  @SuppressWarnings("deprecation")
  private static final Encoding DICTIONARY = Encoding.PLAIN_DICTIONARY;

  private final ParquetFileWriter file;
  private final BytesInputCompressor compressor;
  private final long rows;
  private final ByteBuffer page;
  private long lowest = Long.MAX_VALUE;
  private long highest;

  private PositionPages(ParquetFileWriter file, BytesInputCompressor compressor, long rows) {
    this.file = file;
    this.compressor = compressor;
    this.rows = rows;
    this.page =
        ByteBuffer.allocate(Long.BYTES * (int) Math.min(rows, PAGE_ROWS))
            .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Has the builder describe the new file. There must be a position. */
  public static DeleteFile write(
      Table table,
      OutputFile output,
      String dataFile,
      PositionDeleteIndex positions,
      FileMetadata.Builder builder)
      throws IOException {
    try (ChunkSettings settings = ChunkSettings.forDeletes(table);
        PositionOutputStream stream = output.create()) {
      PositionPages pages =
          new PositionPages(
              new OutputStreamAdapter(stream).start(SCHEMA),
              settings.compressor(),
              positions.cardinality());
      pages.file.startBlock(pages.rows);
      pages.writePath(dataFile.getBytes(UTF_8));
      pages.writePositions(positions);
      pages.file.endBlock();
      pages.file.end(FOOTER);
      return builder
          .ofPositionDeletes()
          .withPath(output.location())
          .withFormat(FileFormat.PARQUET)
          .withFileSizeInBytes(stream.storedLength())
          .withMetrics(
              new Metrics(
                  pages.rows,
                  null,
                  null,
                  null,
                  null,
                  bounds(dataFile, pages.lowest),
                  bounds(dataFile, pages.highest)))
          .withReferencedDataFile(dataFile)
          .build();
    }
  }

  /** A dictionary of one value, and a single run of its number, which takes no bits. */
  private void writePath(byte[] path) throws IOException {
    ColumnDescriptor column = SCHEMA.getColumns().get(0);
    BytesInput dictionary =
        BytesInput.concat(BytesInput.fromInt(path.length), BytesInput.from(path));
    Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
    statistics.updateStats(Binary.fromConstantByteArray(path));
    file.startColumn(column, rows, compressor.getCodecName());
    file.writeDictionaryPage(
        new DictionaryPage(
            compressor.compress(dictionary), (int) dictionary.size(), 1, DICTIONARY));
    for (long left = rows; left > 0; left -= PAGE_ROWS) {
      int count = (int) Math.min(left, PAGE_ROWS);
      writePage(
          BytesInput.concat(
              BytesInput.from(new byte[1]), BytesInput.fromUnsignedVarInt(count << 1)),
          count,
          statistics,
          DICTIONARY);
    }
    file.endColumn();
  }

  private void writePositions(PositionDeleteIndex positions) throws IOException {
    file.startColumn(SCHEMA.getColumns().get(1), rows, compressor.getCodecName());
    positions.forEach(
        position -> {
          if (!page.putLong(position).hasRemaining()) {
            flush();
          }
        });
    if (page.position() > 0) {
      flush();
    }
    file.endColumn();
  }

  /** The positions come in order. */
  private void flush() {
    page.flip();
    lowest = Math.min(lowest, page.getLong(0));
    highest = page.getLong(page.limit() - Long.BYTES);
    Statistics<?> statistics =
        Statistics.createStats(SCHEMA.getColumns().get(1).getPrimitiveType());
    statistics.updateStats(page.getLong(0));
    statistics.updateStats(highest);
    try {
      writePage(
          BytesInput.from(page.duplicate()), page.limit() / Long.BYTES, statistics, Encoding.PLAIN);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    page.clear();
  }

  private void writePage(BytesInput values, int count, Statistics<?> statistics, Encoding encoding)
      throws IOException {
    file.writeDataPage(
        count,
        (int) values.size(),
        compressor.compress(values),
        statistics,
        count,
        Encoding.RLE,
        Encoding.RLE,
        encoding);
  }

  /** Readers tell by equal bounds of the path that the deletes are for one file. */
  private static Map<Integer, ByteBuffer> bounds(String dataFile, long position) {
    return Map.of(
        PATH_ID,
        ByteBuffer.wrap(dataFile.getBytes(UTF_8)),
        POSITION_ID,
        Conversions.toByteBuffer(MetadataColumns.DELETE_FILE_POS.type(), position));
  }
}
