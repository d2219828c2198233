package io.icewake.source.internal.file;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.DelegatingSeekableInputStream;

/** A stream of Iceberg's, as Parquet's library wants it. */
public final class InputStreamAdapter extends DelegatingSeekableInputStream {
  /** Parquet copies 8 KB at a time, which a distant store would fetch one range after another. */
  private static final int READ_AHEAD_BYTES = 4 << 20;

  /** It reads an index a byte at a time. */
  private static final int INDEX_BYTES = 8 << 10;

  private final Cursor cursor;

  public InputStreamAdapter(SeekableInputStream stream) {
    this(new Cursor(stream));
  }

  private InputStreamAdapter(Cursor cursor) {
    super(cursor);
    this.cursor = cursor;
  }

  /** Reads the footer of the file that this is the only stream of. The reader closes the stream. */
  public ParquetFileReader open(InputFile file) throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new HadoopParquetConfiguration(new Configuration(false)))
            .usePageChecksumVerification(true)
            .build();
    try {
      return new ParquetFileReader(asFile(file), options);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private org.apache.parquet.io.InputFile asFile(InputFile file) {
    return new org.apache.parquet.io.InputFile() {
      @Override
      public long getLength() {
        return file.getLength();
      }

      @Override
      public InputStreamAdapter newStream() {
        return InputStreamAdapter.this;
      }

      @Override
      public String toString() {
        return file.location();
      }
    };
  }

  /** Until the next seek elsewhere, reads in blocks that suit a range of this length. */
  public void readAhead(long start, long length) throws IOException {
    cursor.moveTo(start, (int) Math.min(length, READ_AHEAD_BYTES));
  }

  @Override
  public long getPos() {
    return cursor.position;
  }

  @Override
  public void seek(long position) throws IOException {
    if (position != cursor.position) {
      cursor.moveTo(position, INDEX_BYTES);
    }
  }

  private static final class Cursor extends InputStream {
    private final SeekableInputStream stream;
    private InputStream bytes;
    private long position;

    Cursor(SeekableInputStream stream) {
      this.stream = stream;
      this.bytes = stream;
    }

    void moveTo(long start, int bufferBytes) throws IOException {
      stream.seek(start);
      position = start;
      bytes = bufferBytes > 0 ? new BufferedInputStream(stream, bufferBytes) : stream;
    }

    @Override
    public int read() throws IOException {
      int value = bytes.read();
      position += value < 0 ? 0 : 1;
      return value;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = bytes.read(into, offset, length);
      position += Math.max(0, count);
      return count;
    }

    @Override
    public void close() throws IOException {
      stream.close();
    }
  }
}
