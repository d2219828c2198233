package io.icewake.sink.internal.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.source.internal.file.CheckedFileIO;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.io.FileIO;

/** An entry of a manifest. */
record ListedFile(AvroRecord entry) {
  private static final int STATUS = 0;
  private static final int FILE = 2;
  private static final int EXISTING = 0;
  private static final int DELETED = 2;

  static void forEachLive(FileIO store, ManifestFile manifest, Consumer<ListedFile> action) {
    AvroRecord.forEach(
        CheckedFileIO.of(store).newInputFile(manifest),
        entry -> {
          Optional.of(new ListedFile(entry)).filter(ListedFile::isLive).ifPresent(action);
        });
  }

  boolean isLive() {
    return entry.number(STATUS, EXISTING) != DELETED;
  }

  /** Whether an earlier manifest listed it too. */
  boolean isCarriedOver() {
    return entry.number(STATUS, EXISTING) == EXISTING;
  }

  String location() {
    return file().text(DataFile.FILE_PATH.fieldId());
  }

  long length() {
    return file().number(DataFile.FILE_SIZE.fieldId(), 0);
  }

  MirrorJob job() {
    AvroRecord file = file();
    FileFormat format = FileFormat.fromString(file.text(DataFile.FILE_FORMAT.fieldId()));
    long content = file.number(DataFile.CONTENT.fieldId(), FileContent.DATA.id());
    MirrorJob.Content kind =
        content == FileContent.DATA.id()
            ? MirrorJob.Content.DATA
            : content == FileContent.EQUALITY_DELETES.id()
                ? MirrorJob.Content.KEYS
                : format == FileFormat.PUFFIN
                    ? MirrorJob.Content.VECTORS
                    : MirrorJob.Content.POSITIONS;
    return new MirrorJob(
        kind, location(), format, length(), file.number(DataFile.RECORD_COUNT.fieldId(), 0));
  }

  /**
   * Makes it an entry of the mirror's manifest.
   *
   * @param lengths by the mirror's location, where a copy's differs from the original's
   */
  void relocate(MirrorPaths paths, Map<String, Long> lengths) {
    AvroRecord file = file();
    MirrorJob.Content content = job().content();
    String location = paths.of(location());
    file.set(DataFile.FILE_PATH.fieldId(), location);
    file.set(DataFile.FILE_SIZE.fieldId(), lengths.getOrDefault(location, length()));
    if (content.namesDataFiles()) {
      int referenced = DataFile.REFERENCED_DATA_FILE.fieldId();
      if (file.get(referenced) != null) {
        file.set(referenced, paths.of(file.text(referenced)));
      }
      relocateBounds(file, paths);
    }
    if (content == MirrorJob.Content.POSITIONS) {
      file.clear(DataFile.SPLIT_OFFSETS.fieldId());
      file.clear(DataFile.COLUMN_SIZES.fieldId());
    }
  }

  /** Equal bounds name one file. Others may not hold, as the mirror's paths sort differently. */
  private static void relocateBounds(AvroRecord file, MirrorPaths paths) {
    int lower = DataFile.LOWER_BOUNDS.fieldId();
    int upper = DataFile.UPPER_BOUNDS.fieldId();
    Optional<String> only =
        pathBound(file.entries(lower))
            .filter(path -> pathBound(file.entries(upper)).equals(Optional.of(path)))
            .filter(path -> FileFormat.fromFileName(path) != null);
    for (int field : List.of(lower, upper)) {
      List<GenericRecord> bounds = file.entries(field);
      if (only.isPresent()) {
        bounds.stream()
            .filter(ListedFile::isOfPath)
            .forEach(bound -> bound.put(1, UTF_8.encode(paths.of(only.get()))));
      } else if (!bounds.isEmpty()) {
        file.set(field, bounds.stream().filter(bound -> !isOfPath(bound)).toList());
      }
    }
  }

  private static Optional<String> pathBound(List<GenericRecord> bounds) {
    return bounds.stream()
        .filter(bound -> isOfPath(bound) && bound.get(1) != null)
        .findFirst()
        .map(bound -> UTF_8.decode(((ByteBuffer) bound.get(1)).duplicate()).toString());
  }

  private static boolean isOfPath(GenericRecord bound) {
    return bound.get(0).equals(MetadataColumns.DELETE_FILE_PATH.fieldId());
  }

  private AvroRecord file() {
    return entry.nested(FILE);
  }
}
