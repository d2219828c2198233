package io.icewake.sink.internal.parquet;

import io.icewake.source.internal.file.InputStreamAdapter;
import io.icewake.source.internal.file.RawPage;
import io.icewake.source.internal.file.ReadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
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
                  return RawPage.read(file, location, end);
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
}
