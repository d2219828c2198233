package io.icewake.sink.internal.files;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.work.Place;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.Projection;
import io.icewake.source.internal.file.StoredFile;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.store.FileCopy;
import io.icewake.source.internal.store.WholeCopy;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ArrayUtil;
import org.jspecify.annotations.Nullable;

/** Copies files byte for byte, and describes the copies in the target's terms. */
final class Copier {

  private final FilesWriter window;
  private final FileCopy bytes;
  private final TargetFiles files;
  private final Table target;
  private final Map<Integer, NestedField> columns;

  Copier(FilesWriter window, FileCopy bytes, TargetFiles files) {
    this.window = window;
    this.bytes = bytes;
    this.files = files;
    this.target = files.table();
    this.columns = TypeUtil.indexById(window.source().allColumns().asStruct());
  }

  /** Opens a file that is only to be copied. What the server copies need not come here. */
  StoredFile open(ChangeReader source, ContentFile<?> file) {
    return bytes.isByServer(file.location(), target.location())
        ? source.describe(file)
        : source.open(file);
  }

  /** Copies the file, unless the candidate is a whole copy already. */
  DataFile copyData(StoredFile stored, @Nullable String candidate) {
    ContentFile<?> file = stored.entry();
    Place place = place(file);
    String location =
        candidate != null && isWhole(candidate, stored)
            ? candidate
            : transfer(stored, place, window.keepCopies());
    return place
        .dataFile()
        .withPath(location)
        .withFormat(file.format())
        .withFileSizeInBytes(stored.length())
        .withMetrics(TrueEntry.metrics(stored, columns))
        .withSplitOffsets(TrueEntry.splitOffsets(stored))
        .withSortOrder(sortOrder(file))
        .build();
  }

  DeleteFile copyDeletes(StoredFile stored) {
    ContentFile<?> file = stored.entry();
    // Readers of the replica would take a key column that they cannot find for nulls.
    Projection.check(
        stored, TypeUtil.select(window.source().allColumns(), Set.copyOf(file.equalityFieldIds())));
    Place place = place(file);
    return place
        .deleteFile()
        .ofEqualityDeletes(ArrayUtil.toIntArray(file.equalityFieldIds()))
        .withPath(transfer(stored, place, false))
        .withFormat(file.format())
        .withFileSizeInBytes(stored.length())
        .withMetrics(TrueEntry.metrics(stored, columns))
        .withSplitOffsets(TrueEntry.splitOffsets(stored))
        .withSortOrder(sortOrder(file))
        .build();
  }

  /** The same partition on the target, whose specs have other ids. */
  Place place(ContentFile<?> file) {
    PartitionSpec spec =
        target.specs().values().stream()
            .filter(sourceSpec(file)::compatibleWith)
            .findFirst()
            .orElseThrow(
                () ->
                    new Refusal(
                        "Cannot copy %s: no schema of the source has the columns that it is partitioned by. Compact the source, or use %s",
                        file.location(), MODE.as(Mode.ROWS)));
    return Place.of(spec, i -> file.partition().get(i, Object.class));
  }

  private String transfer(StoredFile stored, Place place, boolean keep) {
    ContentFile<?> file = stored.entry();
    String origin =
        CopyNames.origin(
            String.valueOf(((HasTableOperations) target).operations().current().uuid()),
            file,
            sourceSpec(file));
    String location =
        place.location(target, CopyNames.newName(origin, files.uniqueName(), file.format()));
    files.creating(location);
    try {
      bytes.copy(
          stored.original(),
          stored.input(),
          location,
          () -> {
            // From here on another process may take the copy for its own.
            if (keep) {
              files.keep(location);
            }
          });
    } catch (IOException | RuntimeException e) {
      throw new IllegalStateException("Cannot copy " + file.location() + " to " + location, e);
    }
    return location;
  }

  private boolean isWhole(String location, StoredFile original) {
    try {
      return WholeCopy.endsAlike(original.input(), target.io().newInputFile(location));
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  private @Nullable SortOrder sortOrder(ContentFile<?> file) {
    SortOrder order =
        file.sortOrderId() == null ? null : window.sortOrders().get(file.sortOrderId());
    return order == null
        ? null
        : target.sortOrders().values().stream().filter(order::sameOrder).findFirst().orElse(null);
  }

  private PartitionSpec sourceSpec(ContentFile<?> file) {
    return Objects.requireNonNull(window.source().specs().get(file.specId()));
  }
}
