package io.icewake.source.internal.file;

import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Parquet's values, a column at a time and with no rows built. */
public final class ColumnValues {
  private static final PrimitiveConverter UNUSED = new PrimitiveConverter() {};

  /** Passes the value at which a column's reader stands to a writer. */
  public interface Mover {
    void move(ColumnReader from, ColumnWriter to, int repetition, int definition);

    /** Takes the reader one value on, a null too. With no writer, the value is skipped. */
    default void advance(ColumnReader from, @Nullable ColumnWriter to) {
      int definition = from.getCurrentDefinitionLevel();
      boolean present = definition == from.getDescriptor().getMaxDefinitionLevel();
      if (to == null) {
        if (present) {
          from.skip();
        }
      } else if (present) {
        move(from, to, from.getCurrentRepetitionLevel(), definition);
      } else {
        to.writeNull(from.getCurrentRepetitionLevel(), definition);
      }
      from.consume();
    }
  }

  private ColumnValues() {}

  /** Decodes some pages of a file, one at a time. */
  public static ColumnReader reader(
      ParquetFileReader file, PageReadStore pages, ColumnDescriptor column) {
    return new ColumnReaderImpl(column, pages.getPageReader(column), UNUSED, writerVersion(file));
  }

  public static Mover mover(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> (from, to, r, d) -> to.write(from.getBoolean(), r, d);
      case INT32 -> (from, to, r, d) -> to.write(from.getInteger(), r, d);
      case INT64 -> (from, to, r, d) -> to.write(from.getLong(), r, d);
      case FLOAT -> (from, to, r, d) -> to.write(from.getFloat(), r, d);
      case DOUBLE -> (from, to, r, d) -> to.write(from.getDouble(), r, d);
      // A copy, or each bound in the page index would keep its whole page in the heap.
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
          (from, to, r, d) ->
              to.write(Binary.fromConstantByteArray(from.getBinary().getBytes()), r, d);
    };
  }

  /** The decoders make up for the faults of some old writers. */
  private static VersionParser.@Nullable ParsedVersion writerVersion(ParquetFileReader file) {
    try {
      return VersionParser.parse(String.valueOf(file.getFileMetaData().getCreatedBy()));
    } catch (VersionParser.VersionParseException unknown) {
      return null;
    }
  }
}
