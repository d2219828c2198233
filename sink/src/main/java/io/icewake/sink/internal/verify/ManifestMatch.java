package io.icewake.sink.internal.verify;

import static java.util.Objects.requireNonNull;

import io.icewake.source.internal.file.ManifestEntries;
import io.icewake.source.internal.file.ManifestLists;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.store.Fanout;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** Compares a snapshot's manifests in a source and its mirror, in all but paths and lengths. */
final class ManifestMatch {
  private final Table source;
  private final Table mirror;
  private final Map<List<String>, Boolean> compared = new ConcurrentHashMap<>();

  ManifestMatch(Table source, Table mirror) {
    this.source = source;
    this.mirror = mirror;
  }

  boolean areAlike(Snapshot theirs, Snapshot ours) {
    List<ManifestFile> originals = ManifestLists.read(source, Snapshots.forgetful(theirs));
    List<ManifestFile> copies = ManifestLists.read(mirror, Snapshots.forgetful(ours));
    return originals.size() == copies.size()
        && !Fanout.on(source.io(), source.location())
            .atMost(Runtime.getRuntime().availableProcessors() * 4L)
            .map(
                IntStream.range(0, copies.size()).boxed().toList(),
                i -> areAlike(originals.get(i), copies.get(i)))
            .contains(false);
  }

  private boolean areAlike(ManifestFile original, ManifestFile copy) {
    if (!facts(original).equals(facts(copy))) {
      return false;
    }
    List<String> pair = List.of(original.path(), copy.path());
    if (!compared.containsKey(pair)) {
      compared.put(pair, entries(source, original).equals(entries(mirror, copy)));
    }
    return requireNonNull(compared.get(pair));
  }

  private static List<?> facts(ManifestFile manifest) {
    return Arrays.asList(
        manifest.content(),
        manifest.partitionSpecId(),
        manifest.sequenceNumber(),
        manifest.firstRowId());
  }

  private static List<List<?>> entries(Table table, ManifestFile manifest) {
    return manifest.content() == ManifestContent.DATA
        ? ManifestEntries.data(table, manifest, false, ManifestMatch::facts)
        : ManifestEntries.deletes(table, manifest, ManifestMatch::facts);
  }

  private static List<List<?>> facts(Stream<? extends ContentFile<?>> files) {
    return files
        .<List<?>>map(
            file ->
                Arrays.asList(
                    file.content(),
                    file.format(),
                    file.recordCount(),
                    file.dataSequenceNumber(),
                    file.fileSequenceNumber(),
                    file.firstRowId(),
                    file.equalityFieldIds()))
        .toList();
  }
}
