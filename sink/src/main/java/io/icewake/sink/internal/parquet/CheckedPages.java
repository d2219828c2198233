package io.icewake.sink.internal.parquet;

import io.icewake.source.internal.file.InputStreamAdapter;
import io.icewake.source.internal.file.ReadFailure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.zip.CRC32;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.DelegatingSeekableInputStream;

/**
 * A chunk's bytes on their way into a copy. Nothing decodes them, so each page is held against its
 * checksum here.
 */
final class CheckedPages extends DelegatingSeekableInputStream {
  private final InputStreamAdapter file;

  /** The file stands at the chunk's start. */
  @SuppressWarnings("JdkObsolete") // A sequence of streams takes nothing but an enumeration.
  CheckedPages(InputStreamAdapter file, String location, long end) {
    super(
        new SequenceInputStream(
            new Enumeration<InputStream>() {
              @Override
              public boolean hasMoreElements() {
                return file.getPos() < end;
              }

              @Override
              public InputStream nextElement() {
                try {
                  return page(file, location, end);
                } catch (IOException e) {
                  throw ReadFailure.naming(location, e);
                }
              }
            }));
    this.file = file;
  }

  @Override
  public long getPos() {
    return file.getPos();
  }

  /** A copy that knows where the data pages begin seeks only to the chunk's start. */
  @Override
  public void seek(long position) {}

  private static InputStream page(InputStreamAdapter file, String location, long end)
      throws IOException {
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    PageHeader header = Util.readPageHeader(new TeeInputStream(file, head));
    int size = header.getCompressed_page_size();
    if (size < 0 || size > end - file.getPos()) {
      throw ReadFailure.damaged(location, "a page ends after its column");
    }
    byte[] page = Arrays.copyOf(head.toByteArray(), head.size() + size);
    file.readFully(page, head.size(), size);
    CRC32 checksum = new CRC32();
    checksum.update(page, head.size(), size);
    if (header.isSetCrc() && header.getCrc() != (int) checksum.getValue()) {
      throw ReadFailure.damaged(location, "a page does not match its checksum");
    }
    return new ByteArrayInputStream(page);
  }
}
