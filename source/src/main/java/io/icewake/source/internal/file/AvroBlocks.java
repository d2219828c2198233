package io.icewake.source.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * The header and the blocks of an Avro file. Avro has no footer to miss, and its reader ends
 * quietly at the first block that is not whole, so each block's frame is checked here.
 */
record AvroBlocks(String schema, long rowCount, long length) {
  private static final byte[] MAGIC = {'O', 'b', 'j', 1};
  private static final int SYNC_BYTES = 16;

  /** No codec makes more of nothing. */
  private static final int EMPTY_BLOCK_BYTES = 64;

  static AvroBlocks read(InputFile file) throws IOException {
    try (SeekableInputStream in = file.newStream()) {
      if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
        throw ReadFailure.damaged(file.location(), "it does not begin as an Avro file does");
      }
      String schema = header(in).getOrDefault("avro.schema", "");
      byte[] sync = bytes(in, SYNC_BYTES);
      long rows = 0;
      boolean ended = false;
      for (long start = in.getPos(); start < file.getLength(); start = in.getPos()) {
        long count = number(in);
        long size = number(in);
        // The reader also stops at a block without rows.
        boolean sound = count > 0 ? !ended : count == 0 && size <= EMPTY_BLOCK_BYTES;
        if (!sound || size < 0 || size > file.getLength() - in.getPos() - SYNC_BYTES) {
          throw ReadFailure.damaged(
              file.location(), "the block at byte " + start + " is not whole");
        }
        in.seek(in.getPos() + size);
        if (!Arrays.equals(bytes(in, SYNC_BYTES), sync)) {
          throw ReadFailure.damaged(file.location(), "the block at byte " + start + " has no end");
        }
        rows += count;
        ended = count == 0;
      }
      return new AvroBlocks(schema, rows, file.getLength());
    }
  }

  /**
   * Fails for a file that was cut between two blocks. A recorded length or count may be wrong, so
   * it takes both to tell; one that is not positive is unknown.
   */
  void checkAgainst(String location, long recordedLength, long recordedRows) {
    boolean isShort = length < recordedLength;
    boolean lacksRows = rowCount < recordedRows;
    if ((isShort && (lacksRows || recordedRows <= 0)) || (lacksRows && recordedLength <= 0)) {
      throw ReadFailure.damaged(
          location, "it has " + length + " bytes, and the table records " + recordedLength);
    }
  }

  private static Map<String, String> header(InputStream in) throws IOException {
    Map<String, String> header = new HashMap<>();
    for (long entries = number(in); entries != 0; entries = number(in)) {
      if (entries < 0) {
        number(in); // A negative count is followed by the size of the entries.
      }
      for (long left = Math.abs(entries); left > 0; left--) {
        header.put(
            new String(bytes(in, number(in)), UTF_8), new String(bytes(in, number(in)), UTF_8));
      }
    }
    return header;
  }

  private static byte[] bytes(InputStream in, long count) throws IOException {
    byte[] bytes = in.readNBytes((int) Math.max(0, Math.min(count, Integer.MAX_VALUE)));
    if (bytes.length != count) {
      throw new EOFException();
    }
    return bytes;
  }

  private static long number(InputStream in) throws IOException {
    long zigzag = 0;
    for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      zigzag |= (next & 0x7FL) << shift;
    }
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }
}
