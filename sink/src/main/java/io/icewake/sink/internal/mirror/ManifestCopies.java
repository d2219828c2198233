package io.icewake.sink.internal.mirror;

import static java.util.Objects.requireNonNull;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.file.CheckedFileIO;
import io.icewake.source.internal.store.Fanout;
import io.icewake.source.internal.store.FileCopy;
import io.icewake.source.internal.store.Room;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;

/** Writes a mirror's manifests and then their lists, once the files that they name are there. */
final class ManifestCopies {
  /** For the parts of all uploads that are under way. */
  private static final long ROOM_BYTES = 32 << 20;

  /** A manifest and its copy are both in memory, and the copy twice for a moment. */
  private static final int COPIES_IN_MEMORY = 4;

  private final FileIO source;
  private final FileIO target;
  private final Fanout fanout;
  private final MirrorPaths paths;
  private final MirrorStore mirror;
  private final Map<String, Long> lengths;
  private final Room room = new Room(ROOM_BYTES);

  /** The lengths are as {@link MissingFiles#lengths}. */
  ManifestCopies(Table source, Table target, MirrorPaths paths, Map<String, Long> lengths) {
    this.source = CheckedFileIO.of(source.io());
    this.target = CheckedFileIO.of(target.io());
    this.fanout = ManifestReads.fanout(source).and(ManifestReads.fanout(target));
    this.paths = paths;
    this.lengths = lengths;
    this.mirror =
        new MirrorStore(
            new FileCopy(source.io(), target.io(), new Room(ROOM_BYTES)),
            target.io(),
            paths,
            OwnNames.of(TableHandle.metadata(target))::unique);
  }

  void write(List<ManifestFile> manifests, List<Snapshot> snapshots) {
    fanout.each(manifests, this::writeManifest);
    fanout.each(
        snapshots.stream()
            .map(Snapshot::manifestListLocation)
            .filter(Objects::nonNull)
            .distinct()
            .toList(),
        list ->
            writeOnce(
                paths.of(list), () -> AvroRecord.edit(source.newInputFile(list), this::relocate)));
  }

  @SuppressWarnings("try") // The room only has to be held.
  private void writeManifest(ManifestFile manifest) {
    String location = paths.of(manifest.path());
    try (Hold held = room.take(COPIES_IN_MEMORY * Math.max(0, manifest.length()))) {
      lengths.put(
          location,
          writeOnce(
              location,
              () ->
                  AvroRecord.edit(
                      source.newInputFile(manifest),
                      entry -> new ListedFile(entry).relocate(paths, lengths))));
    }
  }

  private void relocate(AvroRecord manifest) {
    String location = paths.of(manifest.text(ManifestFile.PATH.fieldId()));
    manifest.set(ManifestFile.PATH.fieldId(), location);
    manifest.set(ManifestFile.LENGTH.fieldId(), requireNonNull(lengths.get(location)));
  }

  /** Returns the length. A file that is there already is read, which fails unless it is whole. */
  private long writeOnce(String location, Supplier<byte[]> content) {
    return mirror.find(location).isPresent()
        ? target.newInputFile(location).getLength()
        : mirror.write(content.get(), location);
  }
}
