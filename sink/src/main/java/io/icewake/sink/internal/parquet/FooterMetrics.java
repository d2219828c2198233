package io.icewake.sink.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Comparators;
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

/**
 * What a manifest records of a new file, from the footer at hand. Iceberg's own way fetches the
 * footer again, and loads Hadoop's configuration for each file.
 */
final class FooterMetrics {
  private final Map<Integer, Long> sizes = new HashMap<>();
  private final Map<Integer, Long> values = new HashMap<>();
  private final Map<Integer, Long> nulls = new HashMap<>();
  private final Map<Integer, Long> nans = new HashMap<>();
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
        found.nans,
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
    boolean floating =
        field.type().typeId() == Type.TypeID.FLOAT || field.type().typeId() == Type.TypeID.DOUBLE;
    if (floating && ranges.stream().allMatch(Statistics::isNanCountSet)) {
      nans.put(id, ranges.stream().mapToLong(Statistics::getNanCount).sum());
    }
    if (!mode.equals(MetricsModes.Counts.get())
        && ranges.stream().allMatch(range -> range.hasNonNullValue() && !hasNaN(range))) {
      bound(
          field,
          ranges,
          mode instanceof MetricsModes.Truncate truncate ? truncate.length() : Integer.MAX_VALUE);
    }
  }

  /** Parquet would not merge the statistics: those of a copied chunk name the source's column. */
  private void bound(NestedField field, List<Statistics<?>> ranges, int length) {
    Type type = field.type();
    List<Object> ends = new ArrayList<>();
    for (Statistics<?> range : ranges) {
      value(type, range.genericGetMin(), range.getMinBytes()).ifPresent(ends::add);
      value(type, range.genericGetMax(), range.getMaxBytes()).ifPresent(ends::add);
    }
    if (ends.isEmpty() || ends.size() < 2 * ranges.size()) {
      return;
    }
    Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
    Object min = Collections.min(ends, order);
    Object max = Collections.max(ends, order);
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

  /** Nothing where Parquet's order is not Iceberg's, or the writer cut a letter in two. */
  private static Optional<Object> value(Type type, Object stored, byte[] bytes) {
    return Optional.ofNullable(
        switch (type.typeId()) {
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
        });
  }

  private static boolean hasNaN(Statistics<?> range) {
    return Stream.<Object>of(range.genericGetMin(), range.genericGetMax())
        .anyMatch(bound -> bound instanceof Number number && Double.isNaN(number.doubleValue()));
  }
}
