package io.icewake.source.internal.file;

import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.IOUtil;

/** Reads deletion vectors. */
public final class DeletionVectors {
  private DeletionVectors() {}

  public static PositionDeleteIndex read(FileIO io, DeleteFile vector) {
    try {
      byte[] blob = new byte[Math.toIntExact(vector.contentSizeInBytes())];
      IOUtil.readFully(
          io.newInputFile(vector.location()), vector.contentOffset(), blob, 0, blob.length);
      // Iceberg looks at the checksum last, and so cannot tell damage from a wrong entry.
      CRC32 checksum = new CRC32();
      checksum.update(blob, Integer.BYTES, blob.length - 2 * Integer.BYTES);
      ByteBuffer frame = ByteBuffer.wrap(blob);
      if (frame.getInt(0) != blob.length - 2 * Integer.BYTES
          || frame.getInt(blob.length - Integer.BYTES) != (int) checksum.getValue()) {
        throw ReadFailure.damaged(vector.location(), "a deletion vector fails its checksum");
      }
      return decode(blob, vector);
    } catch (IOException | RuntimeException e) {
      throw ReadFailure.naming(vector.location(), e);
    }
  }

  private static PositionDeleteIndex decode(byte[] blob, DeleteFile vector) {
    try {
      return PositionDeleteIndex.deserialize(blob, vector);
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          "Cannot read the deletion vector in %s: it is not what its manifest records (%s). Have the table's writer rewrite it",
          vector.location(), e.getMessage());
    }
  }
}
