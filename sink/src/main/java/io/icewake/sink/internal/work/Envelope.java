package io.icewake.sink.internal.work;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.flink.util.InstantiationUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/**
 * What the pieces of one window share. It is never stored, so Java serialization will do; the
 * stores stay bytes, by which a worker recognises one that it has opened before.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Envelope(
    byte[] sourceStore, byte[] targetStore, String layoutJson, WindowWriter writer)
    implements Serializable {

  /** The layout is the target as the window will leave it. */
  public static Envelope of(
      FileIO source, FileIO target, TableMetadata layout, WindowWriter writer) {
    TableMetadata bare =
        TableMetadata.buildFrom(layout)
            .removeSnapshots(layout.snapshots())
            .discardChanges()
            .build();
    return new Envelope(
        serialize(source), serialize(target), TableMetadataParser.toJson(bare), writer);
  }

  static byte[] serialize(Serializable value) {
    try {
      return InstantiationUtil.serializeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> T deserialize(byte[] bytes, Class<T> type) {
    try {
      return type.cast(
          InstantiationUtil.<Object>deserializeObject(bytes, Envelope.class.getClassLoader()));
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Cannot load a window's " + type.getSimpleName(), e);
    }
  }
}
