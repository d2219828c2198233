package io.icewake.sink.random;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.testing.TestTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.util.SnapshotUtil;

/** Does to a replica what its owner might, and knows when that leaves a job no way to go on. */
final class TargetOwner {
  static final String MARKER = "icewake.source.table-uuid";
  static final String POSITION = "icewake.source.snapshot-id";

  private final Random random;
  private final TableAddress address;
  private final Mode mode;
  private final Set<Long> intrusions = new HashSet<>();
  private boolean hasRolledBack;

  TargetOwner(Random random, TableAddress address, Mode mode) {
    this.random = random;
    this.address = address;
    this.mode = mode;
  }

  /** Does one thing, and says what. */
  String act() {
    List<Snapshot> ancestors = ancestors();
    if (ancestors.isEmpty()) {
      return "nothing";
    }
    TestTable target = TestTable.of(address.load());
    int draw = random.nextInt(10);
    if (draw < 3 && !target.dataFiles().isEmpty()) {
      long compaction = target.compact().snapshotId();
      if (mode == Mode.FILES) {
        intrusions.add(compaction);
      }
      return "compacts";
    } else if (draw == 3 && !target.rows().isEmpty()) {
      intrusions.add(
          target.delta().positionDelete(target.liveRows().subList(0, 1)).commit().snapshotId());
      return "deletes a row";
    } else if (draw == 4) {
      target.rewriteManifests();
      return "rewrites manifests";
    } else if (draw < 8 && ancestors.size() > 1) {
      Snapshot earlier = ancestors.get(1 + random.nextInt(ancestors.size() - 1));
      target.rollbackTo(earlier);
      hasRolledBack = true;
      return "rolls back to " + earlier.snapshotId() + ", at " + earlier.summary().get(POSITION);
    }
    target.expireAllButHead();
    return "expires";
  }

  boolean hasRolledBack() {
    return hasRolledBack;
  }

  /** The source snapshot in the latest marker. */
  Optional<Long> position() {
    return ancestors().stream()
        .filter(TargetOwner::isMarked)
        .findFirst()
        .map(snapshot -> snapshot.summary().get(POSITION))
        .filter(id -> id.matches("-?\\d+"))
        .map(Long::valueOf);
  }

  /** Whether the owner has changed the data since the latest marker, or expired every marker. */
  boolean hasSpoiledIt() {
    List<Snapshot> ancestors = ancestors();
    List<Snapshot> foreign = ancestors.stream().takeWhile(snapshot -> !isMarked(snapshot)).toList();
    return (!foreign.isEmpty() && foreign.size() == ancestors.size())
        || foreign.stream().anyMatch(snapshot -> intrusions.contains(snapshot.snapshotId()));
  }

  static boolean isMarked(Snapshot snapshot) {
    return snapshot.summary().containsKey(MARKER);
  }

  private List<Snapshot> ancestors() {
    List<Snapshot> ancestors = new ArrayList<>();
    try {
      SnapshotUtil.currentAncestors(address.load()).forEach(ancestors::add);
    } catch (NoSuchTableException notYetCreated) {
      return List.of();
    }
    return ancestors;
  }
}
