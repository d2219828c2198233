package io.icewake.cli.released;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Serves a local folder as {@code released://lake}, so that checked-in tables have the same
 * locations on every machine. Hadoop finds it as a service, and so the command line does too.
 */
public final class ReleasedFileSystem extends RawLocalFileSystem {
  static final URI ROOT = URI.create("released://lake");

  private static volatile File folder;

  static void mount(File value) {
    folder = value;
  }

  @Override
  public String getScheme() {
    return ROOT.getScheme();
  }

  @Override
  public URI getUri() {
    return ROOT;
  }

  @Override
  public File pathToFile(Path path) {
    return new File(folder, path.toUri().getPath());
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus local = super.getFileStatus(path);
    return new FileStatus(
        local.getLen(),
        local.isDirectory(),
        1,
        local.getBlockSize(),
        local.getModificationTime(),
        makeQualified(path));
  }

  /** Never replaces a file, as on HDFS. A Hadoop table's commits rest on that. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    synchronized (ReleasedFileSystem.class) {
      return !exists(to) && super.rename(from, to);
    }
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
