package io.icewake.sink.internal.mirror;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.store.FileCopy;
import io.icewake.source.internal.store.WholeCopy;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/**
 * Puts files into a mirror. Their names are fixed, so an earlier attempt, a second job or the old
 * primary may have one already, and a snapshot may hold it. So none is overwritten.
 */
final class MirrorStore {
  private final FileIO store;
  private final MirrorPaths paths;
  private final WholeCopy whole;

  MirrorStore(FileCopy copies, FileIO store, MirrorPaths paths, Supplier<String> uniqueNames) {
    this.store = store;
    this.paths = paths;
    this.whole = new WholeCopy(copies, store, uniqueNames);
  }

  /** The file that is at a location already. */
  Optional<InputFile> find(String location) {
    InputFile file = store.newInputFile(location);
    if (file.exists()) {
      return Optional.of(file);
    } else if (!paths.isOwn(location)) {
      throw new Refusal(
          "Cannot find %s, which the old primary kept outside its location. Restore it, or mirror to a new table in another location",
          location);
    }
    return Optional.empty();
  }

  /** Refuses a file that was found, unless it is a copy of this one. */
  static void checkCopy(InputFile original, InputFile found) throws IOException {
    if (found.getLength() != original.getLength() || !WholeCopy.endsAlike(original, found)) {
      throw new Refusal(
          "Cannot copy %s: another file is at %s. Delete that if it is a damaged copy, or mirror to another location",
          original.location(), found.location());
    }
  }

  void copy(InputFile original, InputFile content, String location) {
    try {
      whole.copy(original, content, location);
    } catch (IOException | RuntimeException e) {
      throw new IllegalStateException("Cannot copy " + original.location() + " to " + location, e);
    }
  }

  /** Returns the length. */
  long write(byte[] content, String location) {
    try {
      whole.write(content, location);
      return content.length;
    } catch (IOException | RuntimeException e) {
      throw new IllegalStateException("Cannot write " + location, e);
    }
  }
}
