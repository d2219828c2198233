package io.icewake.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.TestTable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.iceberg.DataFile;

/** The local files as one job sees them, where a test can fail, pause or watch its reads. */
final class Storage implements AutoCloseable {
  /** A location that is the same on every machine, for tables that are checked in. */
  static final String MOUNT_POINT = "/icewake-mount";

  private static final String ID = "icewake.test.storage";
  private static final Map<String, Storage> OPEN = new ConcurrentHashMap<>();

  private final String id = UUID.randomUUID().toString();
  private final List<Listener> readers = new CopyOnWriteArrayList<>();
  private final List<String> opened = new CopyOnWriteArrayList<>();
  private volatile Predicate<String> fails = path -> false;
  private volatile Path mounted;

  private interface Listener {
    void onRead(String path, long from, long to) throws InterruptedException;
  }

  /** A place in a file where a read waits. */
  static final class Pause {
    private final CountDownLatch reached = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);

    void awaitReader() {
      ChangelogJob.soon().until(() -> reached.getCount() == 0);
    }

    void release() {
      released.countDown();
    }
  }

  Storage() {
    OPEN.put(id, this);
  }

  Configuration hadoop() {
    Configuration configuration = TestTable.hadoop();
    configuration.set("fs.file.impl", Watched.class.getName());
    configuration.set(ID, id);
    return configuration;
  }

  void mount(Path folder) {
    mounted = folder;
  }

  /** Decides, each time that a file is opened, whether that fails. */
  void failWhen(Predicate<String> path) {
    fails = path;
  }

  List<String> opened() {
    return opened;
  }

  /** Holds up the readers' given pass, from 1, over this byte of the file. The planner goes by. */
  Pause pauseAt(DataFile file, long position, int pass) {
    Pause pause = new Pause();
    AtomicInteger passes = new AtomicInteger();
    readers.add(
        (path, from, to) -> {
          if (file.location().endsWith(path)
              && Thread.currentThread().getName().startsWith("Source Data Fetcher")
              && from <= position
              && position < to
              && passes.incrementAndGet() == pass) {
            pause.reached.countDown();
            assertThat(pause.released.await(1, TimeUnit.MINUTES)).isTrue();
          }
        });
    return pause;
  }

  @Override
  public void close() {
    OPEN.remove(id);
  }

  public static final class Watched extends RawLocalFileSystem {
    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize)
        throws IOException {
      String path = file.toUri().getPath();
      Storage storage = storage();
      storage.opened.add(path);
      if (storage.fails.test(path)) {
        throw new IOException("Injected fault");
      }
      return new FSDataInputStream(
          new WatchedStream(super.open(file, bufferSize), path, storage.readers));
    }

    @Override
    public File pathToFile(org.apache.hadoop.fs.Path path) {
      File file = super.pathToFile(path);
      return file.getPath().startsWith(MOUNT_POINT)
          ? new File(storage().mounted + file.getPath().substring(MOUNT_POINT.length()))
          : file;
    }

    @Override
    public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}

    private Storage storage() {
      return OPEN.get(getConf().get(ID));
    }
  }

  private static final class WatchedStream extends FSInputStream {
    private final FSDataInputStream in;
    private final String path;
    private final List<Listener> listeners;

    WatchedStream(FSDataInputStream in, String path, List<Listener> listeners) {
      this.in = in;
      this.path = path;
      this.listeners = listeners;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      try {
        for (Listener listener : listeners) {
          listener.onRead(path, getPos(), getPos() + length);
        }
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
      return in.read(buffer, offset, length);
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
