package io.icewake.serializers.internal;

import com.esotericsoftware.kryo.KryoException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.CRC32C;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** The envelope of the binary form: version, encoding, length and checksum, then the body. */
final class Frame {
  static final int VERSION = 1;

  private static final int HEADER_BYTES = 10;
  private static final byte PLAIN = 0;
  private static final byte DEFLATED = 1;

  /** A smaller body is a task or a few, which repeat too little to be worth the time. */
  private static final int DEFLATE_ABOVE_BYTES = 16 * 1024;

  private Frame() {}

  static byte[] wrap(byte[] body) {
    boolean deflated = body.length > DEFLATE_ABOVE_BYTES;
    byte[] stored = deflated ? deflate(body) : body;
    byte encoding = deflated ? DEFLATED : PLAIN;
    return ByteBuffer.allocate(HEADER_BYTES + stored.length)
        .put((byte) VERSION)
        .put(encoding)
        .putInt(stored.length)
        .putInt(checksum(encoding, stored))
        .put(stored)
        .array();
  }

  /** Consumes one frame and no more, and returns its body. */
  static byte[] unwrap(InputStream in) {
    try {
      int version = Byte.toUnsignedInt(take(in, 1)[0]);
      if (version > VERSION) {
        throw new KryoException(
            String.format(
                Locale.ROOT,
                "Cannot read serialized tasks of version %d: this Icewake reads up to version %d."
                    + " Use the release that wrote them, or a later one",
                version,
                VERSION));
      }
      ByteBuffer header = ByteBuffer.wrap(take(in, HEADER_BYTES - 1));
      byte encoding = header.get();
      int length = header.getInt();
      if (version == 0 || length < 0) {
        throw damaged();
      }
      byte[] stored = take(in, length);
      if (header.getInt() != checksum(encoding, stored)) {
        throw damaged();
      }
      return encoding == DEFLATED ? inflate(stored) : stored;
    } catch (IOException e) {
      throw new KryoException(e);
    }
  }

  private static byte[] take(InputStream in, int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw KryoAdapter.truncated(
          "Cannot read serialized tasks: the bytes are truncated. Restore them from a whole copy");
    }
    return bytes;
  }

  private static KryoException damaged() {
    return new KryoException(
        "Cannot read serialized tasks: the bytes are damaged, or Icewake did not write them");
  }

  private static int checksum(byte encoding, byte[] stored) {
    CRC32C crc = new CRC32C();
    crc.update(encoding);
    crc.update(stored);
    return (int) crc.getValue();
  }

  private static byte[] deflate(byte[] body) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DeflaterOutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(body);
    } catch (IOException e) {
      throw new KryoException(e);
    }
    return bytes.toByteArray();
  }

  private static byte[] inflate(byte[] stored) throws IOException {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(stored))) {
      return in.readAllBytes();
    }
  }
}
