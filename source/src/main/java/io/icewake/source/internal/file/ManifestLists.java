package io.icewake.source.internal.file;

import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;

/**
 * Reads the manifests of a snapshot. Nothing records the length of their list, so one that was cut
 * between two blocks looks whole, and only the snapshot's summary can tell.
 */
public final class ManifestLists {
  /** A summary's counts of the files in one kind of manifest. */
  private record Counters(ManifestContent content, String total, String added, String removed) {}

  private static final Counters DATA =
      new Counters(
          ManifestContent.DATA,
          SnapshotSummary.TOTAL_DATA_FILES_PROP,
          SnapshotSummary.ADDED_FILES_PROP,
          SnapshotSummary.DELETED_FILES_PROP);
  private static final Counters DELETES =
      new Counters(
          ManifestContent.DELETES,
          SnapshotSummary.TOTAL_DELETE_FILES_PROP,
          SnapshotSummary.ADDED_DELETE_FILES_PROP,
          SnapshotSummary.REMOVED_DELETE_FILES_PROP);

  private ManifestLists() {}

  /**
   * All the manifests, also those whose counts say that they hold no live file.
   *
   * @throws ReadFailure if the list is missing or damaged
   */
  public static List<ManifestFile> read(Table table, Snapshot snapshot) {
    List<ManifestFile> manifests = listed(table, snapshot);
    if (lacksFiles(table, snapshot, manifests, DATA)
        || lacksFiles(table, snapshot, manifests, DELETES)) {
      // A manifest that is listed as the other kind looks the same, and reading it tells.
      Stream.of(ManifestContent.values()).forEach(content -> countFiles(table, manifests, content));
      throw ReadFailure.damaged(
          snapshot.manifestListLocation(),
          "it lists fewer files than the summary of snapshot " + snapshot.snapshotId() + " counts");
    }
    for (ManifestFile manifest : manifests) {
      if (!table.specs().containsKey(manifest.partitionSpecId())) {
        throw new Refusal(
            "Cannot read %s: the table has no partition spec %d. Restore the spec, or roll the table back",
            manifest.path(), manifest.partitionSpecId());
      }
    }
    return manifests;
  }

  private static List<ManifestFile> listed(Table table, Snapshot snapshot) {
    try {
      return List.copyOf(snapshot.allManifests(CheckedFileIO.of(table.io())));
    } catch (RuntimeException e) {
      throw ReadFailure.naming(
          Objects.requireNonNullElse(snapshot.manifestListLocation(), table.name()), e);
    }
  }

  /** Summaries can be wrong too, so a total counts only if the parent's files lead up to it. */
  private static boolean lacksFiles(
      Table table, Snapshot snapshot, List<ManifestFile> manifests, Counters counters) {
    long total = counter(snapshot, counters.total, -1);
    long added = counter(snapshot, counters.added, 0);
    Snapshot parent = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
    if (manifests.isEmpty()) {
      return total > 0
          || added > 0
          || (total < 0
              && DataOperations.APPEND.equals(snapshot.operation())
              && parent != null
              && countFiles(table, listed(table, parent), counters.content) > 0);
    }
    if (recordedFiles(manifests, counters.content) >= total
        || (parent == null && snapshot.parentId() != null)
        // Iceberg counts the removal of a file that was listed twice only once.
        || counter(snapshot, SnapshotSummary.DELETED_DUPLICATE_FILES, 0) > 0) {
      return false;
    }
    List<ManifestFile> inherited = parent == null ? List.of() : listed(table, parent);
    long growth = added - counter(snapshot, counters.removed, 0);
    // A total that is too high stays so in later snapshots, which must not each count the table.
    return countFiles(table, without(manifests, inherited), counters.content)
                - countFiles(table, without(inherited, manifests), counters.content)
            < growth
        && total == countFiles(table, inherited, counters.content) + growth;
  }

  private static List<ManifestFile> without(
      List<ManifestFile> manifests, List<ManifestFile> others) {
    Set<String> paths = others.stream().map(ManifestFile::path).collect(Collectors.toSet());
    return manifests.stream().filter(manifest -> !paths.contains(manifest.path())).toList();
  }

  private static long recordedFiles(List<ManifestFile> manifests, ManifestContent content) {
    long files = 0;
    for (ManifestFile manifest : manifests) {
      if (manifest.content() == content) {
        files += Objects.requireNonNullElse(manifest.addedFilesCount(), Integer.MAX_VALUE);
        files += Objects.requireNonNullElse(manifest.existingFilesCount(), Integer.MAX_VALUE);
      }
    }
    return files;
  }

  private static long countFiles(
      Table table, List<ManifestFile> manifests, ManifestContent content) {
    return manifests.stream()
        .filter(manifest -> manifest.content() == content)
        .mapToLong(
            manifest ->
                content == ManifestContent.DATA
                    ? ManifestEntries.data(table, manifest, false, Stream::count)
                    : ManifestEntries.deletes(table, manifest, Stream::count))
        .sum();
  }

  private static long counter(Snapshot snapshot, String name, long otherwise) {
    return snapshot.summary() == null
        ? otherwise
        : NumberUtils.toLong(snapshot.summary().get(name), otherwise);
  }
}
