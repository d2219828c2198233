package io.icewake.sink.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.Type.ID;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest records of a new file, from the footer at hand. Iceberg's own way fetches the
 * footer again, and loads Hadoop's configuration for each file. A footer counts no NaNs.
 */
final class FooterMetrics {
  private final Map<Integer, Long> sizes = new HashMap<>();
  private final Map<Integer, Long> values = new HashMap<>();
  private final Map<Integer, Long> nulls = new HashMap<>();
  private final Map<Integer, ByteBuffer> lower = new HashMap<>();
  private final Map<Integer, ByteBuffer> upper = new HashMap<>();

  private FooterMetrics() {}

  static Metrics of(ParquetMetadata footer, Schema schema, MetricsConfig config) {
    FooterMetrics found = new FooterMetrics();
    List<ColumnDescriptor> columns = footer.getFileMetaData().getSchema().getColumns();
    for (int leaf = 0; leaf < columns.size(); leaf++) {
      ID id = columns.get(leaf).getPrimitiveType().getId();
      NestedField field = id == null ? null : schema.findField(id.intValue());
      if (field != null && columns.get(leaf).getMaxRepetitionLevel() == 0) {
        int index = leaf;
        found.add(
            field,
            MetricsUtil.metricsMode(schema, config, field.fieldId()),
            footer.getBlocks().stream().map(group -> group.getColumns().get(index)).toList());
      }
    }
    return new Metrics(
        footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum(),
        found.sizes,
        found.values,
        found.nulls,
        null,
        found.lower,
        found.upper);
  }

  private void add(
      NestedField field, MetricsModes.MetricsMode mode, List<ColumnChunkMetaData> chunks) {
    if (mode.equals(MetricsModes.None.get())) {
      return;
    }
    int id = field.fieldId();
    sizes.put(id, chunks.stream().mapToLong(ColumnChunkMetaData::getTotalSize).sum());
    values.put(id, chunks.stream().mapToLong(ColumnChunkMetaData::getValueCount).sum());
    if (!chunks.stream().allMatch(chunk -> chunk.getStatistics().isNumNullsSet())) {
      return;
    }
    nulls.put(id, chunks.stream().mapToLong(chunk -> chunk.getStatistics().getNumNulls()).sum());
    List<Statistics<?>> ranges =
        chunks.stream()
            .filter(chunk -> chunk.getStatistics().getNumNulls() < chunk.getValueCount())
            .<Statistics<?>>map(ColumnChunkMetaData::getStatistics)
            .toList();
    if (!mode.equals(MetricsModes.Counts.get())
        && !ranges.isEmpty()
        && ranges.stream().allMatch(Statistics::hasNonNullValue)) {
      Statistics<?> all = ranges.get(0).copy();
      ranges.forEach(all::mergeStatistics);
      if (ranges.stream().noneMatch(FooterMetrics::hasNaN)) {
        bound(
            field,
            all,
            mode instanceof MetricsModes.Truncate truncate ? truncate.length() : Integer.MAX_VALUE);
      }
    }
  }

  private void bound(NestedField field, Statistics<?> range, int length) {
    Type type = field.type();
    Object min = value(type, range.genericGetMin(), range.getMinBytes());
    Object max = value(type, range.genericGetMax(), range.getMaxBytes());
    if (min instanceof String low && max instanceof String high) {
      min = UnicodeUtil.truncateStringMin(low, length);
      max = UnicodeUtil.truncateStringMax(high, length);
    } else if (min instanceof ByteBuffer low && max instanceof ByteBuffer high) {
      min = BinaryUtil.truncateBinaryMin(low, length);
      max = BinaryUtil.truncateBinaryMax(high, length);
    }
    if (min != null && max != null) {
      lower.put(field.fieldId(), Conversions.toByteBuffer(type, min));
      upper.put(field.fieldId(), Conversions.toByteBuffer(type, max));
    }
  }

  /** Null where Parquet's order is not Iceberg's, or the writer cut a letter in two. */
  private static @Nullable Object value(Type type, Object stored, byte[] bytes) {
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, DATE, TIME, TIMESTAMP, TIMESTAMP_NANO, FLOAT -> stored;
      case LONG -> Long.valueOf(((Number) stored).longValue());
      case DOUBLE -> Double.valueOf(((Number) stored).doubleValue());
      case DECIMAL ->
          new BigDecimal(
              stored instanceof Number number
                  ? BigInteger.valueOf(number.longValue())
                  : new BigInteger(bytes),
              ((Types.DecimalType) type).scale());
      case BINARY, FIXED -> ByteBuffer.wrap(bytes);
      case STRING -> {
        String text = new String(bytes, UTF_8);
        yield Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
      }
      default -> null;
    };
  }

  private static boolean hasNaN(Statistics<?> range) {
    return Stream.<Object>of(range.genericGetMin(), range.genericGetMax())
        .anyMatch(bound -> bound instanceof Number number && Double.isNaN(number.doubleValue()));
  }
}
