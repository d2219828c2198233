package io.icewake.sink.internal.table;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local file system, without the process that it forks for each chmod and stat. */
public final class QuickLocalFileSystem extends LocalFileSystem {
  public QuickLocalFileSystem() {
    super(new Raw());
    // A .crc file makes a copy nearly three times slower, and no reader needs one. Those that other
    // writers left are still checked.
    setWriteChecksum(false);
  }

  /** Hadoop would take the part of a name before a colon for a scheme. */
  @Override
  public Path getChecksumFile(Path file) {
    return new Path(file.getParent(), new Path(null, null, "./." + file.getName() + ".crc"));
  }

  private static final class Raw extends RawLocalFileSystem {
    private static final long BLOCK_SIZE = 32 << 20;

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      String bits =
          permission.getUserAction().SYMBOL
              + permission.getGroupAction().SYMBOL
              + permission.getOtherAction().SYMBOL;
      Files.setPosixFilePermissions(
          pathToFile(path).toPath(), PosixFilePermissions.fromString(bits));
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      PosixFileAttributes file;
      try {
        file = Files.readAttributes(pathToFile(path).toPath(), PosixFileAttributes.class);
      } catch (AccessDeniedException e) {
        throw e;
      } catch (FileSystemException e) {
        throw new FileNotFoundException("File " + path + " does not exist");
      }
      return new FileStatus(
          file.size(),
          file.isDirectory(),
          1,
          BLOCK_SIZE,
          file.lastModifiedTime().toMillis(),
          file.lastAccessTime().toMillis(),
          FsPermission.valueOf("-" + PosixFilePermissions.toString(file.permissions())),
          null,
          null,
          makeQualified(path));
    }
  }
}
