package io.icewake.sink.internal.rows;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.MASK_KEY_ENV;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;

import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.Definition;
import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.kind.MarkedKind;
import io.icewake.sink.internal.kind.MarkedPair;
import io.icewake.sink.internal.kind.Upkeep;
import io.icewake.sink.internal.kind.WindowUpdate;
import io.icewake.sink.internal.layout.OwnLayout;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.KeyScope;
import io.icewake.source.internal.plan.PassThrough;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.WindowPlan;
import io.icewake.source.internal.plan.WindowPlanner;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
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
    return List.of(WHERE, COLUMNS, MASK_KEY_ENV, PARTITION_BY, FILE_FORMAT, KEY);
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
  protected boolean resemblesSource(MarkedPair pair, TableMetadata target) {
    return Layout.isCreated(target);
  }

  @Override
  protected Layout follow(MarkedPair pair, Schema columns, StagedOperations target) {
    Layout layout = new OwnLayout(pair, target).follow(columns);
    // An equality delete reaches every partition only from a spec that has none.
    if (target.current().specs().stream().noneMatch(PartitionSpec::isUnpartitioned)) {
      target.change(builder -> builder.addPartitionSpec(PartitionSpec.unpartitioned()));
    }
    return new Layout(target.current(), layout.needsReload(), layout.lostColumn());
  }

  @Override
  protected boolean needsReload(MarkedPair pair, Layout layout) {
    return OwnLayout.gainsOldColumn(pair, layout);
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
    Definition definition = pair.definition();
    Expression filter = definition.filterOver(pair.schema());
    KeyScope scope = RowsWindow.keyScope(pair.target(), pair.wantedMetadata(), definition.keyIds());
    // A delete that passes through brings the keys of rows that the filter rejects.
    return definition.reshapes() && definition.filter() != null
        ? new PlanOptions(pair.schema(), filter, PassThrough.none(), false, scope)
        : PlanOptions.keyed(pair.schema(), filter, scope);
  }

  @Override
  protected WindowWork work(WindowUpdate update, WindowPlan plan, Homes homes, Lease lease) {
    MarkedPair pair = update.pair();
    RowsWindow rows =
        new RowsWindow(
            pair.source(), update.target(), update.layout(), pair.schema(), pair.definition());
    return update.loads() ? rows.load(plan, homes, lease) : rows.follow(plan, homes);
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
