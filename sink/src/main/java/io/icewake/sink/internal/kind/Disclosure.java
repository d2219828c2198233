package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icewake.sink.internal.shape.Pick;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.table.CatalogService;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;

/** Warns where the readers of a replica could see more than its options suggest. */
final class Disclosure {
  private static final int SNAPSHOTS_LISTED = 20;

  private Disclosure() {}

  /** Whether a resync replaces files that may hold what the options now leave out. */
  static boolean narrows(MarkedPair pair) {
    Table target = pair.target();
    return pair.resyncs()
        && target != null
        && target.currentSnapshot() != null
        && pair.position()
            .map(position -> pair.definition().mayBeNarrowerThan(position.marker().definition()))
            .orElse(!pair.definition().narrowingOptions().isEmpty());
  }

  /** For a load, a sentence for each line. */
  static List<Phrase> warnings(MarkedPair pair) {
    Definition definition = pair.definition();
    Set<Integer> clear = definition.selection().clearIds(pair.schema());
    List<Phrase> lines = new ArrayList<>();
    StoredFilter filter = definition.filter();
    if (definition.reshapes() && filter != null && filter.namesWhatItLeavesOut()) {
      lines.add(
          Phrase.of(
              "The replica's snapshots record %s, so its readers can see the values that it excludes by name. If those are secret, filter by what is to be kept.",
              WHERE));
    }
    names(
            pair,
            definition.selection().picks().stream()
                .filter(Pick::isHashed)
                .map(Pick::sourceId)
                .filter(clear::contains))
        .ifPresent(
            names ->
                lines.add(
                    Phrase.of(
                        "%s also takes %s unmasked. To hide that, do not list it, or write * EXCEPT (%s).",
                        COLUMNS, names, names)));
    pair.position()
        .filter(position -> pair.resyncs())
        .map(position -> position.marker().definition())
        .map(made -> made.selection().clearIds(pair.schema()))
        .flatMap(before -> names(pair, clear.stream().filter(id -> !before.contains(id))))
        .ifPresent(
            names ->
                lines.add(
                    Phrase.of(
                        "%s makes readable what was left out or masked: %s.", RESYNC, names)));
    if (narrows(pair)) {
      lines.addAll(widerData(requireNonNull(pair.target())));
    }
    return lines;
  }

  private static Optional<String> names(MarkedPair pair, Stream<Integer> ids) {
    return ids.distinct()
        .sorted()
        .map(pair.schema()::findColumnName)
        .reduce((one, next) -> one + ", " + next);
  }

  private static List<Phrase> widerData(Table target) {
    List<Long> ids = new ArrayList<>();
    target.snapshots().forEach(snapshot -> ids.add(0, snapshot.snapshotId()));
    Phrase holders =
        Phrase.of(
            "What the new options leave out or mask stays readable in every older snapshot of %s: %s%s.",
            target.name(),
            ids.stream().limit(SNAPSHOTS_LISTED).map(String::valueOf).collect(joining(", ")),
            ids.size() > SNAPSHOTS_LISTED
                ? " and " + (ids.size() - SNAPSHOTS_LISTED) + " more"
                : "");
    if (CatalogService.isInNessie(target)) {
      return List.of(
          holders,
          Phrase.of(
              "To remove it, run Nessie's garbage collection with a cut-off after the resync."));
    }
    Map<String, String> refs = new TreeMap<>(Map.of(Resync.tag(target.currentSnapshot()), "TAG"));
    target.refs().forEach((name, ref) -> refs.put(name, ref.isTag() ? "TAG" : "BRANCH"));
    refs.remove(SnapshotRef.MAIN_BRANCH);
    return List.of(
        holders,
        Phrase.of(
            "To remove it after the resync, drop every tag and other branch, and expire all snapshots but the newest. In Spark, with the table's name for T: %sCALL system.expire_snapshots(table => 'T', older_than => now(), retain_last => 1)",
            refs.entrySet().stream()
                .map(
                    ref ->
                        "ALTER TABLE T DROP %s `%s`; "
                            .formatted(ref.getValue(), ref.getKey().replace("`", "``")))
                .collect(joining())));
  }
}
