package io.icewake.sink.internal.mirror;

import static java.util.Objects.requireNonNull;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.file.CheckedFileIO;
import io.icewake.source.internal.store.Fanout;
import io.icewake.source.internal.store.FileCopy;
import io.icewake.source.internal.store.Room;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** Writes a mirror's manifests and then their lists, once the files that they name are there. */
final class ManifestCopies {
  /** For the manifests that are in memory, and again for the parts of their uploads. */
  private static final long ROOM_BYTES = 32 << 20;

  /** A manifest and its copy are both in memory, and the copy twice for a moment. */
  private static final int COPIES_IN_MEMORY = 4;

  private final FileIO source;
  private final FileIO target;
  private final Fanout fanout;
  private final MirrorPaths paths;
  private final MirrorStore mirror;
  private final Map<String, Long> lengths;
  private final LostFiles lost;
  private final List<ManifestFile> manifests;
  private final Room room = new Room(ROOM_BYTES);

  ManifestCopies(Table source, Table target, MirrorPaths paths, MissingFiles missing) {
    this.source = CheckedFileIO.of(source.io());
    this.target = CheckedFileIO.of(target.io());
    this.fanout = ManifestReads.fanout(source).and(ManifestReads.fanout(target));
    this.paths = paths;
    this.lengths = missing.lengths();
    this.lost = missing.lost();
    this.manifests = missing.manifests();
    this.mirror =
        new MirrorStore(
            new FileCopy(source.io(), target.io(), new Room(ROOM_BYTES)),
            target.io(),
            OwnFolders.of(target, paths),
            OwnNames.of(TableHandle.metadata(target))::unique);
  }

  /** One that is lost, or needs a file that is, is noted as lost and not written. */
  void write(List<Snapshot> snapshots) {
    fanout.each(manifests, this::writeManifest);
    fanout.each(
        snapshots.stream()
            .map(Snapshot::manifestListLocation)
            .filter(Objects::nonNull)
            .distinct()
            .toList(),
        this::writeList);
  }

  @SuppressWarnings("try") // The room only has to be held.
  private void writeManifest(ManifestFile manifest) {
    Consumer<AvroRecord> relocate =
        entry -> {
          ListedFile file = new ListedFile(entry);
          if (!file.isLive() || !lost.passOn(manifest.path(), file.location())) {
            file.relocate(paths, lengths);
          }
        };
    try (Hold held = room.take(COPIES_IN_MEMORY * Math.max(0, manifest.length()))) {
      write(
              manifest.path(),
              () -> AvroRecord.edit(source.newInputFile(manifest), relocate),
              ManifestCopies::lengthOfDeletes)
          .ifPresent(length -> lengths.put(paths.of(manifest.path()), length));
    }
  }

  private void writeList(String list) {
    Consumer<AvroRecord> relocate =
        manifest -> {
          String original = manifest.text(ManifestFile.PATH.fieldId());
          if (!lost.passOn(list, original)) {
            manifest.set(ManifestFile.PATH.fieldId(), paths.of(original));
            manifest.set(
                ManifestFile.LENGTH.fieldId(), requireNonNull(lengths.get(paths.of(original))));
          }
        };
    write(
        list,
        () -> AvroRecord.edit(source.newInputFile(list), relocate),
        manifest -> manifest.number(ManifestFile.LENGTH.fieldId(), 0));
  }

  /**
   * Returns the copy's length. One that is there stays, unless it records another length for a file
   * that was lost and has been written anew. No reader could use it then.
   */
  private Optional<Long> write(
      String original, Callable<byte[]> copy, ToLongFunction<AvroRecord> recordedLength) {
    String location = paths.of(original);
    return lost.read(source, original, copy)
        .filter(content -> !lost.has(original))
        .map(
            content -> {
              if (mirror.find(location).isPresent()) {
                InputFile found = target.newInputFile(location);
                if (recorded(found, recordedLength)
                    .equals(recorded(new InMemoryInputFile(content), recordedLength))) {
                  return found.getLength();
                }
                mirror.delete(location);
              }
              return mirror.write(content, location);
            });
  }

  private static long lengthOfDeletes(AvroRecord entry) {
    ListedFile file = new ListedFile(entry);
    return file.isLive() && file.job().content().namesDataFiles() ? file.length() : 0;
  }

  private static List<Long> recorded(InputFile file, ToLongFunction<AvroRecord> length) {
    List<Long> all = new ArrayList<>();
    AvroRecord.forEach(file, record -> all.add(length.applyAsLong(record)));
    return all;
  }
}
