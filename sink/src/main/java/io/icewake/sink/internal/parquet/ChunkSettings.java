package io.icewake.sink.internal.parquet;

import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_COMPRESSION;
import static org.apache.iceberg.TableProperties.PARQUET_COMPRESSION_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_COMPRESSION_LEVEL;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_ROW_LIMIT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_SIZE_BYTES_DEFAULT;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.codec.ZstandardCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** How chunks are encoded: as the table's properties say, within some bytes of heap for each. */
final class ChunkSettings implements AutoCloseable {
  /** A page is held raw and compressed, and a dictionary is a hash table. */
  private static final int HEAP_PER_BUFFERED_BYTE = 8;

  private static final int LEAST_BUFFER_BYTES = 8 << 10;

  private final Table table;
  private final long bufferBytes;
  private final CompressionCodecFactory codecs;
  private final CompressionCodecName codec;

  ChunkSettings(Table table, long heapBytes) {
    this(table, heapBytes, table.properties()::get);
  }

  private ChunkSettings(
      Table table, long heapBytes, Function<String, @Nullable String> compression) {
    this.table = table;
    this.bufferBytes = Math.max(LEAST_BUFFER_BYTES, heapBytes / HEAP_PER_BUFFERED_BYTE);
    Configuration settings = new Configuration(false);
    Optional.ofNullable(compression.apply(PARQUET_COMPRESSION_LEVEL))
        .ifPresent(level -> settings.set(ZstandardCodec.PARQUET_COMPRESS_ZSTD_LEVEL, level));
    this.codecs = new CodecFactory(settings, LEAST_BUFFER_BYTES);
    this.codec = codec(compression.apply(PARQUET_COMPRESSION));
  }

  static ChunkSettings forDeletes(Table table) {
    Map<String, String> properties = table.properties();
    return new ChunkSettings(
        table,
        0,
        name ->
            properties.getOrDefault(name.replace("write.", "write.delete."), properties.get(name)));
  }

  static CompressionCodecName codec(@Nullable String property) {
    return CompressionCodecName.fromConf(
        Objects.requireNonNullElse(property, PARQUET_COMPRESSION_DEFAULT));
  }

  BytesInputCompressor compressor() {
    return codecs.getCompressor(codec);
  }

  /** Hashes have no runs that a higher level could find. */
  BytesInputCompressor compressor(ColumnMap.Leaf leaf) {
    return leaf.hash() != null && codec == CompressionCodecName.ZSTD
        ? codecs.getCompressor(codec, 1)
        : compressor();
  }

  ParquetProperties of(ColumnDescriptor column, long rows, boolean dictionary) {
    Map<String, String> properties = table.properties();
    ParquetProperties.Builder builder =
        ParquetProperties.builder()
            // The usual factory is one for all threads, and holds the settings that it last saw.
            .withValuesWriterFactory(new DefaultV1ValuesWriterFactory())
            .withDictionaryEncoding(dictionary)
            .withPageSize(size(PARQUET_PAGE_SIZE_BYTES, PARQUET_PAGE_SIZE_BYTES_DEFAULT))
            .withDictionaryPageSize(size(PARQUET_DICT_SIZE_BYTES, PARQUET_DICT_SIZE_BYTES_DEFAULT))
            .withPageRowCountLimit(
                PropertyUtil.propertyAsInt(
                    properties, PARQUET_PAGE_ROW_LIMIT, PARQUET_PAGE_ROW_LIMIT_DEFAULT))
            // Or it would take a hundred rows before it looks at their size, however large.
            .withMinRowCountForPageSizeCheck(2)
            .withSizeStatisticsEnabled(false);
    String name =
        column.getPrimitiveType().getId() == null
            ? null
            : table.schema().findColumnName(column.getPrimitiveType().getId().intValue());
    if (PropertyUtil.propertyAsBoolean(
        properties, PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + name, false)) {
      String path = String.join(".", column.getPath());
      builder
          .withBloomFilterNDV(path, rows)
          .withBloomFilterFPP(
              path,
              PropertyUtil.propertyAsDouble(
                  properties,
                  PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX + name,
                  PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT))
          .withMaxBloomFilterBytes(
              size(PARQUET_BLOOM_FILTER_MAX_BYTES, PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT));
    }
    return builder.build();
  }

  @Override
  public void close() {
    codecs.release();
  }

  private int size(String property, int byDefault) {
    return (int)
        Math.min(bufferBytes, PropertyUtil.propertyAsInt(table.properties(), property, byDefault));
  }
}
