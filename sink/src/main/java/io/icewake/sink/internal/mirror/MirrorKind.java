package io.icewake.sink.internal.mirror;

import static io.icewake.sink.internal.options.ReplicaOptions.BRANCH;
import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_COMMITS;
import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_INTERVAL;
import static io.icewake.sink.internal.options.ReplicaOptions.EXPIRE_SNAPSHOTS;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static io.icewake.sink.internal.options.ReplicaOptions.KEEP_DIVERGED_AS;
import static io.icewake.sink.internal.options.ReplicaOptions.ON_SCHEMA_CHANGE;
import static io.icewake.sink.internal.options.ReplicaOptions.READ_COMPACTIONS;
import static io.icewake.sink.internal.options.ReplicaOptions.RETAIN;
import static io.icewake.sink.internal.options.ReplicaOptions.TO_SNAPSHOT;
import static java.util.Objects.requireNonNullElse;

import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.sink.internal.commit.Histories;
import io.icewake.sink.internal.commit.Holding;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.kind.Leftovers;
import io.icewake.sink.internal.kind.PairState;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.kind.Standing;
import io.icewake.sink.internal.kind.TargetKind;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.OnSchemaChange;
import io.icewake.sink.internal.table.CommitStyle;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.FileChanges;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;

/** Keeps the source's own snapshots, refs and row ids, over copies of all their files. */
public final class MirrorKind implements TargetKind {
  /** A mirror commits often, and each version of its metadata lists the whole history. */
  static final Map<String, String> SETTINGS =
      Map.of(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");

  /** Longer than any commit stays in flight. */
  private static final Duration FENCE_AGE = Duration.ofDays(7);

  private final FreedFiles freed = new FreedFiles();

  @Override
  public Mode mode() {
    return Mode.MIRROR;
  }

  @Override
  public List<OptionDef<?>> ownOptions() {
    return List.of(RETAIN, KEEP_DIVERGED_AS);
  }

  @Override
  public boolean compactsItsTarget() {
    return false;
  }

  @Override
  public Standing assess(PairState tables) {
    checkOptions(tables.options());
    return new MirrorPair(tables, freed);
  }

  @Override
  public ReplicaStatus status(Table source, Table target) {
    Position.checkSource(source, target);
    TableMetadata theirs = TableHandle.metadata(source);
    TableMetadata ours = TableHandle.metadata(target);
    Optional<MirrorMarker> marker = MirrorMarker.of(target);
    return MirrorLag.status(
        theirs,
        ours,
        marker,
        marker
            .map(
                found ->
                    Divergence.ofMirror(found, theirs, ours)
                        .or(() -> Divergence.lostBy(theirs, ours))
                        .isPresent())
            .orElse(!ours.snapshots().isEmpty()));
  }

  @Override
  public Holding holding(Table target) {
    return MirrorMarker.of(target)
        .map(
            marker ->
                new Holding(
                    marker.snapshotId(),
                    Optional.ofNullable(marker.snapshotId())
                        .map(target::snapshot)
                        .map(head -> Instant.ofEpochMilli(head.timestampMillis()))
                        .orElse(null),
                    marker.time()))
        .orElse(Holding.NOTHING);
  }

  @Override
  public boolean wasChanged(Table target) {
    TableMetadata now = TableHandle.metadata(target);
    return MirrorMarker.of(target)
        .map(marker -> !marker.own().isStill(now))
        .orElse(!now.snapshots().isEmpty());
  }

  @Override
  public Map<String, String> ownSettings(TableMetadata target) {
    return SETTINGS;
  }

  @Override
  public void commitFenced(TableHandle target, TableMetadata base, Map<String, String> properties) {
    TableOperations operations = TableHandle.operations(target.live());
    if (target.commitStyle() == CommitStyle.SWAP) {
      StagedOperations staged = new StagedOperations(base);
      Layout.replaceProperties(staged, properties);
      operations.commit(base, staged.current());
      return;
    }
    Map<String, SnapshotRef> refs = new HashMap<>(base.refs());
    // A tag needs a snapshot.
    Optional<Snapshot> empty =
        base.snapshots().isEmpty()
            ? Optional.of(
                AtomicCommit.stage(
                        operations,
                        base,
                        new AtomicCommit.Content(FileChanges.NONE, false, null, 0, Map.of()))
                    .currentSnapshot())
            : Optional.empty();
    Snapshot tagged =
        empty.orElseGet(() -> requireNonNullElse(base.currentSnapshot(), base.snapshots().get(0)));
    // Iceberg counts a tag's age from its snapshot's time.
    long age =
        Math.max(0, System.currentTimeMillis() - tagged.timestampMillis()) + FENCE_AGE.toMillis();
    refs.put(Histories.FENCE, SnapshotRef.tagBuilder(tagged.snapshotId()).maxRefAgeMs(age).build());
    FencedUpdates updates = new FencedUpdates(base, operations.io(), refs.keySet());
    empty.ifPresent(
        snapshot -> {
          updates.add(snapshot);
          refs.put(
              SnapshotRef.MAIN_BRANCH, SnapshotRef.branchBuilder(snapshot.snapshotId()).build());
        });
    operations.commit(base, updates.build(refs, next -> properties));
  }

  @Override
  public long sweep(Table target) {
    FreedFiles.sweep(target);
    return MirrorMarker.of(target)
        .map(
            marker ->
                Leftovers.sweepIfDue(target, marker.time().toEpochMilli(), marker.paths().root()))
        .orElse(0L);
  }

  @Override
  public List<Phrase> caveats(PairState tables) {
    Table target = tables.target();
    return target == null || tables.style() == CommitStyle.SWAP
        ? List.of()
        : List.of(
            Phrase.of(
                "%s is in a REST catalog, which keeps the snapshot log itself. After a first load, time travel by timestamp is approximate around rollbacks and staged commits. Ids, branches and tags are exact.",
                target.name()));
  }

  private static void checkOptions(Options options) {
    for (OptionDef<?> option :
        List.of(
            BRANCH,
            TO_SNAPSHOT,
            FORMAT_VERSION,
            READ_COMPACTIONS,
            COMPACT_COMMITS,
            COMPACT_INTERVAL)) {
      if (options.get(option).filter(value -> !value.equals(false)).isPresent()) {
        throw new Refusal(
            "A mirror cannot honour %s, as it holds all of its source as it is. Leave it out",
            option);
      }
    }
    if (options.has(EXPIRE_SNAPSHOTS)) {
      throw new Refusal(
          "A mirror cannot honour %s, or its negation, as it follows its source's expiry. To keep snapshots longer, give %s",
          EXPIRE_SNAPSHOTS, RETAIN.as("30d"));
    }
    if (options.get(ON_SCHEMA_CHANGE).equals(Optional.of(OnSchemaChange.FAIL))) {
      throw new Refusal(
          "A mirror cannot honour %s, as it has all of its source's schemas. Leave it out",
          ON_SCHEMA_CHANGE.as("fail"));
    }
  }
}
