package io.icewake.sink.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.source.internal.file.Projection;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Gives the values of an imported file the classes that the table's own files give them. */
final class TableValues {
  private final Projection projection;

  TableValues(Projection projection) {
    this.projection = projection;
  }

  Record of(StructType type, StructLike stored) {
    Record record = GenericRecord.create(type);
    for (int i = 0; i < record.size(); i++) {
      NestedField field = type.fields().get(i);
      record.set(i, of(field, stored.get(projection.place(field, i), Object.class)));
    }
    return record;
  }

  private @Nullable Object of(NestedField field, @Nullable Object stored) {
    if (stored == null) {
      return null;
    }
    Type type = field.type();
    List<NestedField> parts = type.isNestedType() ? type.asNestedType().fields() : List.of();
    return switch (type.typeId()) {
      case STRUCT -> of(type.asStructType(), (StructLike) stored);
      case LIST -> ((List<?>) stored).stream().map(element -> of(parts.get(0), element)).toList();
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> map = new HashMap<>();
        ((Map<?, ?>) stored)
            .forEach((key, value) -> map.put(of(parts.get(0), key), of(parts.get(1), value)));
        yield map;
      }
      case LONG ->
          projection.isUnsigned(field)
              ? (Object) Integer.toUnsignedLong(((Number) stored).intValue())
              : stored;
      case DATE, TIME ->
          stored instanceof Number ? GenericDataUtil.internalToGeneric(type, stored) : stored;
      case TIMESTAMP ->
          moment(type, stored, ChronoUnit.MICROS, ((Types.TimestampType) type).shouldAdjustToUTC());
      case TIMESTAMP_NANO ->
          moment(
              type, stored, ChronoUnit.NANOS, ((Types.TimestampNanoType) type).shouldAdjustToUTC());
      case STRING ->
          stored instanceof CharSequence ? stored.toString() : new String(bytes(stored), UTF_8);
      case BINARY -> ByteBuffer.wrap(bytes(stored));
      case FIXED -> bytes(stored);
      case UUID -> UUIDUtil.convert(bytes(stored));
      case DECIMAL -> rescaled((BigDecimal) stored, ((Types.DecimalType) type).scale());
      default -> stored;
    };
  }

  private static Object moment(Type type, Object stored, ChronoUnit unit, boolean zoned) {
    if (stored instanceof Long) {
      return GenericDataUtil.internalToGeneric(type, stored);
    }
    LocalDateTime utc;
    if (stored instanceof OffsetDateTime offset) {
      utc = offset.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
    } else if (stored instanceof Integer days) {
      utc = LocalDate.ofEpochDay(days).atStartOfDay();
    } else {
      utc = stored instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) stored;
    }
    return zoned ? utc.truncatedTo(unit).atOffset(ZoneOffset.UTC) : utc.truncatedTo(unit);
  }

  /** A value with more digits keeps them, and so equals no value of the table's scale. */
  private static BigDecimal rescaled(BigDecimal stored, int scale) {
    return stored.setScale(Math.max(scale, stored.stripTrailingZeros().scale()));
  }

  private static byte[] bytes(Object stored) {
    if (stored instanceof UUID uuid) {
      return UUIDUtil.convert(uuid);
    } else if (stored instanceof CharSequence text) {
      return text.toString().getBytes(UTF_8);
    }
    return stored instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : (byte[]) stored;
  }
}
