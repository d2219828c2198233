package io.icewake.sink.internal.work;

import static org.apache.iceberg.TableProperties.ORC_STRIPE_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.ORC_STRIPE_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.ORC_WRITE_BATCH_SIZE;
import static org.apache.iceberg.TableProperties.ORC_WRITE_BATCH_SIZE_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_SIZE_BYTES_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Fits a file's writer into some bytes of heap, and estimates what it takes of them so far. A
 * table's own settings are only ever lowered. Writers do not tell their memory, so the constants
 * here were measured.
 *
 * @param settings for the writer, over the table's properties
 * @param meters each follows one file: it gets its rows and length, and gives its bytes of heap
 */
public record FileMemory(Map<String, String> settings, Supplier<LongBinaryOperator> meters) {
  /** A copy of Hadoop's configuration, and a stream's buffer. */
  private static final long FILE_BYTES = 128 << 10;

  private static final long AVRO_BLOCK_BYTES = 192 << 10;
  private static final long AVRO_COLUMN_BYTES = 1 << 10;
  private static final long PARQUET_COLUMN_BYTES = 20 << 10;
  private static final long ORC_COLUMN_BYTES = 32 << 10;

  /** Parquet counts only the values of a dictionary, which is a hash table. */
  private static final int HEAP_PER_DICTIONARY_BYTE = 6;

  /** Iceberg takes a fifth of ORC's buffers for the length that they will add to the file. */
  private static final int HEAP_PER_ORC_BYTE = 5;

  private static final long LEAST_GROUP_BYTES = 512 << 10;
  private static final long LEAST_PAGE_BYTES = 8 << 10;

  /** For data and delete files alike. No writer can go below the fixed cost of its columns. */
  public static FileMemory within(
      long bytes, FileFormat format, Schema schema, Map<String, String> properties) {
    long columns =
        Math.max(
            1,
            TypeUtil.indexById(schema.asStruct()).values().stream()
                .filter(field -> !field.type().isNestedType())
                .count());
    Limits limits = new Limits(properties, new HashMap<>());
    return switch (format) {
      case PARQUET -> parquet(bytes, columns, limits);
      case ORC -> orc(bytes, columns, limits);
      default ->
          new FileMemory(
              Map.of(),
              () -> (rows, length) -> FILE_BYTES + AVRO_BLOCK_BYTES + columns * AVRO_COLUMN_BYTES);
    };
  }

  private static FileMemory parquet(long bytes, long columns, Limits limits) {
    long filters = limits.count(PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX);
    long filter =
        limits.lower(
            PARQUET_BLOOM_FILTER_MAX_BYTES,
            PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT,
            Math.max(LEAST_PAGE_BYTES, bytes / 4 / Math.max(1, filters)));
    long page =
        limits.lower(
            PARQUET_PAGE_SIZE_BYTES,
            PARQUET_PAGE_SIZE_BYTES_DEFAULT,
            Math.max(LEAST_PAGE_BYTES, bytes / 8 / columns));
    // The codec has a buffer of one page.
    long fixed = FILE_BYTES + columns * PARQUET_COLUMN_BYTES + filters * filter + page;
    long heapPerByte = columns * HEAP_PER_DICTIONARY_BYTE;
    long dictionaries =
        heapPerByte
            * limits.lower(
                PARQUET_DICT_SIZE_BYTES,
                PARQUET_DICT_SIZE_BYTES_DEFAULT,
                Math.max(LEAST_PAGE_BYTES, (bytes - fixed) / 2 / heapPerByte));
    long group =
        limits.lower(
            PARQUET_ROW_GROUP_SIZE_BYTES,
            PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT,
            Math.max(LEAST_GROUP_BYTES, bytes - fixed - dictionaries));
    // By default Parquet takes a hundred rows before it looks at their size, however large.
    limits.lower(
        PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT,
        PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT_DEFAULT,
        Math.max(1, group >> 22));
    return new FileMemory(limits.lowered, () -> new ParquetMeter(fixed, dictionaries, group));
  }

  private static FileMemory orc(long bytes, long columns, Limits limits) {
    long fixed = FILE_BYTES + columns * ORC_COLUMN_BYTES;
    // Flushing a stripe encodes its dictionaries, and holds both forms for a moment.
    long stripe =
        limits.lower(
            ORC_STRIPE_SIZE_BYTES,
            ORC_STRIPE_SIZE_BYTES_DEFAULT,
            Math.max(LEAST_GROUP_BYTES, (bytes - fixed) / 3 * 2));
    // A batch holds its rows whatever their size, and so does a stripe between two checks.
    long batch =
        limits.lower(ORC_WRITE_BATCH_SIZE, ORC_WRITE_BATCH_SIZE_DEFAULT, Math.max(8, bytes >> 22));
    limits.lower("orc.rows.between.memory.checks", 5000, batch);
    return new FileMemory(
        limits.lowered,
        () -> (rows, length) -> fixed + Math.min(stripe, HEAP_PER_ORC_BYTE * length));
  }

  /**
   * A column's first page decides on its dictionary: until then each has one, and afterwards only
   * those whose values repeat. So the first pages' raw size is the measure of the dictionaries.
   */
  private static final class ParquetMeter implements LongBinaryOperator {
    private final long fixed;
    private final long dictionaries;
    private final long group;
    private long firstPages;

    ParquetMeter(long fixed, long dictionaries, long group) {
      this.fixed = fixed;
      this.dictionaries = dictionaries;
      this.group = group;
    }

    @Override
    public long applyAsLong(long rows, long length) {
      if (rows < PARQUET_PAGE_ROW_LIMIT_DEFAULT) {
        firstPages = Math.max(firstPages, length);
      }
      return fixed
          + Math.min(dictionaries, HEAP_PER_DICTIONARY_BYTE * firstPages)
          + Math.min(group, length);
    }
  }

  private record Limits(Map<String, String> properties, Map<String, String> lowered) {
    /** Returns the most that a data file or a delete file will then have. */
    long lower(String name, long byDefault, long most) {
      long data = PropertyUtil.propertyAsLong(properties, name, byDefault);
      String ofDeletes = name.replaceFirst("^write\\.", "write.delete.");
      long deletes = PropertyUtil.propertyAsLong(properties, ofDeletes, data);
      lowered.put(name, String.valueOf(Math.min(data, most)));
      lowered.put(ofDeletes, String.valueOf(Math.min(deletes, most)));
      return Math.min(Math.max(data, deletes), most);
    }

    long count(String prefix) {
      return PropertyUtil.propertiesWithPrefix(properties, prefix).values().stream()
          .filter(Boolean::parseBoolean)
          .count();
    }
  }
}
