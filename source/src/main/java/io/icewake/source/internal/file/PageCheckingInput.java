package io.icewake.source.internal.file;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;

/** A Parquet file that checks each page on its way to a reader that does not. */
final class PageCheckingInput implements InputFile {
  private final InputFile file;
  private final Map<Long, Long> chunkLengths = new HashMap<>();

  PageCheckingInput(InputFile file, ParquetFooter footer) {
    this.file = file;
    footer
        .chunks()
        .filter(ColumnChunk::isSetMeta_data)
        .map(ColumnChunk::getMeta_data)
        .filter(chunk -> chunk.getTotal_compressed_size() > 0)
        .forEach(chunk -> chunkLengths.put(start(chunk), chunk.getTotal_compressed_size()));
  }

  @Override
  public long getLength() {
    return file.getLength();
  }

  @Override
  public SeekableInputStream newStream() {
    return new Pages(new InputStreamAdapter(file.newStream()));
  }

  @Override
  public String location() {
    return file.location();
  }

  @Override
  public boolean exists() {
    return file.exists();
  }

  private static long start(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    return dictionary > 0
        ? Math.min(dictionary, chunk.getData_page_offset())
        : chunk.getData_page_offset();
  }

  /**
   * Parquet reads a chunk from its start. All other bytes, such as the footer's, pass as they are.
   */
  private final class Pages extends SeekableInputStream {
    private final InputStreamAdapter stored;
    private ByteArrayInputStream page = new ByteArrayInputStream(new byte[0]);
    private long chunkEnd;

    Pages(InputStreamAdapter stored) {
      this.stored = stored;
    }

    @Override
    public long getPos() {
      return stored.getPos() - page.available();
    }

    @Override
    public void seek(long position) throws IOException {
      if (position != getPos()) {
        page = new ByteArrayInputStream(new byte[0]);
        chunkEnd = 0;
        stored.seek(position);
      }
    }

    @Override
    public int read() throws IOException {
      return isInPage() ? page.read() : stored.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return length > 0 && isInPage()
          ? page.read(into, offset, length)
          : stored.read(into, offset, length);
    }

    @Override
    public void close() throws IOException {
      stored.close();
    }

    private boolean isInPage() throws IOException {
      if (page.available() == 0) {
        long position = stored.getPos();
        Long length = chunkLengths.get(position);
        if (length != null) {
          chunkEnd = position + length;
          stored.readAhead(position, length);
        }
        if (position < chunkEnd) {
          // Old writers recorded chunks that end before their last page does.
          page = RawPage.read(stored, location(), getLength());
        }
      }
      return page.available() > 0;
    }
  }
}
