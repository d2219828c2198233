package io.icewake.source.internal.file;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** A Parquet page as it is stored, held against its checksum. */
public final class RawPage {
  private RawPage() {}

  /** The header and the body of the page at which the file stands. It must end by {@code end}. */
  public static ByteArrayInputStream read(InputStreamAdapter file, String location, long end)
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
