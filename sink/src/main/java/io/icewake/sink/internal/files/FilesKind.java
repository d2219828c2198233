package io.icewake.sink.internal.files;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.MASK_KEY_ENV;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;

import io.icewake.sink.internal.commit.RowIds;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.Definition;
import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.kind.MarkedKind;
import io.icewake.sink.internal.kind.MarkedPair;
import io.icewake.sink.internal.kind.PairState;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.RoleProperties;
import io.icewake.sink.internal.kind.WindowUpdate;
import io.icewake.sink.internal.layout.OwnLayout;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.SharedCache;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.PassThrough;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.WindowPlan;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/**
 * Copies the source's files byte for byte, or reshapes each into parts, and mirrors its deletes and
 * compactions.
 */
public final class FilesKind extends MarkedKind {
  private static final SharedCache.Section<UUID, Inventory> INVENTORIES =
      MemoryBudget.shared().cache(Inventory::heapBytes);

  private static final int MANY_PARTS_PER_FILE = 8;
  private static final int MANY_PARTS = 100;
  private static final long SMALL_PART_BYTES = 4 << 20;

  private final UUID id = UUID.randomUUID();

  @Override
  public Mode mode() {
    return Mode.FILES;
  }

  @Override
  public List<OptionDef<?>> ownOptions() {
    return List.of(EQUALITY_DELETES, WHERE, COLUMNS, MASK_KEY_ENV, PARTITION_BY, FILE_FORMAT);
  }

  @Override
  public boolean compactsItsTarget() {
    return false;
  }

  /** A target that has field ids of its own can never take the source's files as they are. */
  @Override
  protected boolean writesParts(PairState tables, boolean narrows) {
    Options options = tables.options();
    Table target = tables.target();
    FileFormat format = options.get(FILE_FORMAT).orElse(FileFormat.PARQUET);
    if (format != FileFormat.PARQUET) {
      throw new Refusal(
          "Files mode reshapes into Parquet alone. Leave out %s, or use %s",
          FILE_FORMAT, MODE.as(Mode.ROWS));
    }
    boolean keeps = options.get(EQUALITY_DELETES).equals(Optional.of(EqualityDeleteHandling.KEEP));
    boolean reshaped = target != null && RoleProperties.isReshaped(target.properties());
    // The user made it, and unless files mode was asked for it keeps its layout, as in rows mode.
    boolean adopted =
        target != null
            && !keeps
            && Mode.asked(options).isEmpty()
            && Position.modeOf(target).isEmpty();
    boolean parts =
        narrows || reshaped || adopted || options.has(PARTITION_BY) || options.has(FILE_FORMAT);
    if (parts && keeps) {
      throw new Refusal(
          "Cannot use %s on a replica that is reshaped: its deletes are always resolved. Leave it out",
          EQUALITY_DELETES.as("keep"));
    }
    return parts;
  }

  @Override
  protected boolean resemblesSource(MarkedPair pair, TableMetadata target) {
    return !pair.definition().inParts() || Layout.isCreated(target);
  }

  @Override
  protected Layout follow(MarkedPair pair, Schema columns, StagedOperations target) {
    if (!pair.definition().inParts()) {
      return FilesLayout.follow(TableHandle.metadata(pair.source()), columns, target);
    }
    FilesLayout.release(target);
    return new OwnLayout(pair, target).follow(columns);
  }

  @Override
  protected boolean needsReload(MarkedPair pair, Layout layout) {
    return pair.definition().inParts() && OwnLayout.gainsOldColumn(pair, layout);
  }

  /**
   * A copy may store row ids of the source, so the ids that the target gives out stay above those.
   */
  @Override
  protected long leastRowId(MarkedPair pair) {
    return pair.definition().inParts() ? 0 : RowIds.above(TableHandle.metadata(pair.source()));
  }

  @Override
  protected List<Phrase> remarks(MarkedPair pair, FileChanges changes) {
    List<DataFile> parts = changes.addedData();
    if (!pair.definition().inParts() || parts.size() < MANY_PARTS) {
      return List.of();
    }
    long files = parts.stream().map(part -> CopyNames.originOf(part.location())).distinct().count();
    long bytes = parts.stream().mapToLong(DataFile::fileSizeInBytes).sum();
    return parts.size() < MANY_PARTS_PER_FILE * files || bytes > SMALL_PART_BYTES * parts.size()
        ? List.of()
        : List.of(
            Phrase.of(
                "Each file of %s becomes many small ones, one for each partition, and files mode never compacts them. Partition more coarsely, or use %s with a key.",
                pair.source().name(), MODE.as(Mode.ROWS)));
  }

  @Override
  protected List<Phrase> resyncLosses(MarkedPair pair, Table target) {
    if (pair.definition().inParts()) {
      return List.of();
    }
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
  protected boolean findsEarlierWork(MarkedPair pair, Table target) {
    return !pair.definition().inParts() && FilesWindow.isFirstLoad(target);
  }

  @Override
  protected PlanOptions planOptions(MarkedPair pair) {
    Definition definition = pair.definition();
    PassThrough passThrough = definition.resolvesDeletes() ? PassThrough.none() : PassThrough.all();
    return new PlanOptions(
        pair.schema(),
        definition.filterOver(pair.schema()),
        passThrough,
        !definition.inParts(),
        null);
  }

  @Override
  protected WindowWork work(WindowUpdate update, WindowPlan plan, Homes homes, Lease lease) {
    Inventory inventory = INVENTORIES.get(id, Inventory::new);
    WindowWork work;
    if (update.pair().definition().inParts()) {
      PartsWindow parts = new PartsWindow(update, inventory, lease);
      work = update.loads() ? parts.load(plan, homes) : parts.follow(plan, homes);
    } else {
      FilesWindow files =
          new FilesWindow(
              update.pair().source(), update.target(), update.pair().schema(), inventory, lease);
      work = update.loads() ? files.load(plan, homes) : files.follow(plan, homes);
    }
    INVENTORIES.put(id, inventory);
    return work;
  }
}
