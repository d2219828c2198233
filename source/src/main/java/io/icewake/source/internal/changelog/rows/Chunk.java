package io.icewake.source.internal.changelog.rows;

import io.icewake.source.internal.changelog.split.StateVersion;
import io.icewake.source.internal.changelog.split.WindowHeader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.binary.BinaryRowData;

/**
 * Changes of one window and one bucket of keys, as they cross the network and lie in state. Rows
 * are serialized once, and Flink's cost for a record is shared by all the rows of a chunk.
 *
 * <p>The bytes are the state's version, the bucket's Flink key and the window's stamp. Then comes
 * each binary row after its length, which is negated for a delete.
 */
public final class Chunk {
  private static final int KEY_OFFSET = 1;
  private static final int STAMP_OFFSET = KEY_OFFSET + Integer.BYTES;
  private static final int ROWS_OFFSET = STAMP_OFFSET + WindowHeader.BYTES;

  private Chunk() {}

  public static int key(byte[] chunk) {
    return ByteBuffer.wrap(chunk).getInt(KEY_OFFSET);
  }

  public static WindowHeader stamp(byte[] chunk) {
    StateVersion.check(chunk[0], StateVersion.CHUNKS);
    return WindowHeader.read(ByteBuffer.wrap(chunk).position(STAMP_OFFSET));
  }

  public static void forEach(byte[] chunk, int arity, Changes.Visitor visitor) {
    MemorySegment[] segments = {MemorySegmentFactory.wrap(chunk)};
    int offset = ROWS_OFFSET;
    while (offset < chunk.length) {
      int length = segments[0].getIntBigEndian(offset);
      BinaryRowData row = new BinaryRowData(arity);
      row.pointTo(segments, offset + Integer.BYTES, Math.abs(length));
      offset += Integer.BYTES + Math.abs(length);
      visitor.visit(row, length > 0);
    }
  }

  /** One chunk with the rows of several that share their window and bucket. */
  public static byte[] join(List<byte[]> chunks) {
    ByteBuffer joined =
        ByteBuffer.allocate(
            ROWS_OFFSET + chunks.stream().mapToInt(chunk -> chunk.length - ROWS_OFFSET).sum());
    joined.put(chunks.get(0), 0, ROWS_OFFSET);
    chunks.forEach(chunk -> joined.put(chunk, ROWS_OFFSET, chunk.length - ROWS_OFFSET));
    return joined.array();
  }

  /** Gathers the rows of one chunk after another. */
  public static final class Builder {
    private static final int FIRST_BYTES = 64;

    private final int keptBytes;
    private DataOutputSerializer rows = new DataOutputSerializer(FIRST_BYTES);

    /**
     * A buffer that has outgrown {@code keptBytes} is not reused, or each of many builders would
     * keep the room of its largest row.
     */
    public Builder(int keptBytes) {
      this.keptBytes = keptBytes;
    }

    public void add(BinaryRowData row, boolean inserted) {
      try {
        rows.writeInt(inserted ? row.getSizeInBytes() : -row.getSizeInBytes());
        rows.write(row.getSegments()[0], row.getOffset(), row.getSizeInBytes());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    public int bytes() {
      return rows.length();
    }

    /** Returns the rows so far, and starts afresh. */
    public byte[] take(int key, WindowHeader stamp) {
      ByteBuffer chunk = ByteBuffer.allocate(ROWS_OFFSET + rows.length());
      chunk.put((byte) StateVersion.CHUNKS).putInt(key).put(stamp.toBytes());
      chunk.put(rows.getSharedBuffer(), 0, rows.length());
      if (rows.getSharedBuffer().length > keptBytes) {
        rows = new DataOutputSerializer(FIRST_BYTES);
      } else {
        rows.clear();
      }
      return chunk.array();
    }
  }
}
