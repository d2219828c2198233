package io.icewake.serializers.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers and strings in the bytes that Kryo 5 gives them. Flink 1.20 brings Kryo 2, whose bytes
 * differ, so what is stored depends on neither.
 */
public final class ByteOutput {
  /** In a string's first byte: a length follows. In any other byte of a short one: it ends here. */
  static final int STRING_MARK = 0x80;

  static final int LONG_LENGTH = 0x40;
  static final int MORE = 0x80;

  private static final int SHORT_STRING = 32;

  private ByteBuffer buffer = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);

  public void writeByte(int value) {
    room(1).put((byte) value);
  }

  public void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  public void writeInt(int value) {
    room(Integer.BYTES).putInt(value);
  }

  public void writeLong(long value) {
    room(Long.BYTES).putLong(value);
  }

  public void writeBytes(byte[] bytes) {
    writeBytes(bytes, 0, bytes.length);
  }

  void writeBytes(byte[] bytes, int offset, int length) {
    room(length).put(bytes, offset, length);
  }

  public void writeVarInt(int value) {
    writeVarLong(Integer.toUnsignedLong(value));
  }

  /** Seven bits a byte, the lowest first. A ninth byte has the last eight. */
  void writeVarLong(long value) {
    ByteBuffer target = room(9);
    long rest = value;
    for (int i = 0; i < 8 && rest >>> 7 != 0; i++) {
      target.put((byte) (rest | MORE));
      rest >>>= 7;
    }
    target.put((byte) rest);
  }

  /** Short for small numbers of either sign. An int gives the same bytes as a long. */
  void writeZigZag(long value) {
    writeVarLong((value << 1) ^ (value >> 63));
  }

  public void writeString(@Nullable String text) {
    if (text == null) {
      writeByte(STRING_MARK);
      return;
    }
    int length = text.length();
    if (length > 1 && length <= SHORT_STRING && text.chars().allMatch(c -> c < 0x80)) {
      for (int i = 0; i < length; i++) {
        writeByte(text.charAt(i) | (i == length - 1 ? STRING_MARK : 0));
      }
      return;
    }
    int high = (length + 1) >>> 6;
    writeByte(STRING_MARK | (high == 0 ? 0 : LONG_LENGTH) | ((length + 1) & 0x3F));
    if (high != 0) {
      writeVarInt(high);
    }
    for (int i = 0; i < length; i++) {
      writeChar(text.charAt(i));
    }
  }

  byte[] toBytes() {
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  /** As in UTF-8, but each half of a surrogate pair by itself. */
  private void writeChar(char c) {
    if (c < 0x80) {
      writeByte(c);
      return;
    }
    if (c < 0x800) {
      writeByte(0xC0 | (c >> 6));
    } else {
      writeByte(0xE0 | (c >> 12));
      writeByte(0x80 | ((c >> 6) & 0x3F));
    }
    writeByte(0x80 | (c & 0x3F));
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      int capacity = Math.max(2 * buffer.capacity(), Math.addExact(buffer.position(), bytes));
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(buffer.flip());
    }
    return buffer;
  }
}
