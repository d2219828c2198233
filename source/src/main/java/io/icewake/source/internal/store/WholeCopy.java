package io.icewake.source.internal.store;

import io.icewake.source.internal.table.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Copies to names that another process may be writing too, so that a file is whole or absent. An
 * object appears when it is complete. On a file system it is written beside its name, and renamed.
 */
public final class WholeCopy {
  private static final int TAIL_BYTES = 4 << 10;

  private final FileCopy copies;
  private final FileIO target;
  private final Supplier<String> uniqueNames;

  public WholeCopy(FileCopy copies, FileIO target, Supplier<String> uniqueNames) {
    this.copies = copies;
    this.target = target;
    this.uniqueNames = uniqueNames;
  }

  /** Compares the ends, where Parquet and ORC keep their footers and Avro its last sync marker. */
  public static boolean endsAlike(InputFile original, InputFile copy) throws IOException {
    long start = Math.max(0, original.getLength() - TAIL_BYTES);
    try (SeekableInputStream theirs = original.newStream();
        SeekableInputStream ours = copy.newStream()) {
      theirs.seek(start);
      ours.seek(start);
      return Arrays.equals(theirs.readNBytes(TAIL_BYTES + 1), ours.readNBytes(TAIL_BYTES + 1));
    }
  }

  public void write(byte[] content, String location) throws IOException {
    InputFile file = new InMemoryInputFile(content);
    copy(file, file, location);
  }

  /** As {@link FileCopy#copy}. */
  public void copy(InputFile original, InputFile content, String location) throws IOException {
    if (target instanceof Store store && store.s3(location).isPresent()) {
      copies.copy(original, content, location, () -> {});
      return;
    }
    InputFile place = (target instanceof Store store ? store.io() : target).newInputFile(location);
    boolean renames = place instanceof HadoopInputFile || Locations.isLocal(location);
    String first =
        renames
            ? location.substring(0, location.lastIndexOf('/') + 1) + uniqueNames.get() + ".tmp"
            : location;
    try {
      copies.copy(original, content, first, () -> {});
      if (renames) {
        rename(first, place);
      }
    } catch (AlreadyExistsException another) {
      throw another;
    } catch (IOException | RuntimeException failure) {
      try {
        // Under the name itself, it may be another process's whole copy.
        if (renames || target.newInputFile(first).getLength() != content.getLength()) {
          target.deleteFile(first);
        }
      } catch (RuntimeException e) {
        failure.addSuppressed(e);
      }
      throw failure;
    }
  }

  private static void rename(String from, InputFile to) throws IOException {
    if (!(to instanceof HadoopInputFile hadoop)) {
      Files.move(
          Locations.localPath(from),
          Locations.localPath(to.location()),
          StandardCopyOption.ATOMIC_MOVE);
      return;
    }
    FileSystem files = hadoop.getFileSystem();
    if (!files.rename(new Path(from), hadoop.getPath())) {
      if (!files.exists(hadoop.getPath())) {
        throw new IOException("Cannot rename " + from + " to " + to.location());
      }
      files.delete(new Path(from), false);
    }
  }
}
