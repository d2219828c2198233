package io.icewake.serializers.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.KryoException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * The binary form of a partition value or a literal. A tag gives its Java class, since the Iceberg
 * type does not: a UUID may be held as bytes, and a promoted int as an Integer.
 */
final class Values {
  private static final int NULL = 0;
  private static final int BOOLEAN = 1;
  private static final int INT = 2;
  private static final int LONG = 3;
  private static final int FLOAT = 4;
  private static final int DOUBLE = 5;
  private static final int STRING = 6;
  private static final int BYTES = 7;
  private static final int DECIMAL = 8;
  private static final int UUID_BITS = 9;

  private Values() {}

  static void write(TaskOutput out, @Nullable Object value) {
    ByteOutput raw = out.raw();
    if (value == null) {
      raw.writeByte(NULL);
    } else if (value instanceof Boolean flag) {
      raw.writeByte(BOOLEAN);
      raw.writeBoolean(flag);
    } else if (value instanceof Integer number) {
      raw.writeByte(INT);
      raw.writeZigZag(number);
    } else if (value instanceof Long number) {
      raw.writeByte(LONG);
      raw.writeZigZag(number);
    } else if (value instanceof Float number) {
      raw.writeByte(FLOAT);
      raw.writeInt(Float.floatToIntBits(number));
    } else if (value instanceof Double number) {
      raw.writeByte(DOUBLE);
      raw.writeLong(Double.doubleToLongBits(number));
    } else if (value instanceof CharSequence text) {
      raw.writeByte(STRING);
      out.writeBytes(text.toString().getBytes(UTF_8));
    } else if (value instanceof ByteBuffer bytes) {
      raw.writeByte(BYTES);
      out.writeBytes(ByteBuffers.toByteArray(bytes));
    } else if (value instanceof BigDecimal decimal) {
      raw.writeByte(DECIMAL);
      out.writeBytes(decimal.unscaledValue().toByteArray());
      out.writeInt(decimal.scale());
    } else if (value instanceof UUID uuid) {
      raw.writeByte(UUID_BITS);
      raw.writeLong(uuid.getMostSignificantBits());
      raw.writeLong(uuid.getLeastSignificantBits());
    } else {
      throw new KryoException("Cannot serialize a value of " + value.getClass());
    }
  }

  static @Nullable Object read(TaskInput in) {
    ByteInput raw = in.raw();
    int tag = raw.readByte();
    return switch (tag) {
      case NULL -> null;
      case BOOLEAN -> raw.readBoolean();
      case INT -> (int) raw.readZigZag();
      case LONG -> raw.readZigZag();
      case FLOAT -> Float.intBitsToFloat(raw.readInt());
      case DOUBLE -> Double.longBitsToDouble(raw.readLong());
      case STRING -> new String(in.readBytes(), UTF_8);
      case BYTES -> ByteBuffer.wrap(in.readBytes());
      case DECIMAL -> new BigDecimal(new BigInteger(in.readBytes()), in.readInt());
      case UUID_BITS -> new UUID(raw.readLong(), raw.readLong());
      default -> throw new KryoException("Cannot read a value of unknown kind: " + tag);
    };
  }
}
