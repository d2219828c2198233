package io.icewake.sink.internal.rows;

import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.source.internal.read.RowModel;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;
import org.apache.flink.table.data.TimestampData;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;

/** Keeps ORC's writer from storing other values than it was given. */
final class OrcLimits {
  /** ORC stores the second after it with the same fraction, for the sake of old readers. */
  private static final Instant FIRST_LOST = Instant.ofEpochMilli(-999);

  private OrcLimits() {}

  /** ORC's writer keeps references to the bytes of a whole batch of rows. */
  static ReadSpec reading(ReadSpec rows, FileFormat written) {
    return written == FileFormat.ORC ? rows.withFreshRows() : rows;
  }

  /** A function that passes on each row, but refuses one that would be read back changed. */
  static <T> UnaryOperator<T> guard(FileFormat format, Schema schema, RowModel<T> model) {
    if (format != FileFormat.ORC || TypeUtil.find(schema, OrcLimits::isTimestamp) == null) {
      return UnaryOperator.identity();
    }
    return row -> {
      model.visit(
          schema.asStruct(),
          row,
          (field, value) -> {
            if (isTimestamp(field.type()) && isLost(instant(value))) {
              throw new Refusal(
                  "Cannot write %s in column %s as ORC, which cannot hold a time in the last second of 1969. Use %s",
                  instant(value),
                  schema.findColumnName(field.fieldId()),
                  FILE_FORMAT.as("parquet"));
            }
          });
      return row;
    };
  }

  private static boolean isLost(Instant time) {
    return !time.isBefore(FIRST_LOST) && time.isBefore(Instant.EPOCH);
  }

  private static Instant instant(Object value) {
    if (value instanceof TimestampData flink) {
      return flink.toInstant();
    }
    return value instanceof OffsetDateTime zoned
        ? zoned.toInstant()
        : ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
  }

  private static boolean isTimestamp(Type type) {
    return type.typeId() == TypeID.TIMESTAMP || type.typeId() == TypeID.TIMESTAMP_NANO;
  }
}
