package io.icewake.source.internal.file;

import java.util.Optional;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.util.ContentFileUtil;

/** Reads from a manifest which data file a position delete file is confined to. */
public final class DeleteScope {
  private DeleteScope() {}

  /** Equal bounds of the paths name one file, unless both were cut to the same prefix. */
  public static Optional<String> dataFile(DeleteFile delete) {
    if (delete.content() != FileContent.POSITION_DELETES) {
      return Optional.empty();
    } else if (delete.referencedDataFile() != null) {
      return Optional.of(delete.referencedDataFile());
    }
    return ValueRange.isSound(delete, MetadataColumns.DELETE_FILE_PATH)
        ? Optional.ofNullable(ContentFileUtil.referencedDataFileLocation(delete))
            .filter(path -> FileFormat.fromFileName(path) != null)
        : Optional.empty();
  }
}
