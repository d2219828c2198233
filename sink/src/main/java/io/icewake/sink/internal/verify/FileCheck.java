package io.icewake.sink.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.sink.internal.commit.Histories;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.file.ManifestEntries;
import io.icewake.source.internal.file.ManifestLists;
import io.icewake.source.internal.file.ReadFailure;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.store.Fanout;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.InputFile;

/**
 * Whether every file that a replica's snapshots name is there, with its recorded length. It reads
 * manifests and no rows, and needs no source.
 *
 * @param faults a sentence for each of the first few
 */
public record FileCheck(long files, long faultCount, List<String> faults) {
  private static final long ANY_LENGTH = -1;
  private static final int MANIFESTS_AT_ONCE = 16;

  public boolean isWhole() {
    return faultCount == 0;
  }

  static FileCheck of(Table table, int samples) {
    return new Walk(table, samples).run();
  }

  private static final class Walk {
    private final Table table;
    private final int samples;
    private final Set<UUID> seen = ConcurrentHashMap.newKeySet();
    private final SortedSet<String> faults = new TreeSet<>();
    private long faultCount;

    Walk(Table table, int samples) {
      this.table = table;
      this.samples = samples;
    }

    FileCheck run() {
      TableMetadata metadata = TableHandle.metadata(table);
      Map<String, ManifestFile> manifests = new ConcurrentHashMap<>();
      fanout()
          .each(
              metadata.snapshots(),
              snapshot -> {
                String list = snapshot.manifestListLocation();
                if (list == null || (isNew(list) && isThere(list, ANY_LENGTH))) {
                  reading(
                      () ->
                          ManifestLists.read(table, Snapshots.forgetful(snapshot))
                              .forEach(each -> manifests.put(each.path(), each)));
                }
              });
      check(Histories.statisticsFiles(metadata));
      Map<String, Long> files = new ConcurrentHashMap<>();
      for (List<ManifestFile> some : partition(List.copyOf(manifests.values()))) {
        fanout().each(some, manifest -> addFiles(manifest, files));
        check(files);
        files.clear();
      }
      return new FileCheck(seen.size(), faultCount, List.copyOf(faults));
    }

    private void addFiles(ManifestFile manifest, Map<String, Long> files) {
      // A v1 snapshot that names its manifests itself records no lengths.
      long length = manifest.addedFilesCount() == null ? ANY_LENGTH : manifest.length();
      if (isNew(manifest.path()) && isThere(manifest.path(), length)) {
        reading(
            () -> {
              List<? extends ContentFile<?>> live =
                  manifest.content() == ManifestContent.DATA
                      ? ManifestEntries.data(table, manifest, false, Stream::toList)
                      : ManifestEntries.deletes(table, manifest, Stream::toList);
              live.forEach(file -> files.put(file.location(), file.fileSizeInBytes()));
            });
      }
    }

    private void check(Map<String, Long> lengths) {
      fanout()
          .each(
              lengths.entrySet().stream().filter(file -> isNew(file.getKey())).toList(),
              file -> isThere(file.getKey(), file.getValue()));
    }

    private boolean isThere(String location, long recorded) {
      InputFile file = table.io().newInputFile(location);
      long length;
      try {
        length = file.getLength();
      } catch (RuntimeException e) {
        // Each store has its own exception for that.
        if (file.exists()) {
          throw e;
        }
        fault("Missing: " + location);
        return false;
      }
      boolean isWhole = recorded == ANY_LENGTH || length == recorded;
      if (!isWhole) {
        fault("Has %d bytes, and the table records %d: %s".formatted(length, recorded, location));
      }
      return isWhole;
    }

    private void reading(Runnable read) {
      try {
        read.run();
      } catch (ReadFailure e) {
        if (!e.isOfTheFile()) {
          throw e;
        }
        fault(Faults.describe(e));
      }
    }

    /** By a hash, which takes a tenth of the heap. */
    private boolean isNew(String location) {
      return seen.add(UUID.nameUUIDFromBytes(location.getBytes(UTF_8)));
    }

    private synchronized void fault(String line) {
      faultCount++;
      faults.add(line);
      if (faults.size() > samples) {
        faults.remove(faults.last());
      }
    }

    private Fanout fanout() {
      return Fanout.on(table.io(), table.location());
    }

    private static <T> List<List<T>> partition(List<T> items) {
      return IntStream.iterate(0, start -> start < items.size(), start -> start + MANIFESTS_AT_ONCE)
          .mapToObj(
              start -> items.subList(start, Math.min(items.size(), start + MANIFESTS_AT_ONCE)))
          .toList();
    }
  }
}
