package io.icewake.source.internal.file;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopConfigurable;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.DelegatingInputStream;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.util.SerializableSupplier;

/**
 * A file of a known length, on which Parquet checks the checksum of each page. Iceberg passes that
 * setting on only from a Hadoop configuration.
 */
final class CheckedInput implements InputFile, HadoopConfigurable {
  private static final String VERIFY_PAGES = "parquet.page.verify-checksum.enabled";

  private final InputFile content;
  private final long length;
  private final InputFile original;

  /**
   * Parquet keeps only the Hadoop stream within, which the finalizer of one of these would close.
   */
  private final Queue<SeekableInputStream> wrappers = new ConcurrentLinkedQueue<>();

  private CheckedInput(InputFile content, long length, InputFile original) {
    this.content = content;
    this.length = length;
    this.original = original;
  }

  /**
   * A small file is read into memory, in one request. The store is asked for a large one's length.
   */
  static CheckedInput atTrueLength(InputFile file, long recordedLength, int smallBytes)
      throws IOException {
    if (recordedLength <= smallBytes) {
      try (InputStream in = file.newStream()) {
        byte[] bytes = readUpTo(in, smallBytes + 1, (int) Math.max(0, recordedLength));
        if (bytes.length <= smallBytes) {
          return inPlaceOf(file, bytes);
        }
      }
    }
    return streamed(file);
  }

  static CheckedInput streamed(InputFile file) {
    return new CheckedInput(file, file.getLength(), file);
  }

  /** As {@link InputStream#readNBytes(int)}, but without copies when the guess is right. */
  private static byte[] readUpTo(InputStream in, int limit, int guess) throws IOException {
    byte[] start = new byte[guess];
    int read = in.readNBytes(start, 0, guess);
    if (read < guess) {
      return Arrays.copyOf(start, read);
    }
    byte[] rest = in.readNBytes(limit - guess);
    return rest.length == 0 ? start : ArrayUtils.addAll(start, rest);
  }

  /** Other bytes under this file's name and settings. */
  static CheckedInput inPlaceOf(InputFile original, byte[] bytes) {
    return new CheckedInput(
        new InMemoryInputFile(original.location(), bytes), bytes.length, original);
  }

  InputFile original() {
    return original;
  }

  @Override
  public long getLength() {
    return length;
  }

  @Override
  public SeekableInputStream newStream() {
    SeekableInputStream stream = content.newStream();
    if (stream instanceof DelegatingInputStream) {
      wrappers.add(stream);
    }
    return stream;
  }

  @Override
  public String location() {
    return original.location();
  }

  @Override
  public boolean exists() {
    return content.exists();
  }

  @Override
  public Configuration getConf() {
    Configuration settings =
        original instanceof HadoopConfigurable hadoop
            ? new Configuration(hadoop.getConf())
            : new Configuration(false);
    settings.setBoolean(VERIFY_PAGES, true);
    return settings;
  }

  @Override
  public void setConf(Configuration settings) {
    throw new UnsupportedOperationException("Cannot configure the open file " + location());
  }

  @Override
  public void serializeConfWith(
      Function<Configuration, SerializableSupplier<Configuration>> serializer) {
    throw new UnsupportedOperationException("Cannot serialize the open file " + location());
  }
}
