package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.commit.RowIds;
import io.icewake.sink.internal.files.FilesWindow;
import io.icewake.sink.internal.files.Inventory;
import io.icewake.sink.internal.rows.RowsWindow;
import io.icewake.sink.internal.schema.FieldIds;
import io.icewake.sink.internal.schema.Layout;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.PassThrough;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.PositionExpired;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowChooser;
import io.icewake.source.internal.plan.WindowPlan;
import io.icewake.source.internal.plan.WindowPlanner;
import java.util.Collections;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * The next commit on a replica.
 *
 * @param loads whether it replaces the target's contents instead of applying a difference
 * @param compacts whether it only mirrors compactions, and so changes no row
 */
record Step(Survey survey, Layout layout, Window window, boolean loads, boolean compacts) {
  /** The sequence number of the last commit that replaced the contents of a replica. */
  static final String RELOADED_AT = "icewake.reloaded-at";

  private static final int MAX_COMMITS_PER_WINDOW = 1000;

  /** Nothing if the replica is where it should be, or if there is no snapshot on either side. */
  static Optional<Step> next(
      Survey survey, Layout layout, ReplicaOptions options, WindowPlanner planner) {
    Table target = survey.target();
    Step load = new Step(survey, layout, new Window(null, survey.head()), true, false);
    if (target == null || survey.position().isEmpty()) {
      return survey.head() == null && (target == null || target.currentSnapshot() == null)
          ? Optional.empty()
          : Optional.of(load);
    }
    if (survey.resync() || survey.isAbandoned()) {
      return Optional.of(load);
    }
    Position position = survey.position().get();
    Optional<Window> window = window(survey, target, options, planner);
    TableMetadata base = TableHandle.metadata(target);
    if (layout.needsReload()
        || !survey.definition().holdsSameRowsAs(position.marker().definition())
        // The owner rolled the target back to data from before its present layout.
        || position.carrier().sequenceNumber() < base.propertyAsLong(RELOADED_AT, 0)
        || revivesColumns(survey, base, layout, options)
        || (window.isPresent() && survey.head() == null)) {
      return Optional.of(load);
    }
    // The head must carry the marker, or a compaction and an expiry would erase it.
    if (window.isEmpty()
        && (!position.since().isEmpty()
            || !layout.metadata().changes().isEmpty()
            || RowIds.areTooLow(base, load.leastRowId()))) {
      window = Optional.of(new Window(survey.head(), survey.head()));
    }
    boolean copies = survey.definition().mode() == Mode.FILES;
    return window.map(
        next ->
            new Step(
                survey,
                layout,
                next,
                false,
                copies && planner.isCompaction(survey.source(), next)));
  }

  @Nullable Long toId() {
    return window.to() == null ? null : window.to().snapshotId();
  }

  /**
   * A copy may store row ids of the source, so the ids that the target gives out stay above those.
   */
  long leastRowId() {
    return survey.definition().mode() == Mode.FILES
        ? RowIds.above(TableHandle.metadata(survey.source()))
        : 0;
  }

  boolean reachesHead() {
    return Objects.equals(window.to(), survey.head());
  }

  WindowPlan plan(WindowPlanner planner) {
    return planner.plan(survey.source(), window, planOptions());
  }

  WindowWork work(WindowPlan plan, Inventory inventory, int parallelism) {
    Table target = Objects.requireNonNull(survey.target());
    if (survey.definition().mode() == Mode.FILES) {
      FilesWindow files = new FilesWindow(survey.source(), target, survey.schema(), inventory);
      return loads ? files.load(plan, parallelism) : files.follow(plan, parallelism);
    }
    RowsWindow rows =
        new RowsWindow(
            survey.source(),
            target,
            layout.metadata(),
            planOptions(),
            survey.definition().keyIds());
    return loads ? rows.load(plan, parallelism) : rows.follow(plan, parallelism);
  }

  private PlanOptions planOptions() {
    Definition definition = survey.definition();
    Expression filter = definition.filterOver(survey.schema());
    if (definition.mode() == Mode.ROWS) {
      return PlanOptions.keyed(
          survey.schema(),
          filter,
          RowsWindow.keyScope(survey.target(), layout.metadata(), definition.keyIds()));
    }
    PassThrough passThrough = definition.resolvesDeletes() ? PassThrough.none() : PassThrough.all();
    return new PlanOptions(survey.schema(), filter, passThrough, true, null);
  }

  private static Optional<Window> window(
      Survey survey, Table target, ReplicaOptions options, WindowPlanner planner) {
    boolean skipCompactions = survey.definition().mode() == Mode.ROWS && !options.neverSkip();
    try {
      return new WindowChooser(planner, MAX_COMMITS_PER_WINDOW, skipCompactions)
          .keepingAppendsApart()
          .next(survey.source(), survey.positionId(), survey.head());
    } catch (PositionExpired e) {
      throw new Refusal(
          "%s equals snapshot %d of %s, which has expired. Run with --resync to make it equal again, and with --pin NAME to keep this from happening",
          target.name(), e.snapshotId(), survey.source().name());
    }
  }

  /**
   * Whether rows mode gains a column that old rows have values in, which it never wrote: a dropped
   * one that an old schema brings back, or one that has taken the name of a chosen column.
   */
  private static boolean revivesColumns(
      Survey survey, TableMetadata base, Layout layout, ReplicaOptions options) {
    Set<Integer> added =
        new HashSet<>(FieldIds.of(layout.metadata().properties()).targetBySource().keySet());
    added.removeAll(FieldIds.of(base.properties()).targetBySource().keySet());
    Long position = survey.positionId();
    if (added.isEmpty() || position == null) {
      return false;
    }
    Table source = survey.source();
    if (options.toSnapshotId() != null
        && !SnapshotUtil.isAncestorOf(source, options.toSnapshotId(), position)) {
      return true;
    }
    Integer written = source.snapshot(position).schemaId();
    if (written == null) {
      return options.toSnapshotId() != null || !survey.definition().columnIds().isEmpty();
    }
    return source.schemas().values().stream()
        .filter(schema -> schema.schemaId() <= written)
        .anyMatch(schema -> !Collections.disjoint(added, schema.idToName().keySet()));
  }
}
