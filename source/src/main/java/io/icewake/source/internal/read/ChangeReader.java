package io.icewake.source.internal.read;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.TwinTask;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.file.StoredFile;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.source.internal.store.Prefetch;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteIndexUtil;
import org.apache.iceberg.io.CloseableGroup;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FilterIterator;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of change tasks. An instance belongs to one thread.
 *
 * <p>A task is read in up to three passes, each over only the row groups that the one before left:
 * the key columns of equality deletes, the columns of the filter, and then the rows themselves.
 *
 * <p>Rows come in file order with exactly the fields of the spec's row schema. A row is valid until
 * the next call on its iterator, {@code hasNext} included.
 */
public final class ChangeReader {
  /** Generous, since a pass for several tasks must not be what makes an index too large. */
  private static final int BYTES_PER_INDEXED_KEY = 96;

  private final Prefetch io;
  private final ReadSpec spec;
  private final DeleteCache cache;
  private final DeadRows deadRows;
  private final FilterScan filter;
  private final long maxTwinKeyBytes;
  private @Nullable TableFile latest;

  public ChangeReader(FileIO io, ReadSpec spec) {
    this(io, spec, KeyIndexes.NONE);
  }

  public ChangeReader(FileIO io, ReadSpec spec, KeyIndexes indexes) {
    this(io, spec, DeleteCache.SHARED, indexes);
  }

  ChangeReader(FileIO io, ReadSpec spec, DeleteCache cache, KeyIndexes indexes) {
    this.io = new Prefetch(io);
    this.spec = spec;
    this.cache = cache;
    this.deadRows = new DeadRows(this.io, spec, cache, indexes);
    this.maxTwinKeyBytes = cache.maxIndexBytes() / 8;
    this.filter = new FilterScan(spec.filterSchema(), spec.filter());
  }

  /**
   * Says which tasks will be read next, in this order, so that their small files can come early.
   */
  public void expect(Collection<? extends ChangeTask> tasks) {
    if (!tasks.isEmpty() && io.paysFor(tasks.iterator().next().location())) {
      io.willRead(tasks.stream().flatMap(this::files).map(Prefetch.Wanted::of).toList());
    }
  }

  /** Drops what was fetched for the tasks that were expected. */
  public void rest() {
    io.clear();
  }

  /** The rows that match the filter and are live only at the end of the task's window. */
  public <T> CloseableIterable<T> inserts(DataChangeTask task, RowModel<T> model) {
    return switch (task.kind()) {
      case ADDED -> surviving(task, model, task.deletesAfter());
      case REMOVED -> CloseableIterable.empty();
      case KEPT -> dying(task, model, task.deletesBefore(), task.deletesAfter());
    };
  }

  public CloseableIterable<RowData> inserts(DataChangeTask task) {
    return inserts(task, RowModel.FLINK);
  }

  /** The rows that match the filter and are live only at the start of the task's window. */
  public <T> CloseableIterable<T> deletes(DataChangeTask task, RowModel<T> model) {
    return switch (task.kind()) {
      case ADDED -> CloseableIterable.empty();
      case REMOVED -> surviving(task, model, task.deletesBefore());
      case KEPT -> dying(task, model, task.deletesAfter(), task.deletesBefore());
    };
  }

  public CloseableIterable<RowData> deletes(DataChangeTask task) {
    return deletes(task, RowModel.FLINK);
  }

  /**
   * The deletes of a task on a kept file. The same pass gives {@code others} the deletes of later
   * tasks on its range, each row with the task's index. Delete files are read before it returns.
   */
  public CloseableIterator<RowData> deletes(
      DataChangeTask task, List<DataChangeTask> later, ObjIntConsumer<RowData> others) {
    ReadableTypes.check(spec.rowSchema(), task.file(), RowModel.FLINK);
    TableFile file = new TableFile(io, spec, task.file());
    ByteRange range = ByteRange.of(task);
    List<BitSet> dying =
        deadRows.find(
            file,
            range,
            Stream.concat(later.stream(), Stream.of(task))
                .map(each -> new DeadRows.Question(each.deletesAfter(), each.deletesBefore()))
                .toList());
    BitSet any = new BitSet();
    dying.forEach(any::or);
    RowCursor<RowData> cursor =
        file.rows(
            RowModel.FLINK,
            spec.rowSchema(),
            range,
            filter.matching(file, range, Positions.only(any)));
    return new FilterIterator<>(cursor) {
      @Override
      protected boolean shouldKeep(RowData row) {
        int position = (int) cursor.position();
        for (int index = 0; index < later.size(); index++) {
          if (dying.get(index).get(position)) {
            others.accept(row, index);
          }
        }
        return dying.get(later.size()).get(position);
      }
    };
  }

  /** As many of the later tasks as one pass can take along in {@code bytes} of heap. */
  public static List<DataChangeTask> affordable(
      DataChangeTask task, List<DataChangeTask> later, long bytes) {
    long maxKeys = MemoryBudget.shared().leastCached() / BYTES_PER_INDEXED_KEY;
    // Each takes three bit sets of the file's rows.
    return later.stream()
        .limit(bytes / (1 + Math.max(0, task.file().recordCount()) * 3 / Byte.SIZE))
        .takeWhile(each -> keyCount(task.deletesBefore()) + keyCount(each.deletesAfter()) < maxKeys)
        .toList();
  }

  /**
   * The keys of an equality delete file, as rows that are null outside the key. The filter does not
   * apply. Keys that lie outside the file's partition delete nothing, and are left out.
   */
  public <T> CloseableIterable<T> keys(KeyDeleteTask task, RowModel<T> model) {
    return new Rows<>(() -> DeletedKeys.read(io, spec, task.file(), model));
  }

  public CloseableIterable<RowData> keys(KeyDeleteTask task) {
    return keys(task, RowModel.FLINK);
  }

  /** Finds the rows that are live at both ends of a window and have the key of a deleted one. */
  public List<Twins> twins(TwinTask task) {
    Function<DataChangeTask, TableFile> opener = each -> new TableFile(io, spec, each.file());
    Schema key = TypeUtil.select(spec.allColumns(), Set.copyOf(task.keyIds()));
    TwinSearch search = new TwinSearch(opener, key, maxTwinKeyBytes, task.kept());
    for (DataChangeTask dying : task.dying()) {
      TableFile file = opener.apply(dying);
      Positions deleted =
          dying.kind() == DataChangeTask.Kind.REMOVED
              ? Positions.allBut(
                  deadRows.find(file, ByteRange.WHOLE, dying.deletesBefore(), List.of()))
              : Positions.only(
                  deadRows.find(
                      file, ByteRange.WHOLE, dying.deletesAfter(), dying.deletesBefore()));
      search.addKeys(file, filter.matching(file, ByteRange.WHOLE, deleted));
    }
    List<Twins> found = search.finish();
    for (Twins twins : found) {
      List<DeleteFile> deletes =
          Stream.concat(twins.task.deletesBefore().stream(), twins.task.deletesAfter().stream())
              .distinct()
              .toList();
      twins.positions.andNot(
          deadRows.find(opener.apply(twins.task), ByteRange.WHOLE, deletes, List.of()));
    }
    return found;
  }

  /** Those of the twins that match the filter. */
  public <T> CloseableIterable<T> rows(Twins twins, RowModel<T> model) {
    return read(twins.task, model, file -> Positions.only(twins.positions));
  }

  /** The positions of all rows of a file that match the filter, deleted or not. */
  public BitSet matching(DataFile file) {
    TableFile opened = reopen(file);
    Positions matches =
        PartitionProof.holds(spec, file)
            ? Positions.all()
            : filter.matching(opened, ByteRange.WHOLE, Positions.all());
    return matches.toBits(opened.rowCount());
  }

  /** The positions of a task's range, and those of them that are dead at the end of its window. */
  public record Span(long first, long end, BitSet dead) {}

  public Span span(DataChangeTask task) {
    TableFile file = reopen(task.file());
    RowGroups.Run run = file.span(ByteRange.of(task));
    BitSet dead = deadRows.find(file, ByteRange.of(task), task.deletesAfter(), List.of());
    return new Span(run.first(), run.end(), Positions.only(dead).within(run.first(), run.end()));
  }

  /**
   * Whether the rows of a task bear out those of its partition values that are made of the spec's
   * columns.
   */
  public boolean liesInItsPartition(DataChangeTask task) {
    Set<Integer> ids =
        spec.partitionFields(task.file()).stream()
            .filter(
                field ->
                    !field.transform().isIdentity()
                        && spec.rowSchema().findField(field.sourceId()) != null)
            .map(PartitionField::sourceId)
            .collect(Collectors.toSet());
    return StrayRows.of(
            reopen(task.file()), spec, TypeUtil.select(spec.rowSchema(), ids), ByteRange.of(task))
        .isEmpty();
  }

  /** The rows at some positions of a file, whatever the filter and the deletes say. */
  public CloseableIterable<Record> rows(DataFile file, Schema columns, BitSet positions) {
    return new Rows<>(
        () ->
            reopen(file)
                .rows(RowModel.GENERIC, columns, ByteRange.WHOLE, Positions.only(positions)));
  }

  /** Whether the values that a file stores of the spec's columns are just those that are read. */
  public boolean storesPlainly(DataFile file) {
    return reopen(file).storesPlainly(spec.rowSchema());
  }

  /** Opens a file whose rows will not be read. */
  public StoredFile describe(ContentFile<?> file) {
    return StoredFile.describe(io, file, spec.names());
  }

  /** Opens a file. Its {@link #deadPositions} can follow without fetching it again. */
  public StoredFile open(ContentFile<?> file) {
    return reopen(file).stored();
  }

  /** A new, mutable index of the rows of a file that any of the given deletes remove. */
  public PositionDeleteIndex deadPositions(DataFile file, List<DeleteFile> deletes) {
    return deadPositions(file, deletes, new BitSet());
  }

  /** The same without some rows, whose keys are then not looked up. */
  public PositionDeleteIndex deadPositions(
      DataFile file, List<DeleteFile> deletes, BitSet ignored) {
    BitSet dead = deadRows.findBut(reopen(file), deletes, ignored);
    PositionDeleteIndex index = PositionFile.newIndex();
    dead.stream().forEach(index::delete);
    return index;
  }

  /** The positions that delete files hold for a data file of any table in this reader's store. */
  public PositionDeleteIndex positions(String dataFile, List<DeleteFile> deletes) {
    return PositionDeleteIndexUtil.merge(
        deletes.stream().map(delete -> deadRows.positions(delete).of(dataFile)).toList());
  }

  /**
   * Keeps what a new delete file holds, which the next change of its data file will ask for. Nobody
   * may change it.
   */
  public void wrote(DeleteFile file, PositionDeleteIndex positions, List<DeleteFile> replaced) {
    cache.replacePositions(
        spec.tableId(), replaced, file, PositionFile.of(file.referencedDataFile(), positions));
  }

  /** All that a position delete file holds, by the location of the data file. */
  public Map<String, PositionDeleteIndex> positions(DeleteFile file) {
    return PositionFile.read(io, spec, file).byDataFile();
  }

  private Stream<ContentFile<?>> files(ChangeTask task) {
    if (task instanceof DataChangeTask data) {
      return Stream.concat(
          Stream.concat(data.deletesAfter().stream(), data.deletesBefore().stream())
              .filter(deadRows::lacksPositions),
          Stream.of(data.file()));
    } else if (task instanceof TwinTask twins) {
      return Stream.concat(twins.dying().stream(), twins.kept().stream()).flatMap(this::files);
    }
    return Stream.of(((KeyDeleteTask) task).file());
  }

  private TableFile reopen(ContentFile<?> file) {
    if (latest == null || !latest.metadata().equals(file)) {
      latest = new TableFile(io, spec, file);
    }
    return latest;
  }

  private static long keyCount(List<DeleteFile> deletes) {
    return DeleteKeys.count(DeadRows.equalityDeletes(deletes));
  }

  private <T> CloseableIterable<T> surviving(
      DataChangeTask task, RowModel<T> model, List<DeleteFile> deletes) {
    return read(
        task,
        model,
        file -> Positions.allBut(deadRows.find(file, ByteRange.of(task), deletes, List.of())));
  }

  private <T> CloseableIterable<T> dying(
      DataChangeTask task, RowModel<T> model, List<DeleteFile> deletes, List<DeleteFile> baseline) {
    return read(
        task,
        model,
        file -> Positions.only(deadRows.find(file, ByteRange.of(task), deletes, baseline)));
  }

  private <T> CloseableIterable<T> read(
      DataChangeTask task, RowModel<T> model, Function<TableFile, Positions> changed) {
    return new Rows<>(
        () -> {
          ReadableTypes.check(spec.rowSchema(), task.file(), model);
          TableFile file = reopen(task.file());
          ByteRange range = ByteRange.of(task);
          Positions wanted = filter.matching(file, range, changed.apply(file));
          return file.rows(model, spec.rowSchema(), range, wanted);
        });
  }

  /** Reads nothing until it is iterated, and closes its iterators when it is closed. */
  private static final class Rows<T> extends CloseableGroup implements CloseableIterable<T> {
    private final Supplier<CloseableIterator<T>> opener;

    Rows(Supplier<CloseableIterator<T>> opener) {
      this.opener = opener;
    }

    @Override
    public CloseableIterator<T> iterator() {
      CloseableIterator<T> rows = opener.get();
      addCloseable(rows);
      return rows;
    }
  }
}
