package io.icewake.sink.internal.mirror;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.NoRoom;
import io.icewake.source.internal.base.Refusal;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;

/**
 * The source's files that were gone when their turn came. A busy table expires snapshots during any
 * long load, so that fails nothing until it is known which snapshots are still wanted.
 */
final class LostFiles {
  /** For each of them, and for each manifest and list that needs one: the file that is gone. */
  private final Map<String, String> causes = new ConcurrentHashMap<>();

  /** Nothing if the read fails and the file is not there. */
  static <T> Optional<T> unlessGone(FileIO store, String location, Callable<T> read) {
    try {
      return Optional.of(read.call());
    } catch (Exception e) {
      if (Faults.classify(e) == Faults.Kind.OTHER
          && !(e instanceof NoRoom)
          && !Thread.currentThread().isInterrupted()
          && !store.newInputFile(location).exists()) {
        return Optional.empty();
      }
      if (e instanceof Refusal && String.valueOf(e.getMessage()).startsWith("Cannot read")) {
        throw new Refusal(
            "%s. A mirror needs every snapshot, so then expire those that hold it", e.getMessage());
      }
      return ExceptionUtils.rethrow(e);
    }
  }

  /** The same, and notes the loss. Nothing also for a file that was lost before. */
  <T> Optional<T> read(FileIO store, String location, Callable<T> read) {
    Optional<T> result = has(location) ? Optional.empty() : unlessGone(store, location, read);
    if (result.isEmpty()) {
      add(location);
    }
    return result;
  }

  void add(String location) {
    causes.putIfAbsent(location, location);
  }

  /** If the second is lost, so is the first. Says whether it is. */
  boolean passOn(String location, String needed) {
    String cause = causes.get(needed);
    if (cause != null) {
      causes.putIfAbsent(location, cause);
    }
    return cause != null;
  }

  boolean has(String location) {
    return causes.containsKey(location);
  }

  /** A file that the snapshot needs, and that is gone. */
  Optional<String> causeFor(Snapshot snapshot, FileIO store) {
    Stream<String> roots =
        snapshot.manifestListLocation() != null
            ? Stream.of(snapshot.manifestListLocation())
            : snapshot.allManifests(store).stream().map(ManifestFile::path);
    return roots.flatMap(root -> Stream.ofNullable(causes.get(root))).findFirst();
  }
}
