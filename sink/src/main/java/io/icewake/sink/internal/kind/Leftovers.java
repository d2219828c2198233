package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.file.ManifestEntries;
import io.icewake.source.internal.file.ManifestLists;
import io.icewake.source.internal.store.Store;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Removes the files that a killed job or a commit of unknown outcome has left. A file goes only if
 * its name has this table's tag, no snapshot holds it, and it is older than both {@link #AGE} and
 * the marker. A window that began before that marker can no longer commit.
 */
public final class Leftovers {
  public static final Duration AGE = Duration.ofDays(3);

  /** A sweep lists the whole table, so the time of a note spaces them out for all processes. */
  private static final String LAST_SWEEP = "swept";

  private static final Duration PAUSE = Duration.ofDays(1);

  private static final Duration UPLOAD_AGE = Duration.ofHours(1);

  private final Table table;
  private final WorkFolder notes;
  private final long markedMillis;
  private final long olderThanMillis;
  private long @Nullable [] heldNames;

  private Leftovers(Table table, long markedMillis) {
    this.table = table;
    this.notes = WorkFolder.of(table);
    this.markedMillis = markedMillis;
    this.olderThanMillis = Math.min(markedMillis, System.currentTimeMillis() - AGE.toMillis());
  }

  /** Returns how many files it removed. */
  static long sweepIfDue(Table target, long markedMillis) {
    return new Leftovers(target, markedMillis)
        .sweepIfDue(
            List.of(WorkFolder.dataFolder(target), WorkFolder.metadataFolder(target)),
            OwnNames.of(TableHandle.metadata(target))::owns);
  }

  /** The same for a mirror, whose files lie anywhere in a folder that is all its own. */
  public static long sweepIfDue(Table target, long markedMillis, String folder) {
    return new Leftovers(target, markedMillis).sweepIfDue(List.of(folder), upload -> true);
  }

  /** Without garbage collection, other tables may share its files. */
  public static boolean collectsGarbage(Table table) {
    return TableHandle.metadata(table)
        .propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
  }

  private long sweepIfDue(List<String> folders, Predicate<String> isOwnUpload) {
    SupportsPrefixOperations store = Store.listing(table.io()).orElse(null);
    if (store == null || !collectsGarbage(table)) {
      return 0;
    }
    long aborted = abortUploads(folders.get(0), isOwnUpload);
    long dueBefore = System.currentTimeMillis() - PAUSE.toMillis();
    if (notes.notes(LAST_SWEEP).stream().anyMatch(note -> note.createdAtMillis() > dueBefore)) {
      return aborted;
    }
    long removed = folders.stream().mapToLong(folder -> sweep(store, folder)).sum();
    try {
      store.newOutputFile(notes.note(LAST_SWEEP)).createOrOverwrite().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return aborted + removed;
  }

  /**
   * The parts of an upload that a kill left open cost money, and no listing of files shows them. To
   * abort one that is still wanted would only fail its piece, so these need not be days old.
   */
  private long abortUploads(String folder, Predicate<String> isOwn) {
    long started = ManagementFactory.getRuntimeMXBean().getStartTime();
    long before =
        Math.min(
            markedMillis, Math.max(started, System.currentTimeMillis() - UPLOAD_AGE.toMillis()));
    try {
      return table.io() instanceof Store store ? store.abortUploads(folder, isOwn, before) : 0;
    } catch (RuntimeException e) {
      // Vended credentials seldom have the right to list them.
      LoggerFactory.getLogger(Leftovers.class)
          .debug("Cannot abort the old uploads of {}", table.name(), e);
      return 0;
    }
  }

  private long sweep(SupportsPrefixOperations store, String folder) {
    long removed = 0;
    for (FileInfo file : listing(store, folder)) {
      if (isLeftOver(file)) {
        store.deleteFile(file.location());
        removed++;
      }
    }
    return removed;
  }

  private boolean isLeftOver(FileInfo file) {
    if (file.createdAtMillis() >= olderThanMillis
        || !notes.names().owns(file.location())
        || file.location().endsWith(LAST_SWEEP)) {
      return false;
    }
    if (heldNames == null) {
      heldNames = heldNames();
    }
    return Arrays.binarySearch(heldNames, hash(file.location())) < 0;
  }

  /** By name, since a store may list a file under another spelling of its folder. */
  private long[] heldNames() {
    LongStream.Builder names = LongStream.builder();
    Set<String> manifests = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      names.add(hash(String.valueOf(snapshot.manifestListLocation())));
      for (ManifestFile manifest : ManifestLists.read(table, snapshot)) {
        if (manifests.add(manifest.path())) {
          names.add(hash(manifest.path()));
          Arrays.stream(
                  manifest.content() == ManifestContent.DATA
                      ? ManifestEntries.data(table, manifest, false, Leftovers::hashes)
                      : ManifestEntries.deletes(table, manifest, Leftovers::hashes))
              .forEach(names);
        }
      }
    }
    return names.build().sorted().toArray();
  }

  /** A folder in which nothing was ever written may not exist. */
  private static Iterable<FileInfo> listing(SupportsPrefixOperations store, String folder) {
    try {
      Iterator<FileInfo> files = store.listPrefix(folder + "/").iterator();
      return () -> files;
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof FileNotFoundException) {
        return List.of();
      }
      throw e;
    }
  }

  private static long[] hashes(Stream<? extends ContentFile<?>> files) {
    return files.mapToLong(file -> hash(file.location())).toArray();
  }

  /** A collision only spares a leftover. */
  private static long hash(String location) {
    return UUID.nameUUIDFromBytes(OwnNames.fileName(location).getBytes(StandardCharsets.UTF_8))
        .getLeastSignificantBits();
  }
}
