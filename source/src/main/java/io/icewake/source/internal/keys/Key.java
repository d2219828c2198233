package io.icewake.source.internal.keys;

import io.icewake.source.internal.file.IntegerColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.StructProjection;

/**
 * A reusable holder for the equality key of a row. Two keys are equal exactly when their codes and
 * their bytes are. A lone integer is its own code and needs no bytes. Any other key's code is a
 * checksum.
 */
public final class Key {
  private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final StructType type;
  private final StructProjection projection;
  private final int integerField;
  private final CRC32C checksum = new CRC32C();
  private ByteBuffer buffer = ByteBuffer.allocate(64);
  private long code;

  /** A holder for the {@code key} columns of rows that have the {@code row} columns. */
  public Key(Schema row, Schema key) {
    this.type = key.asStruct();
    this.projection = StructProjection.create(row, key);
    this.integerField = isInteger(key) ? row.columns().indexOf(key.columns().get(0)) : -1;
  }

  public static boolean isInteger(Schema key) {
    Type.TypeID first = key.columns().get(0).type().typeId();
    return key.columns().size() == 1 && (first == Type.TypeID.INTEGER || first == Type.TypeID.LONG);
  }

  public Key read(StructLike row) {
    buffer.clear();
    if (row instanceof IntegerColumn column && column.isPresent()) {
      code = column.value();
    } else if (integerField >= 0 && row.get(integerField, Object.class) instanceof Number number) {
      code = number.longValue();
    } else {
      writeStruct(type, projection.wrap(row));
      checksum.reset();
      checksum.update(bytes(), 0, length());
      code = checksum.getValue();
    }
    return this;
  }

  long code() {
    return code;
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffer is allocated here.
  byte[] bytes() {
    return buffer.array();
  }

  int length() {
    return buffer.position();
  }

  /** Spreads a code over all bits. */
  static long hash(long code) {
    long mixed = code * ODD_MULTIPLIER;
    mixed = (mixed ^ (mixed >>> 32)) * ODD_MULTIPLIER;
    return mixed ^ (mixed >>> 32);
  }

  // As in Iceberg, a null struct differs from a struct of nulls.
  private void writeStruct(StructType struct, StructLike row) {
    List<NestedField> fields = struct.fields();
    for (int i = 0; i < fields.size(); i++) {
      Object value = row.get(i, Object.class);
      room(1).put((byte) (value == null ? 0 : 1));
      if (value != null) {
        write(fields.get(i).type(), value);
      }
    }
  }

  private void write(Type valueType, Object value) {
    switch (valueType.typeId()) {
      case BOOLEAN -> room(1).put((byte) ((Boolean) value ? 1 : 0));
      case INTEGER, DATE -> room(4).putInt((Integer) value);
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> room(8).putLong((Long) value);
      // All NaNs are one key, and the two zeros are two.
      case FLOAT, DOUBLE ->
          room(8).putLong(Double.doubleToLongBits(((Number) value).doubleValue()));
      case STRING -> writeBytes(value.toString().getBytes(StandardCharsets.UTF_8));
      case DECIMAL -> writeBytes(((BigDecimal) value).unscaledValue().toByteArray());
      case BINARY, FIXED -> writeBytes(ByteBuffers.toByteArray((ByteBuffer) value));
      case UUID ->
          room(16)
              .putLong(((UUID) value).getMostSignificantBits())
              .putLong(((UUID) value).getLeastSignificantBits());
      case STRUCT -> writeStruct(valueType.asStructType(), (StructLike) value);
      default -> throw new UnsupportedOperationException("equality delete on " + valueType);
    }
  }

  private void writeBytes(byte[] bytes) {
    room(4 + bytes.length).putInt(bytes.length).put(bytes);
  }

  private ByteBuffer room(int length) {
    if (buffer.remaining() < length) {
      buffer = ByteBuffer.allocate(2 * (buffer.position() + length)).put(buffer.flip());
    }
    return buffer;
  }
}
