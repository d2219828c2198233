package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;

import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlanner;
import io.icewake.source.internal.table.CatalogService;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/** The one commit that may destroy data: what it would discard, and the way back. */
public final class Resync {
  static final Duration TAG_AGE = Duration.ofDays(7);

  /** The last submission that has had its resync. A restarted job must not do it again. */
  public static final String DONE_FOR = "icewake.resynced-by";

  private static final int COMMITS_LISTED = 20;

  private Resync() {}

  public static boolean isDue(Options options, Optional<Table> target) {
    return options.isOn(RESYNC)
        && target
            .filter(
                table -> options.submission().toString().equals(table.properties().get(DONE_FOR)))
            .isEmpty();
  }

  /** Stages the record of the submission, and a tag on the head that is about to be replaced. */
  static void stage(Table now, StagedOperations target, UUID submission) {
    Layout.setProperties(target, Map.of(DONE_FOR, submission.toString()));
    Snapshot head = target.current().currentSnapshot();
    if (head != null && !CatalogService.isInNessie(now)) {
      // Iceberg counts a tag's age from its snapshot's time.
      long age =
          Math.max(0, System.currentTimeMillis() - head.timestampMillis()) + TAG_AGE.toMillis();
      SnapshotRef tag = SnapshotRef.tagBuilder(head.snapshotId()).maxRefAgeMs(age).build();
      target.change(builder -> builder.setRef(tag(head), tag));
    }
  }

  /** What the user should know first, a sentence for each line. */
  static List<Phrase> warnings(MarkedPair pair) {
    Table target = pair.target();
    Snapshot head = target == null ? null : target.currentSnapshot();
    if (!pair.resyncs() || target == null || head == null) {
      return List.of();
    }
    List<Snapshot> foreign =
        pair.position()
            .map(position -> position.foreignChanges(target, pair.kind()))
            .orElseGet(
                () ->
                    StreamSupport.stream(
                        SnapshotUtil.currentAncestors(target).spliterator(), false))
            .toList();
    List<Phrase> lines = new ArrayList<>();
    foreign.stream()
        .limit(COMMITS_LISTED)
        .forEach(snapshot -> lines.add(describe(target, snapshot)));
    if (foreign.size() > COMMITS_LISTED) {
      lines.add(
          Phrase.of(
              "%s discards %d earlier commits too.", RESYNC, foreign.size() - COMMITS_LISTED));
    }
    pair.position()
        .filter(position -> !pair.definition().reshapes())
        .flatMap(position -> pair.definition().optionDifferingFrom(position.marker().definition()))
        .ifPresent(
            old ->
                lines.add(
                    Phrase.of(
                        "%s discards what the replica holds only because it was made with %s.",
                        RESYNC, old)));
    lines.addAll(pair.kind().resyncLosses(pair, target));
    lines.addAll(wayBack(target, head));
    return lines;
  }

  private static List<Phrase> wayBack(Table target, Snapshot head) {
    if (CatalogService.isInNessie(target)) {
      return List.of(
          Phrase.of(
              "%s replaces the rows of %s. To go back, return to Nessie's commit %s.",
              RESYNC, target.name(), target.properties().get("nessie.commit.id")));
    }
    List<Phrase> lines = new ArrayList<>();
    lines.add(
        Phrase.of(
            "%s replaces the rows of %s. The tag %s keeps them for %d days: to go back, make its snapshot the current one.",
            RESYNC, target.name(), tag(head), TAG_AGE.toDays()));
    if (CatalogService.isInS3Tables(target.location())) {
      lines.add(
          Phrase.of(
              "S3 Tables expires no snapshot of %s while it has a tag. Drop %s when you no longer need it.",
              target.name(), tag(head)));
    }
    return lines;
  }

  private static Phrase describe(Table target, Snapshot snapshot) {
    Snapshot parent = snapshot.parentId() == null ? null : target.snapshot(snapshot.parentId());
    FileChanges changes = new WindowPlanner().files(target, new Window(parent, snapshot));
    return Phrase.of(
        "%s discards snapshot %d (%s at %s), which is not from the source: rows added %d, rows removed %d, deletes added %d.",
        RESYNC,
        snapshot.snapshotId(),
        snapshot.operation(),
        Instant.ofEpochMilli(snapshot.timestampMillis()).truncatedTo(ChronoUnit.SECONDS),
        FileChanges.records(changes.addedData()),
        FileChanges.records(changes.removedData()),
        FileChanges.records(changes.addedDeletes()));
  }

  static String tag(Snapshot head) {
    return "icewake-before-resync-" + head.snapshotId();
  }
}
