package io.icewake.sink.internal.mirror;

import static java.util.Objects.requireNonNull;

import io.icewake.source.internal.base.MemoryBudget.Lease;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The files that some snapshots need and a mirror lacks. It opens only the manifests that the
 * mirror's nearest snapshots do not list, so its cost follows the change. A file that it takes for
 * missing and that is there costs a look, and no copy.
 */
final class MissingFiles {
  private static final long BYTES_PER_FILE = 1_000;

  private final Table source;
  private final @Nullable Table target;
  private final MirrorPaths paths;
  private final Lease lease;
  private final LostFiles lost = new LostFiles();

  /** All three are by the mirror's location. */
  private final Map<String, ManifestFile> manifests = new LinkedHashMap<>();

  private final Map<String, MirrorJob> jobs = new LinkedHashMap<>();
  private final Map<String, Long> lengths = new ConcurrentHashMap<>();

  MissingFiles(Table source, @Nullable Table target, MirrorPaths paths, Lease lease) {
    this.source = source;
    this.target = target;
    this.paths = paths;
    this.lease = lease;
  }

  /** The trusted are snapshots of the mirror, whose files it is taken to have. */
  void addSnapshots(List<Snapshot> missing, List<Snapshot> trusted) {
    Map<String, ManifestFile> known = new HashMap<>();
    if (!missing.isEmpty() && !trusted.isEmpty()) {
      Table mirror = requireNonNull(target);
      ManifestReads.all(
          mirror,
          trusted,
          each -> ManifestReads.of(mirror, each),
          list -> list.forEach(each -> known.put(each.path(), each)));
    }
    Set<String> alwaysListed = new HashSet<>(known.keySet());
    ManifestReads.all(
        source,
        missing,
        this::manifestsOf,
        list -> list.ifPresent(found -> alwaysListed.retainAll(addManifests(found, known))));
    if (addFiles()) {
      known.keySet().removeAll(alwaysListed);
      dropFilesOf(List.copyOf(known.values()));
    }
  }

  /** A statistics file is only advice, so one that the source has lost holds nothing up. */
  void addStatistics(Map<String, Long> files) {
    ManifestReads.all(
        source,
        List.copyOf(files.entrySet()),
        file -> Optional.of(file).filter(each -> source.io().newInputFile(each.getKey()).exists()),
        found ->
            found.ifPresent(
                file ->
                    add(
                        new MirrorJob(
                            MirrorJob.Content.STATISTICS,
                            file.getKey(),
                            FileFormat.PUFFIN,
                            file.getValue(),
                            0))));
  }

  /** By the mirror's location. */
  Map<String, MirrorJob> jobs() {
    return jobs;
  }

  /** Those of the source that must be written for the mirror. */
  List<ManifestFile> manifests() {
    return List.copyOf(manifests.values());
  }

  /**
   * Of the mirror's files and manifests, where the source's record may not hold. It is added to.
   */
  Map<String, Long> lengths() {
    return lengths;
  }

  LostFiles lost() {
    return lost;
  }

  private Optional<List<ManifestFile>> manifestsOf(Snapshot snapshot) {
    String list = snapshot.manifestListLocation();
    return list == null
        ? Optional.of(ManifestReads.of(source, snapshot))
        : lost.read(source.io(), list, () -> ManifestReads.of(source, snapshot));
  }

  private Set<String> addManifests(List<ManifestFile> list, Map<String, ManifestFile> known) {
    Set<String> listed = new HashSet<>();
    for (ManifestFile manifest : list) {
      String location = paths.of(manifest.path());
      listed.add(location);
      ManifestFile copy = known.get(location);
      if (copy != null) {
        lengths.put(location, copy.length());
      } else if (manifests.putIfAbsent(location, manifest) == null) {
        lease.charge(BYTES_PER_FILE, source.name());
      }
    }
    return listed;
  }

  /** Whether a new manifest carries files over from one that it replaces. */
  private boolean addFiles() {
    AtomicBoolean carriesOver = new AtomicBoolean();
    ManifestReads.all(
        source,
        manifests(),
        manifest -> lost.read(source.io(), manifest.path(), () -> jobsOf(manifest, carriesOver)),
        files -> files.ifPresent(found -> found.forEach(this::add)));
    return carriesOver.get();
  }

  private List<MirrorJob> jobsOf(ManifestFile manifest, AtomicBoolean carriesOver) {
    List<MirrorJob> files = new ArrayList<>();
    ListedFile.forEachLive(
        source.io(),
        manifest,
        file -> {
          carriesOver.compareAndSet(false, file.isCarriedOver());
          files.add(file.job());
        });
    return files;
  }

  private void add(MirrorJob job) {
    if (jobs.putIfAbsent(paths.of(job.location()), job) == null) {
      lease.charge(BYTES_PER_FILE, source.name());
    }
  }

  private void dropFilesOf(List<ManifestFile> replaced) {
    if (target == null) {
      return;
    }
    FileIO store = target.io();
    ManifestReads.until(
        jobs::isEmpty,
        target,
        replaced,
        manifest -> {
          Map<String, Long> files = new HashMap<>();
          ListedFile.forEachLive(
              store, manifest, file -> files.put(file.location(), file.length()));
          return files;
        },
        files ->
            files.forEach(
                (location, length) -> {
                  MirrorJob job = jobs.remove(location);
                  if (job != null && job.length() != length) {
                    lengths.put(location, length);
                  }
                }));
  }
}
