package io.icewake.sink.internal.files;

import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;

import io.icewake.sink.internal.commit.RowIds;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.kind.MarkedKind;
import io.icewake.sink.internal.kind.MarkedPair;
import io.icewake.sink.internal.kind.WindowUpdate;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.SharedCache;
import io.icewake.source.internal.plan.PassThrough;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.WindowPlan;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;

/** Copies the source's files byte for byte, and mirrors its deletes and compactions. */
public final class FilesKind extends MarkedKind {
  private static final SharedCache.Section<UUID, Inventory> INVENTORIES =
      MemoryBudget.shared().cache(Inventory::heapBytes);

  private final UUID id = UUID.randomUUID();

  @Override
  public Mode mode() {
    return Mode.FILES;
  }

  @Override
  public List<OptionDef<?>> ownOptions() {
    return List.of(EQUALITY_DELETES);
  }

  @Override
  public boolean compactsItsTarget() {
    return false;
  }

  @Override
  protected boolean resemblesSource(TableMetadata target) {
    return true;
  }

  @Override
  protected Layout follow(MarkedPair pair, Schema columns, StagedOperations target) {
    return FilesLayout.follow(TableHandle.metadata(pair.source()), columns, target);
  }

  /**
   * A copy may store row ids of the source, so the ids that the target gives out stay above those.
   */
  @Override
  protected long leastRowId(Table source) {
    return RowIds.above(TableHandle.metadata(source));
  }

  @Override
  protected List<Phrase> resyncLosses(MarkedPair pair, Table target) {
    return target.schema().idToName().values().stream()
        .filter(name -> pair.schema().findField(name) == null)
        .sorted()
        .map(
            name ->
                Phrase.of(
                    "%s drops column %s, which the source lacks. Going back does not restore it: read it from the tag.",
                    RESYNC, name))
        .toList();
  }

  @Override
  protected boolean findsEarlierWork(Table target) {
    return FilesWindow.isFirstLoad(target);
  }

  @Override
  protected PlanOptions planOptions(MarkedPair pair) {
    PassThrough passThrough =
        pair.definition().resolvesDeletes() ? PassThrough.none() : PassThrough.all();
    return new PlanOptions(pair.schema(), Expressions.alwaysTrue(), passThrough, true, null);
  }

  @Override
  protected WindowWork work(WindowUpdate update, WindowPlan plan, int parallelism, Lease lease) {
    Inventory inventory = INVENTORIES.get(id, Inventory::new);
    FilesWindow files =
        new FilesWindow(
            update.pair().source(), update.target(), update.pair().schema(), inventory, lease);
    WindowWork work =
        update.loads() ? files.load(plan, parallelism) : files.follow(plan, parallelism);
    INVENTORIES.put(id, inventory);
    return work;
  }
}
