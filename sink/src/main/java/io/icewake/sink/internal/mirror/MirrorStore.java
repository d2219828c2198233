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
 * primary may have one already, and a snapshot may hold it. So each is looked for first.
 */
final class MirrorStore {
  private final FileIO store;
  private final OwnFolders folders;
  private final WholeCopy whole;

  MirrorStore(FileCopy copies, FileIO store, OwnFolders folders, Supplier<String> uniqueNames) {
    this.store = store;
    this.folders = folders;
    this.whole = new WholeCopy(copies, store, uniqueNames);
  }

  /** The file that is at a location already. */
  Optional<InputFile> find(String location) {
    InputFile file = store.newInputFile(location);
    if (file.exists()) {
      return Optional.of(file);
    }
    checkOwn(location);
    return Optional.empty();
  }

  void delete(String location) {
    checkOwn(location);
    store.deleteFile(location);
  }

  /** Refuses a file that was found, unless it is a copy of this one. */
  static void checkCopy(InputFile original, InputFile found) throws IOException {
    if (found.getLength() != original.getLength() || !WholeCopy.endsAlike(original, found)) {
      throw otherFile(original.location(), found.location());
    }
  }

  static Refusal otherFile(String original, String location) {
    return new Refusal(
        "Cannot copy %s: another file is at %s. If it is a damaged copy, delete it. If the source has used the name again, an older snapshot may need it: mirror to another location",
        original, location);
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

  private void checkOwn(String location) {
    if (!folders.hold(location)) {
      throw new Refusal(
          "Cannot bring back %s, which lies outside the old primary's folders. Restore it, expire the source's snapshots that need it, or mirror to another location",
          location);
    }
  }
}
