package io.icewake.source.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.Projection;
import io.icewake.source.internal.file.StoredFile;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of a file whose types are not the table's into rows of the table's types. A
 * value that those cannot hold is refused.
 */
final class Conversion<T> implements Function<Record, T> {
  private static final long NANOS_PER_MICRO = 1_000;

  private final StoredFile file;
  private final Projection projection;
  private final Schema columns;
  private final RowModel<T> model;

  Conversion(StoredFile file, Projection projection, Schema columns, RowModel<T> model) {
    this.file = file;
    this.projection = projection;
    this.columns = columns;
    this.model = model;
  }

  @Override
  public T apply(Record record) {
    return struct(columns.asStruct(), record);
  }

  private T struct(StructType type, StructLike struct) {
    T row = model.newRow(type);
    List<NestedField> fields = type.fields();
    for (int i = 0; i < fields.size(); i++) {
      NestedField field = fields.get(i);
      model.set(row, i, convert(field, struct.get(projection.place(field, i), Object.class)));
    }
    return row;
  }

  private @Nullable Object convert(NestedField field, @Nullable Object value) {
    if (value == null) {
      if (field.isRequired()) {
        throw refusal(field, "is required, and the file holds a null in it");
      }
      return null;
    }
    Type type = field.type();
    if (type instanceof StructType struct) {
      return struct(struct, (StructLike) value);
    } else if (type instanceof Types.ListType list) {
      NestedField element = list.fields().get(0);
      return model.list(((List<?>) value).stream().map(each -> convert(element, each)).toList());
    } else if (type instanceof Types.MapType map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      ((Map<?, ?>) value)
          .forEach(
              (key, each) ->
                  entries.put(
                      convert(map.fields().get(0), key), convert(map.fields().get(1), each)));
      return model.map(entries);
    }
    try {
      return model.fromInternal(type, internal(field, value));
    } catch (ArithmeticException | CharacterCodingException e) {
      throw refusal(field, "is " + type + ", and the file holds a value that does not fit that");
    }
  }

  private Object internal(NestedField field, Object value) throws CharacterCodingException {
    return switch (field.type().typeId()) {
      case LONG -> projection.isUnsigned(field) ? (Object) ((Long) value & 0xFFFF_FFFFL) : value;
      case DATE ->
          value instanceof LocalDate date ? (Object) DateTimeUtil.daysFromDate(date) : value;
      case TIME ->
          value instanceof LocalTime time ? (Object) DateTimeUtil.microsFromTime(time) : value;
      case TIMESTAMP -> sinceEpoch(value, NANOS_PER_MICRO);
      case TIMESTAMP_NANO -> sinceEpoch(value, 1);
      case STRING ->
          value instanceof CharSequence
              ? value
              : UTF_8.newDecoder().decode(bytes(value)).toString();
      case BINARY -> bytes(value);
      case FIXED -> ofLength(bytes(value), ((Types.FixedType) field.type()).length());
      case UUID -> UUIDUtil.convert(ofLength(bytes(value), 16));
      case DECIMAL -> decimal((BigDecimal) value, (Types.DecimalType) field.type());
      default -> value;
    };
  }

  /** As Spark does, this reads a time in UTC whatever the file says, and drops finer digits. */
  private static long sinceEpoch(Object value, long nanosPerUnit) {
    if (value instanceof Long unannotated) {
      return unannotated;
    }
    Instant instant;
    if (value instanceof OffsetDateTime zoned) {
      instant = zoned.toInstant();
    } else if (value instanceof LocalDateTime local) {
      instant = local.toInstant(ZoneOffset.UTC);
    } else {
      LocalDate date =
          value instanceof Integer days ? LocalDate.ofEpochDay(days) : (LocalDate) value;
      instant = date.atStartOfDay().toInstant(ZoneOffset.UTC);
    }
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), 1_000_000_000 / nanosPerUnit),
        instant.getNano() / nanosPerUnit);
  }

  private static ByteBuffer bytes(Object value) {
    if (value instanceof ByteBuffer buffer) {
      return buffer.duplicate();
    } else if (value instanceof UUID uuid) {
      return UUIDUtil.convertToByteBuffer(uuid);
    }
    return ByteBuffer.wrap(
        value instanceof byte[] array ? array : value.toString().getBytes(UTF_8));
  }

  private static ByteBuffer ofLength(ByteBuffer bytes, int length) {
    if (bytes.remaining() != length) {
      throw new ArithmeticException();
    }
    return bytes;
  }

  private static BigDecimal decimal(BigDecimal value, Types.DecimalType type) {
    BigDecimal scaled = value.setScale(type.scale(), RoundingMode.UNNECESSARY);
    if (scaled.precision() > type.precision()) {
      throw new ArithmeticException();
    }
    return scaled;
  }

  private Refusal refusal(NestedField field, String problem) {
    return file.refusal(columns.findColumnName(field.fieldId()), problem);
  }
}
