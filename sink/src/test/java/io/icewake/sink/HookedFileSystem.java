package io.icewake.sink;

import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Local files, with a test's own step before each is opened. */
public final class HookedFileSystem extends RawLocalFileSystem {
  public interface Hook {
    void opening(String path) throws IOException, InterruptedException, ExecutionException;
  }

  public static volatile Hook hook = path -> {};

  public static Configuration configuration() {
    Configuration configuration = new Configuration(false);
    configuration.set("fs.file.impl", HookedFileSystem.class.getName());
    configuration.setBoolean("fs.file.impl.disable.cache", true);
    return configuration;
  }

  public static TableAddress address(Object folder) {
    return TableAddresses.folder(folder.toString(), configuration());
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    try {
      hook.opening(path.toUri().getPath());
    } catch (InterruptedException | ExecutionException e) {
      throw new IOException(e);
    }
    return super.open(path, bufferSize);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
