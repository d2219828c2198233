package io.icewake.source.internal.keys;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.apache.hadoop.util.CleanerUtil;
import org.slf4j.LoggerFactory;

/**
 * The disk under the key indexes. A file here has no name once it is open, so a kill frees its
 * space.
 */
record IndexFolder(Path path) {
  private static final String PREFIX = "icewake-";
  private static final String SUFFIX = ".index";
  private static final int WRITE_BYTES = 256 << 10;

  /**
   * Half of what Linux allows a process by default. The JVM crashes when it gets none for itself.
   */
  private static final int MOST_MAPPINGS = 32_768;

  static IndexFolder of(IndexSettings settings) {
    return new IndexFolder(
        Path.of(
            Objects.requireNonNullElse(settings.folder(), System.getProperty("java.io.tmpdir"))));
  }

  static boolean mayMapMore() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .noneMatch(pool -> pool.getName().equals("mapped") && pool.getCount() >= MOST_MAPPINGS);
  }

  /**
   * Java 17 would keep the disk until a collection finds the buffer. Nobody may touch it
   * afterwards.
   */
  static void unmap(ByteBuffer mapped) {
    try {
      CleanerUtil.getCleaner().freeBuffer(mapped);
    } catch (IOException | LinkageError e) {
      // An old Hadoop lacks the class.
      LoggerFactory.getLogger(IndexFolder.class).debug("Leaving an index to the collector", e);
    }
  }

  /**
   * Removes the empty files that a kill left between making and opening them, and says how much
   * room there is.
   */
  long prepare() throws IOException {
    create();
    long old = System.currentTimeMillis() - Duration.ofMinutes(1).toMillis();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path, PREFIX + "*" + SUFFIX)) {
      for (Path file : files) {
        File left = file.toFile();
        boolean unused =
            left.isFile() && left.length() == 0 && left.lastModified() < old && left.delete();
      }
    } catch (AccessDeniedException unlisted) {
      // A shared temporary folder may allow writing and no listing.
    }
    return path.toFile().getUsableSpace();
  }

  /** Only its owner can open it, as it holds the keys. */
  FileChannel newFile() throws IOException {
    create();
    return FileChannel.open(
        Files.createTempFile(path, PREFIX, SUFFIX), READ, WRITE, DELETE_ON_CLOSE);
  }

  /** Written by ordinary calls, since a full disk would make a write to mapped memory a crash. */
  ByteBuffer map(ByteBuffer content) throws IOException {
    try (FileChannel file = newFile()) {
      // The channel copies what it is given into a direct buffer, which its thread then keeps.
      for (int at = 0; at < content.capacity(); ) {
        at += file.write(content.slice(at, Math.min(WRITE_BYTES, content.capacity() - at)));
      }
      return file.map(FileChannel.MapMode.READ_ONLY, 0, content.capacity());
    }
  }

  /** Java 17 would refuse a link to a folder. */
  private void create() throws IOException {
    if (!Files.isDirectory(path)) {
      Files.createDirectories(path);
    }
  }
}
