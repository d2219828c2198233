package io.icewake.source.internal.changelog.planner;

import static io.icewake.source.internal.changelog.spec.ChangelogOptions.BRANCH;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.MAX_PLANNING_SNAPSHOT_COUNT;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.NET_CHANGES;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.SKIP_COMPACTIONS;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.SPLIT_SIZE;

import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.NoRoom;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.changelog.spec.ChangelogOptions;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.spec.Range;
import io.icewake.source.internal.changelog.spec.RowShape;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.KeyScope;
import io.icewake.source.internal.plan.PassThrough;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowChooser;
import io.icewake.source.internal.plan.WindowPlanner;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Plans one window after another, and moves the pin. It blocks, and is for one thread. */
public final class ChangelogPlanner implements AutoCloseable {
  private final ChangelogSpec spec;
  private final Shapes shapes;
  private final WatchedTable table;
  private final WindowPlanner planner = new WindowPlanner();
  private final WindowChooser chooser;

  private Origin reached;
  private @Nullable Reading reading;

  public ChangelogPlanner(ChangelogSpec spec, Shapes shapes, Origin origin) {
    this.spec = spec;
    this.shapes = shapes;
    this.table = new WatchedTable(spec);
    this.reached = origin;
    int commits =
        spec.option(NET_CHANGES)
            ? spec.options().get(MAX_PLANNING_SNAPSHOT_COUNT, Integer.MAX_VALUE)
            : 1;
    chooser =
        new WindowChooser(planner, commits, spec.option(SKIP_COMPACTIONS))
            .keepingCompactionsApart();
  }

  /**
   * The next window, or none if the table has no more for now.
   *
   * @throws NoRoom if the lease cannot grow. The next call then plans the same window
   */
  Optional<PlannedWindow> next(Homes homes, Lease lease) {
    try {
      return table
          .last()
          .flatMap(last -> planNext(last, homes, lease))
          .or(() -> planNext(refresh(), homes, lease));
    } catch (RuntimeException e) {
      table.forget();
      throw e;
    }
  }

  /** What has expired cannot be tagged. The tags then stay until a later checkpoint. */
  void pin(@Nullable Long held, @Nullable Long open) {
    ChangelogOptions.pin(spec.options()).orElseThrow().hold(refresh(), held, open);
  }

  @Override
  public void close() throws IOException {
    table.close();
  }

  private Table refresh() {
    Table current = table.refresh();
    shapes.check(current);
    return current;
  }

  private Optional<PlannedWindow> planNext(Table current, Homes homes, Lease lease) {
    checkPosition(current);
    return firstWindow(current)
        .or(() -> nextWindow(current))
        .map(window -> plan(current, window, homes, lease));
  }

  private Optional<Window> firstWindow(Table current) {
    Origin.Goal first = reached.first();
    if (first == null) {
      return Optional.empty();
    }
    Snapshot goal = first.snapshotId() == null ? null : current.snapshot(first.snapshotId());
    if (goal != null) {
      checkIsTheSame(goal, first.fingerprint());
    }
    return goal == null && first.snapshotId() != null
        ? Optional.empty()
        : chooser.next(current, reached.position(), goal);
  }

  private Optional<Window> nextWindow(Table current) {
    Range range = spec.range();
    Long position = reached.position();
    if (range.bounded() && Objects.equals(position, range.end())) {
      return Optional.empty();
    }
    checkEndIsAhead(current, range.end());
    Snapshot head = head(current);
    if (head == null || spec.option(NET_CHANGES)) {
      return chooser.next(current, position, head);
    }
    Optional<Window> next =
        chooser.next(
            current,
            position,
            position == null ? SnapshotUtil.oldestAncestorOf(current, head.snapshotId()) : head);
    next.map(Window::to).ifPresent(end -> table.approach(end, head));
    return next;
  }

  private void checkPosition(Table current) {
    Long position = reached.position();
    Snapshot found = position == null ? null : current.snapshot(position);
    if (found != null) {
      checkIsTheSame(found, reached.fingerprint());
      reached = new Origin(position, Snapshots.fingerprint(found), reached.first(), reached.era());
    }
  }

  /** The rows of the snapshot that had the id before are gone, so none can be retracted. */
  private void checkIsTheSame(Snapshot found, @Nullable String fingerprint) {
    if (fingerprint != null && !fingerprint.equals(Snapshots.fingerprint(found))) {
      throw new Refusal(
          "Cannot go on from snapshot %d of %s: the table was rolled back, and has given that id to another snapshot. Start again with the table's rows",
          found.snapshotId(), spec.tableName());
    }
  }

  /** Only restored state can be past an end that the user named. */
  private void checkEndIsAhead(Table current, @Nullable Long end) {
    Long position = reached.position();
    if (Range.namesAnEnd(spec.options())
        && end != null
        && position != null
        && current.snapshot(position) != null
        && SnapshotUtil.isAncestorOf(current, position, end)) {
      throw new Refusal(
          "Cannot end at snapshot %d of %s: the stored position is past it, at %d. Give a later end",
          end, spec.tableName(), position);
    }
  }

  private @Nullable Snapshot head(Table current) {
    if (!spec.range().bounded()) {
      return Range.head(current, spec.option(BRANCH));
    }
    Long id = spec.range().end();
    if (id != null && current.snapshot(id) == null) {
      throw new Refusal(
          "Cannot end at snapshot %d of %s: it has expired. Give another end",
          id, spec.tableName());
    }
    return id == null ? null : current.snapshot(id);
  }

  private PlannedWindow plan(Table current, Window window, Homes homes, Lease lease) {
    long splitBytes =
        spec.options()
            .get(
                SPLIT_SIZE,
                PropertyUtil.propertyAsLong(
                    current.properties(),
                    TableProperties.SPLIT_SIZE,
                    TableProperties.SPLIT_SIZE_DEFAULT));
    Snapshot end = window.to();
    boolean isHead =
        Objects.equals(Range.id(end), Range.id(Snapshots.head(current, spec.option(BRANCH))));
    Era era = reached.era().next(current, end, isHead);
    reading = Reading.of(current, era.schema(), () -> shape(era, current), reading);
    PlannedWindow planned =
        PlannedWindow.of(
            window,
            planner.plan(current, window, options(reading.shape()), lease),
            era,
            reading,
            splitBytes,
            homes);
    reached = planned.end();
    return planned;
  }

  private RowShape shape(Era era, Table current) {
    try {
      return shapes.in(era.schema(), reached.era().schema(), current);
    } catch (Refusal cause) {
      throw new Refusal(
          "%s. Start a new feed, with options that fit and no state: from the table's rows%s",
          cause.getMessage(),
          reached.position() == null
              ? ""
              : ", or with --from-snapshot "
                  + reached.position()
                  + " if yours can take the change");
    }
  }

  private PlanOptions options(RowShape shape) {
    return spec.upsert()
        ? PlanOptions.keyed(
            shape.tableSchema(), shape.filter(), new KeyScope(Set.copyOf(shape.keyIds()), Map.of()))
        : new PlanOptions(shape.tableSchema(), shape.filter(), PassThrough.none());
  }
}
