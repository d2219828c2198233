package io.icewake.source.internal.file;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopConfigurable;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.util.SerializableSupplier;

/**
 * A file of a known length, on which Parquet checks the checksum of each page. Iceberg passes that
 * setting on only from a Hadoop configuration.
 */
record CheckedInput(InputFile content, long length, InputFile original)
    implements InputFile, HadoopConfigurable {
  private static final String VERIFY_PAGES = "parquet.page.verify-checksum.enabled";

  /**
   * A small file is read into memory, in one request. The store is asked for a large one's length.
   */
  static CheckedInput atTrueLength(InputFile file, long recordedLength, int smallBytes)
      throws IOException {
    if (recordedLength <= smallBytes) {
      try (InputStream in = file.newStream()) {
        byte[] bytes = in.readNBytes(smallBytes + 1);
        if (bytes.length <= smallBytes) {
          return new CheckedInput(
              new InMemoryInputFile(file.location(), bytes), bytes.length, file);
        }
      }
    }
    return streamed(file);
  }

  static CheckedInput streamed(InputFile file) {
    return new CheckedInput(file, file.getLength(), file);
  }

  @Override
  public long getLength() {
    return length;
  }

  @Override
  public SeekableInputStream newStream() {
    return content.newStream();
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
  public void serializeConfWith(
      Function<Configuration, SerializableSupplier<Configuration>> serializer) {
    throw new UnsupportedOperationException("Cannot serialize the open file " + location());
  }
}
