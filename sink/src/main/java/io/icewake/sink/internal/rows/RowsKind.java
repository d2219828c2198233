package io.icewake.sink.internal.rows;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.TO_SNAPSHOT;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;

import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.Definition;
import io.icewake.sink.internal.kind.FieldIds;
import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.kind.MarkedKind;
import io.icewake.sink.internal.kind.MarkedPair;
import io.icewake.sink.internal.kind.Upkeep;
import io.icewake.sink.internal.kind.WindowUpdate;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.WindowPlan;
import io.icewake.source.internal.plan.WindowPlanner;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Rewrites rows by key, and so can filter and reshape them. It compacts its target itself. */
public final class RowsKind extends MarkedKind {
  private final CompactionSchedule compactions = new CompactionSchedule();

  @Override
  public Mode mode() {
    return Mode.ROWS;
  }

  @Override
  public List<OptionDef<?>> ownOptions() {
    return List.of(WHERE, COLUMNS, PARTITION_BY, FILE_FORMAT, KEY);
  }

  @Override
  public boolean compactsItsTarget() {
    return true;
  }

  @Override
  protected List<Integer> keyIds(Options options, Schema schema, @Nullable Definition stored) {
    return KeyColumns.of(options.get(KEY).orElse(List.of()), schema, stored);
  }

  @Override
  protected boolean resemblesSource(TableMetadata target) {
    return Layout.isCreated(target);
  }

  @Override
  protected Layout follow(MarkedPair pair, Schema columns, StagedOperations target) {
    Definition definition = pair.definition();
    boolean repartition =
        pair.position()
            .filter(found -> definition.isPartitionedAs(found.marker().definition()))
            .isEmpty();
    return new RowsLayout(TableHandle.metadata(pair.source()), target)
        .follow(columns, definition.partitionBy(), repartition);
  }

  /**
   * Whether the target gains a column that old rows have values in, which it never wrote: a dropped
   * one that an old schema brings back, or one that has taken the name of a chosen column.
   */
  @Override
  protected boolean needsReload(MarkedPair pair, Layout layout) {
    Table target = Objects.requireNonNull(pair.target());
    Long toSnapshot = pair.options().get(TO_SNAPSHOT).orElse(null);
    Set<Integer> added =
        new HashSet<>(FieldIds.of(layout.metadata().properties()).targetBySource().keySet());
    added.removeAll(FieldIds.of(target.properties()).targetBySource().keySet());
    Long position = pair.positionId();
    if (added.isEmpty() || position == null) {
      return false;
    }
    Table source = pair.source();
    if (toSnapshot != null && !SnapshotUtil.isAncestorOf(source, toSnapshot, position)) {
      return true;
    }
    Integer written = source.snapshot(position).schemaId();
    if (written == null) {
      return toSnapshot != null || !pair.definition().columnIds().isEmpty();
    }
    return source.schemas().values().stream()
        .filter(schema -> schema.schemaId() <= written)
        .anyMatch(schema -> !Collections.disjoint(added, schema.idToName().keySet()));
  }

  /** Any engine may compact the target. */
  @Override
  protected boolean tolerates(Table target, Snapshot parent, Snapshot commit) {
    return DataOperations.REPLACE.equals(commit.operation())
        && (Compaction.isOwn(commit)
            || !new WindowPlanner().mayEscapeDeletes(target, parent, commit));
  }

  @Override
  protected PlanOptions planOptions(MarkedPair pair) {
    return PlanOptions.keyed(
        pair.schema(),
        pair.definition().filterOver(pair.schema()),
        RowsWindow.keyScope(pair.target(), pair.wantedMetadata(), pair.definition().keyIds()));
  }

  @Override
  protected WindowWork work(WindowUpdate update, WindowPlan plan, int parallelism, Lease lease) {
    MarkedPair pair = update.pair();
    RowsWindow rows =
        new RowsWindow(
            pair.source(), update.target(), update.layout(), pair.schema(), pair.definition());
    return update.loads() ? rows.load(plan, parallelism, lease) : rows.follow(plan, parallelism);
  }

  @Override
  protected Optional<Upkeep> upkeep(Table target, Options options) {
    return compactions.due(target, options);
  }

  @Override
  protected Snapshot oldestNeeded(Snapshot marked) {
    return compactions.startOfRunning().orElse(marked);
  }
}
