package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.schema.Layout;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlanner;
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
import org.jspecify.annotations.Nullable;

/** The one commit that may destroy data: what it would discard, and the way back. */
final class Resync {
  static final Duration TAG_AGE = Duration.ofDays(7);

  /** The last submission that has had its resync. A restarted job must not do it again. */
  private static final String DONE_FOR = "icewake.resynced-by";

  private static final int COMMITS_LISTED = 20;

  private Resync() {}

  static boolean isDue(@Nullable UUID submission, Optional<Table> target) {
    return submission != null
        && target
            .filter(table -> submission.toString().equals(table.properties().get(DONE_FOR)))
            .isEmpty();
  }

  /** Stages the record of the submission, and a tag on the head that is about to be replaced. */
  static void stage(StagedOperations target, UUID submission) {
    Layout.setProperties(target, Map.of(DONE_FOR, submission.toString()));
    Snapshot head = target.current().currentSnapshot();
    if (head != null) {
      // Iceberg counts a tag's age from its snapshot's time.
      long age =
          Math.max(0, System.currentTimeMillis() - head.timestampMillis()) + TAG_AGE.toMillis();
      SnapshotRef tag = SnapshotRef.tagBuilder(head.snapshotId()).maxRefAgeMs(age).build();
      target.change(builder -> builder.setRef(tag(head), tag));
    }
  }

  /** What the user should know first, a sentence for each line. */
  static List<String> warnings(Survey survey) {
    Table target = survey.target();
    Snapshot head = target == null ? null : target.currentSnapshot();
    if (!survey.resync() || target == null || head == null) {
      return List.of();
    }
    List<Snapshot> foreign =
        survey
            .position()
            .map(position -> position.foreignChanges(target))
            .orElseGet(
                () ->
                    StreamSupport.stream(
                        SnapshotUtil.currentAncestors(target).spliterator(), false))
            .toList();
    List<String> lines = new ArrayList<>();
    foreign.stream()
        .limit(COMMITS_LISTED)
        .forEach(snapshot -> lines.add(describe(target, snapshot)));
    if (foreign.size() > COMMITS_LISTED) {
      lines.add(
          "--resync discards %d earlier commits too.".formatted(foreign.size() - COMMITS_LISTED));
    }
    survey
        .position()
        .flatMap(
            position -> survey.definition().optionDifferingFrom(position.marker().definition()))
        .ifPresent(
            old ->
                lines.add(
                    "--resync discards what the replica holds only because it was made with "
                        + old
                        + "."));
    if (survey.definition().mode() == Mode.FILES) {
      target.schema().idToName().values().stream()
          .filter(name -> survey.schema().findField(name) == null)
          .sorted()
          .forEach(
              name ->
                  lines.add(
                      "--resync drops column %s, which the source lacks. Going back does not restore it: read it from the tag."
                          .formatted(name)));
    }
    lines.add(
        "--resync replaces the rows of %s. The tag %s keeps them for %d days: to go back, make its snapshot the current one."
            .formatted(target.name(), tag(head), TAG_AGE.toDays()));
    return lines;
  }

  private static String describe(Table target, Snapshot snapshot) {
    Snapshot parent = snapshot.parentId() == null ? null : target.snapshot(snapshot.parentId());
    FileChanges changes = new WindowPlanner().files(target, new Window(parent, snapshot));
    return "--resync discards snapshot %d (%s at %s), which is not from the source: rows added %d, rows removed %d, deletes added %d."
        .formatted(
            snapshot.snapshotId(),
            snapshot.operation(),
            Instant.ofEpochMilli(snapshot.timestampMillis()).truncatedTo(ChronoUnit.SECONDS),
            FileChanges.records(changes.addedData()),
            FileChanges.records(changes.removedData()),
            FileChanges.records(changes.addedDeletes()));
  }

  private static String tag(Snapshot head) {
    return "icewake-before-resync-" + head.snapshotId();
  }
}
