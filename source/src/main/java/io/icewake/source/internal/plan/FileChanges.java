package io.icewake.source.internal.plan;

import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/** The files that one end of a window holds and the other lacks. */
public record FileChanges(
    List<DataFile> removedData,
    List<DataFile> addedData,
    List<DeleteFile> removedDeletes,
    List<DeleteFile> addedDeletes) {
  public static final FileChanges NONE =
      new FileChanges(List.of(), List.of(), List.of(), List.of());

  /** The rows, keys or positions that the files are recorded to hold. */
  public static long records(List<? extends ContentFile<?>> files) {
    return files.stream().mapToLong(ContentFile::recordCount).sum();
  }

  public boolean isEmpty() {
    return equals(NONE);
  }
}
