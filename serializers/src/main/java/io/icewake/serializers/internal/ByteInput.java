package io.icewake.serializers.internal;

import static io.icewake.serializers.internal.ByteOutput.LONG_LENGTH;
import static io.icewake.serializers.internal.ByteOutput.MORE;
import static io.icewake.serializers.internal.ByteOutput.STRING_MARK;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ByteOutput} wrote. */
public final class ByteInput {
  private final ByteBuffer buffer;

  ByteInput(byte[] bytes) {
    buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public int readByte() {
    return Byte.toUnsignedInt(buffer.get());
  }

  public boolean readBoolean() {
    return readByte() == 1;
  }

  public int readInt() {
    return buffer.getInt();
  }

  public long readLong() {
    return buffer.getLong();
  }

  public byte[] readBytes(int length) {
    byte[] bytes = new byte[length];
    buffer.get(bytes);
    return bytes;
  }

  void readBytes(byte[] into, int offset, int length) {
    buffer.get(into, offset, length);
  }

  public int readVarInt() {
    return (int) readVarLong();
  }

  long readVarLong() {
    long value = 0;
    for (int shift = 0; shift < 56; shift += 7) {
      int next = readByte();
      value |= (long) (next & ~MORE) << shift;
      if ((next & MORE) == 0) {
        return value;
      }
    }
    return value | ((long) readByte() << 56);
  }

  long readZigZag() {
    long value = readVarLong();
    return (value >>> 1) ^ -(value & 1);
  }

  public String readString() {
    return Objects.requireNonNull(readNullableString());
  }

  public @Nullable String readNullableString() {
    StringBuilder text = new StringBuilder();
    int next = readByte();
    if ((next & STRING_MARK) == 0) {
      for (; (next & STRING_MARK) == 0; next = readByte()) {
        text.append((char) next);
      }
      return text.append((char) (next & ~STRING_MARK)).toString();
    }
    int length = ((next & 0x3F) | ((next & LONG_LENGTH) == 0 ? 0 : readVarInt() << 6)) - 1;
    while (text.length() < length) {
      text.append(readChar());
    }
    return length < 0 ? null : text.toString();
  }

  private char readChar() {
    int first = readByte();
    if (first < 0x80) {
      return (char) first;
    }
    int high = first < 0xE0 ? first & 0x1F : ((first & 0x0F) << 6) | (readByte() & 0x3F);
    return (char) ((high << 6) | (readByte() & 0x3F));
  }
}
