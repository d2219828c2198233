package io.icewake.source.internal.table;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A Hadoop table commits by checking that a file is absent and renaming another onto it. A local
 * rename overwrites, so two processes can both win unless they take turns. The operating system
 * frees this lock when its holder dies.
 */
public final class CommitLock {
  // Hidden, so that the removal of orphan files passes it over.
  private static final String FILE_NAME = ".icewake.lock";

  private CommitLock() {}

  public static void holding(Path metadataFolder, Runnable commit) {
    try {
      if (!Files.isDirectory(metadataFolder)) {
        Files.createDirectories(metadataFolder);
      }
      Path file = metadataFolder.toRealPath().resolve(FILE_NAME);
      // Closing any channel of the file drops the whole process's lock, so only one thread may have
      // it open. An interned string is a monitor that even jobs with separate class loaders share.
      synchronized (file.toString().intern()) {
        try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
          channel.lock();
          commit.run();
        }
      }
    } catch (AccessDeniedException e) {
      throw new Refusal(
          "Cannot write to %s: permission denied. Grant it, or choose another folder",
          metadataFolder.getParent());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot take the commit lock in " + metadataFolder, e);
    }
  }
}
