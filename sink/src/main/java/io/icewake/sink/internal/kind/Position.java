package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.commit.Holding;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlanner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * The newest marker in a target's current ancestry.
 *
 * @param carrier the target's snapshot that holds it. It identifies the position: the source's ids
 *     come round again after a rollback.
 * @param since the snapshots that others have committed on top of it
 */
public record Position(Marker marker, Snapshot carrier, List<Snapshot> since) {
  /** Stands for the uuid of a v1 table that has none. */
  private static final String NO_UUID = "none";

  public static Optional<Position> find(Table target) {
    List<Snapshot> since = new ArrayList<>();
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(target)) {
      Optional<Marker> marker = Marker.of(snapshot.summary());
      if (marker.isPresent()) {
        return Optional.of(new Position(marker.get(), snapshot, since));
      }
      since.add(snapshot);
    }
    return Optional.empty();
  }

  /** The mode of a replica, also of one that has no snapshot yet. Nothing for any other table. */
  public static Optional<Mode> modeOf(Table target) {
    Optional<Mode> named = Mode.named(target.properties().get(Marker.MODE));
    // The markers in a mirror's summaries are those of a source that is a replica itself.
    return named
        .filter(Mode.MIRROR::equals)
        .or(() -> find(target).map(found -> found.marker.definition().mode()))
        .or(() -> named);
  }

  /** The uuid of the table that a replica follows. */
  public static Optional<String> followedBy(Table target) {
    Optional<String> named = RoleProperties.sourceUuid(target);
    return Mode.MIRROR.toString().equals(target.properties().get(Marker.MODE))
        ? named
        : find(target).map(found -> found.marker.sourceUuid()).or(() -> named);
  }

  public static Refusal notAReplica(Table target) {
    return new Refusal(
        "%s is not a replica, or has lost its marker. Check the order of the tables, or run replicate first",
        target.name());
  }

  /**
   * The position on a target that must be a replica of the source; none before its first commit.
   */
  public static Optional<Position> require(Table source, Table target) {
    Optional<Position> position = find(target);
    if (position.isEmpty() && (!target.properties().containsKey(Marker.MODE) || hasData(target))) {
      throw notAReplica(target);
    }
    checkSource(source, target);
    return position;
  }

  public static void checkSource(Table source, Table target) {
    String replicated = followedBy(target).orElse(null);
    if (replicated != null && !replicated.equals(NO_UUID) && !replicated.equals(uuid(source))) {
      throw new Refusal(
          "%s is a replica of another table (uuid %s) than %s (uuid %s). If the source was dropped and created again, the replica may be all that is left of the old table. Keep it: choose another target, or rename it in its catalog and give the new one its own %s",
          target.name(), replicated, source.name(), uuid(source), ReplicaOptions.TARGET_LOCATION);
    }
  }

  public static String uuid(Table table) {
    return Objects.requireNonNullElse(TableHandle.metadata(table).uuid(), NO_UUID);
  }

  Holding holding() {
    String fingerprint = marker.fingerprint();
    return new Holding(
        marker.snapshotId(),
        fingerprint == null
            ? null
            : Instant.ofEpochMilli(Long.parseLong(StringUtils.substringBefore(fingerprint, "/"))),
        Instant.ofEpochMilli(carrier.timestampMillis()));
  }

  static boolean hasData(Table target) {
    Snapshot head = target.currentSnapshot();
    return !new WindowPlanner().files(target, new Window(null, head)).addedData().isEmpty();
  }

  /**
   * Whether a writer that counts its snapshots has rolled back to before the marker's. That
   * snapshot is then gone, and its id is another's or soon will be.
   */
  boolean isAbandonedBy(Table source) {
    Long id = marker.snapshotId();
    if (id == null) {
      return false;
    }
    Snapshot named = source.snapshot(id);
    if (named == null) {
      Snapshot head = source.currentSnapshot();
      return head != null
          && Snapshots.isCounted(id)
          && Snapshots.isCounted(head.snapshotId())
          && head.snapshotId() < id;
    }
    // An older marker cannot mean a snapshot that was made after it.
    return marker.fingerprint() == null
        ? Snapshots.isCounted(id) && named.timestampMillis() > carrier.timestampMillis()
        : !marker.fingerprint().equals(Snapshots.fingerprint(named));
  }

  /** The commits of somebody else's that this replica cannot go on from, the newest first. */
  Stream<Snapshot> foreignChanges(Table target, MarkedKind kind) {
    WindowPlanner planner = new WindowPlanner();

    return since.stream()
        .filter(
            snapshot -> {
              Snapshot parent = target.snapshot(snapshot.parentId());
              return !kind.tolerates(target, parent, snapshot)
                  && !planner.files(target, new Window(parent, snapshot)).isEmpty();
            });
  }

  Optional<Snapshot> foreignChange(Table target, MarkedKind kind) {
    return foreignChanges(target, kind).findFirst();
  }
}
