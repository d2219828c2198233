package io.icewake.sink.internal.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.sink.internal.commit.Histories;
import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.kind.Leftovers;
import io.icewake.sink.internal.kind.WorkFolder;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.file.CheckedFileIO;
import io.icewake.source.internal.plan.Snapshots;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Deletes the files that only removed snapshots reach. The commit that removes them points to a
 * note that lists them, and the note goes last, so a later run finishes what a kill cut short.
 */
final class FreedFiles {
  /** The property that holds the note's location. */
  private static final String NOTE = MirrorMarker.PREFIX + "freed";

  private static final int VERSION = 1;

  /** A sweep may read every manifest, so it gets at most a tenth of the time. */
  private static final int REST_FACTOR = 9;

  private static final Pattern BEFORE_PATH = Pattern.compile("^[\\w+.-]+:(//[^/]*)?");

  private String swept = "";
  private long restUntilNanos = System.nanoTime();

  /** Writes a note if the commit removes anything, and points the properties to it. */
  static void note(
      Table target,
      List<Snapshot> removed,
      Set<String> statistics,
      Map<String, String> properties) {
    if (removed.isEmpty() && statistics.isEmpty()) {
      return;
    }
    String earlier = target.properties().get(NOTE);
    Optional<ObjectNode> unswept = read(target, earlier);
    ObjectNode note =
        unswept.orElseGet(() -> JsonNodeFactory.instance.objectNode().put("version", VERSION));
    unswept.ifPresent(merged -> merged.withArray("files").add(earlier));
    removed.forEach(
        snapshot -> note.withArray("snapshots").add(MetadataJson.of(snapshot, target.io())));
    statistics.forEach(note.withArray("files")::add);
    String location = WorkFolder.of(target).note("freed-" + UUID.randomUUID() + ".json");
    try (OutputStream out = target.io().newOutputFile(location).create()) {
      out.write(note.toString().getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + location, e);
    }
    properties.put(NOTE, location);
  }

  /** Never fails: the note stays for the next time. */
  void sweepIfDue(Table mirror) {
    String note = mirror.properties().getOrDefault(NOTE, "");
    long start = System.nanoTime();
    if (note.equals(swept) || start - restUntilNanos < 0) {
      return;
    }
    try {
      sweep(mirror);
      swept = note;
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(FreedFiles.class)
          .warn("Cannot delete the expired files of {}", mirror.name(), e);
    }
    restUntilNanos = System.nanoTime() + REST_FACTOR * (System.nanoTime() - start);
  }

  static void sweep(Table mirror) {
    // Midway through a replay, the snapshots that are still to come may need the files.
    MirrorMarker marker =
        MirrorMarker.of(mirror).filter(found -> !found.sourceDigest().isEmpty()).orElse(null);
    String location = mirror.properties().get(NOTE);
    if (marker == null || location == null || Promotion.of(mirror.properties()).isPresent()) {
      return;
    }
    Optional<ObjectNode> note = read(mirror, location);
    if (note.isPresent()) {
      if (Leftovers.collectsGarbage(mirror)) {
        for (Collection<String> files : unreachable(mirror, note.get())) {
          ManifestReads.fanout(mirror)
              .each(
                  files.stream().filter(OwnFolders.of(mirror, marker.paths())::hold).toList(),
                  mirror.io()::deleteFile);
        }
      }
      mirror.io().deleteFile(location);
    }
  }

  /** In the order of deletion: no file goes before those that it names. */
  private static List<Collection<String>> unreachable(Table mirror, ObjectNode note) {
    List<Snapshot> kept = TableHandle.metadata(mirror).snapshots();
    List<Snapshot> removed = new ArrayList<>();
    note.withArray("snapshots")
        .forEach(json -> removed.add(SnapshotParser.fromJson(json.toString())));

    Map<String, String> lists = new HashMap<>();
    note.withArray("files").forEach(file -> add(lists, file.asText()));
    removed.stream()
        .map(Snapshot::manifestListLocation)
        .filter(Objects::nonNull)
        .forEach(list -> add(lists, list));
    Stream.concat(
            kept.stream().map(Snapshot::manifestListLocation).filter(Objects::nonNull),
            Histories.statisticsFiles(TableHandle.metadata(mirror)).keySet().stream())
        .forEach(file -> lists.remove(identity(file)));

    Map<String, ManifestFile> manifests = new HashMap<>();
    ManifestReads.all(
        mirror,
        removed,
        snapshot ->
            unlessGone(
                () -> Snapshots.forgetful(snapshot).allManifests(CheckedFileIO.of(mirror.io()))),
        list -> list.forEach(manifest -> manifests.put(identity(manifest.path()), manifest)));
    Map<String, ManifestFile> keptManifests = new LinkedHashMap<>();
    ManifestReads.until(
        manifests::isEmpty,
        mirror,
        kept,
        snapshot -> ManifestReads.of(mirror, snapshot),
        list ->
            list.forEach(
                manifest -> {
                  manifests.remove(identity(manifest.path()));
                  keptManifests.putIfAbsent(manifest.path(), manifest);
                }));

    Map<String, String> files = new HashMap<>();
    ManifestReads.all(
        mirror,
        List.copyOf(manifests.values()),
        manifest -> unlessGone(() -> liveFiles(mirror, manifest)),
        live -> live.forEach(file -> add(files, file)));
    ManifestReads.until(
        files::isEmpty,
        mirror,
        List.copyOf(keptManifests.values()),
        manifest -> liveFiles(mirror, manifest),
        live -> live.forEach(file -> files.remove(identity(file))));
    return List.of(
        files.values(),
        manifests.values().stream().map(ManifestFile::path).toList(),
        lists.values());
  }

  private static List<String> liveFiles(Table mirror, ManifestFile manifest) {
    List<String> files = new ArrayList<>();
    ListedFile.forEachLive(mirror.io(), manifest, file -> files.add(file.location()));
    return files;
  }

  private static void add(Map<String, String> files, String location) {
    files.put(identity(location), location);
  }

  /** An old primary may name one file in two spellings. */
  private static String identity(String location) {
    return BEFORE_PATH.matcher(location).replaceFirst("").replaceAll("//+", "/");
  }

  /** An earlier sweep has got this far. */
  private static <T> List<T> unlessGone(Supplier<List<T>> read) {
    try {
      return read.get();
    } catch (RuntimeException e) {
      if (ExceptionUtils.indexOfType(e, NotFoundException.class) < 0) {
        throw e;
      }
      return List.of();
    }
  }

  private static Optional<ObjectNode> read(Table mirror, @Nullable String location) {
    if (location == null) {
      return Optional.empty();
    }
    try (InputStream in = mirror.io().newInputFile(location).newStream()) {
      return Optional.of(MetadataJson.parse(in.readAllBytes()))
          .filter(note -> note.path("version").asInt() == VERSION);
    } catch (NotFoundException swept) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + location, e);
    }
  }
}
