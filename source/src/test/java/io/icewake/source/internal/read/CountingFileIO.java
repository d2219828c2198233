package io.icewake.source.internal.read;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Counts the streams and bytes that are read from each file. */
public final class CountingFileIO implements FileIO {
  private static final long serialVersionUID = 1L;

  private final FileIO io;
  private final Map<String, Long> bytes = new ConcurrentHashMap<>();
  private final AtomicInteger openStreams = new AtomicInteger();

  public CountingFileIO(FileIO io) {
    this.io = io;
  }

  long bytesRead(ContentFile<?> file) {
    return bytes.getOrDefault(file.location(), 0L);
  }

  public Set<String> filesRead() {
    return bytes.keySet();
  }

  int openStreams() {
    return openStreams.get();
  }

  @Override
  public InputFile newInputFile(String location) {
    InputFile file = io.newInputFile(location);
    return new InputFile() {
      @Override
      public long getLength() {
        return file.getLength();
      }

      @Override
      public SeekableInputStream newStream() {
        return new CountingStream(location, file.newStream());
      }

      @Override
      public String location() {
        return location;
      }

      @Override
      public boolean exists() {
        return file.exists();
      }
    };
  }

  @Override
  public OutputFile newOutputFile(String location) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void deleteFile(String location) {
    throw new UnsupportedOperationException();
  }

  private final class CountingStream extends SeekableInputStream {
    private final String location;
    private final SeekableInputStream in;
    private boolean closed;

    CountingStream(String location, SeekableInputStream in) {
      this.location = location;
      this.in = in;
      openStreams.incrementAndGet();
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public int read() throws IOException {
      bytes.merge(location, 1L, Long::sum);
      return in.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      bytes.merge(location, Math.max(0L, count), Long::sum);
      return count;
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        openStreams.decrementAndGet();
        in.close();
      }
    }
  }
}
