package io.icewake.cli.internal.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The temporary folder of an embedded Flink. Its process holds a lock on a file in it, which a kill
 * frees. So the next process can tell the folders that are nobody's, and removes them.
 */
final class Scratch {
  private static final String PREFIX = "icewake-";
  static final String LOCK = ".icewake-scratch.lock";

  /** Long enough for a process to lock the file that it has just made. */
  private static final Duration GRACE = Duration.ofMinutes(1);

  private static @Nullable Path own;

  private Scratch() {}

  static synchronized Path folder() {
    if (own == null) {
      try {
        Path parent = Path.of(System.getProperty("java.io.tmpdir"));
        removeAbandoned(parent);
        own = create(parent);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot make a temporary folder", e);
      }
    }
    return own;
  }

  static void removeAbandoned(Path parent) throws IOException {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path folder : folders) {
        if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
            && isAbandoned(folder.resolve(LOCK))) {
          FileUtils.deleteDirectoryQuietly(folder.toFile());
        }
      }
    } catch (AccessDeniedException unlisted) {
      // A shared temporary folder may allow writing and no listing.
    }
  }

  private static Path create(Path parent) throws IOException {
    Path folder = Files.createTempDirectory(parent, PREFIX);
    FileLock lock =
        FileChannel.open(
                folder.resolve(LOCK), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)
            .lock();
    var unused =
        Shutdown.first(
            () -> {
              FileUtils.deleteDirectoryQuietly(folder.toFile());
              IOUtils.closeQuietly(lock);
            });
    return folder;
  }

  private static boolean isAbandoned(Path lock) {
    try (FileChannel file = FileChannel.open(lock, StandardOpenOption.WRITE)) {
      return Files.getLastModifiedTime(lock).toInstant().isBefore(Instant.now().minus(GRACE))
          && file.tryLock() != null;
    } catch (IOException | OverlappingFileLockException notOurs) {
      return false;
    }
  }
}
