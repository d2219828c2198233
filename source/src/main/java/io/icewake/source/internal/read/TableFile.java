package io.icewake.source.internal.read;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.IntegerColumn;
import io.icewake.source.internal.file.Projection;
import io.icewake.source.internal.file.ReadFailure;
import io.icewake.source.internal.file.StoredFile;
import io.icewake.source.internal.file.ValueRange;
import io.icewake.source.internal.keys.Key;
import io.icewake.source.internal.table.Locations;
import java.io.IOException;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Opens one data or delete file with Iceberg's reader for its format. */
final class TableFile {
  private final FileIO io;
  private final ReadSpec spec;
  private final ContentFile<?> file;
  private final RowGroups rowGroups;
  private @Nullable StoredFile stored;

  TableFile(FileIO io, ReadSpec spec, ContentFile<?> file) {
    this.io = io;
    this.spec = spec;
    this.file = file;
    this.rowGroups = new RowGroups(this);
  }

  /** Receives a row's position and its values, in Iceberg's internal form. */
  interface RowVisitor {
    void visit(int position, StructLike row);
  }

  ContentFile<?> metadata() {
    return file;
  }

  /** The wanted rows of a range, in file order. */
  <T> RowCursor<T> rows(RowModel<T> model, Schema columns, ByteRange range, Positions wanted) {
    return byPages(model, columns, range, wanted)
        .orElseGet(
            () ->
                new RowCursor<>(
                    file,
                    rowGroups.runs(range, wanted, false),
                    wanted,
                    part -> open(model, columns, part, Expressions.alwaysTrue()),
                    null));
  }

  /** Visits the wanted rows of a range, except perhaps some that cannot match {@code hint}. */
  void scan(
      Schema columns, ByteRange range, Positions wanted, Expression hint, RowVisitor visitor) {
    if (wanted.isEmpty()) {
      return;
    }
    checkRowCount(stored().rowCount());
    boolean few = areFew(wanted);
    Expression pruning =
        hint.op() != Expression.Operation.TRUE && !few && canPrune(columns)
            ? RowGroupPruner.safePart(hint, columns, spec, file)
            : Expressions.alwaysTrue();
    boolean prunes = pruning.op() != Expression.Operation.TRUE;
    Optional<IntegerColumn> integers = prunes || few ? Optional.empty() : integers(columns);
    if (integers.isPresent()) {
      scan(integers.get(), span(range), wanted, visitor);
      return;
    }
    Schema read = prunes ? TypeUtil.join(columns, RowGroups.POSITION) : columns;
    int positionField = columns.columns().size();
    InternalRecordWrapper row = new InternalRecordWrapper(read.asStruct());
    try (RowCursor<Record> cursor =
        byPages(RowModel.GENERIC, read, range, wanted)
            .orElseGet(
                () ->
                    new RowCursor<>(
                        file,
                        rowGroups.runs(range, wanted, true),
                        wanted,
                        part -> open(RowModel.GENERIC, read, part, pruning),
                        prunes ? record -> record.get(positionField, Long.class) : null))) {
      while (cursor.hasNext()) {
        row.wrap(cursor.next());
        visitor.visit((int) cursor.position(), row);
      }
    } catch (RuntimeException e) {
      throw ReadFailure.naming(file.location(), e);
    }
  }

  RowGroups.Run span(ByteRange range) {
    checkRowCount(stored().rowCount());
    return rowGroups.whole(range);
  }

  /** Gives the key of every row, in order and in one reused holder. */
  void keys(Schema columns, Consumer<Key> visitor) {
    Key key = new Key(columns, columns);
    scan(
        columns,
        ByteRange.WHOLE,
        Positions.all(),
        Expressions.alwaysTrue(),
        (position, row) -> visitor.accept(key.read(row)));
  }

  /** Refuses a file whose positions do not fit a bit set. */
  int rowCount() {
    checkRowCount(stored().rowCount());
    return (int) stored().rowCount();
  }

  /** Readers give a partition's value in place of what the file stores. */
  boolean storesPlainly(Schema columns) {
    Map<Integer, @Nullable Object> constants = Constants.of(file, spec, columns);
    return new Projection(stored(), columns, constants).isPlain()
        && constants.entrySet().stream()
            .allMatch(
                constant -> {
                  NestedField field = columns.findField(constant.getKey());
                  return ValueRange.isKnowable(field)
                      && stored().range(field).isOnly(constant.getValue());
                });
  }

  /** Only a position past the recorded count is worth opening the file for. */
  boolean hasRow(long position) {
    if (position >= Math.min(file.recordCount(), Integer.MAX_VALUE)) {
      checkRowCount(stored().rowCount());
      return position < stored().rowCount();
    }
    return position >= 0;
  }

  /** Refuses a file whose positions do not fit a bit set. */
  private void checkRowCount(long rows) {
    if (rows >= Integer.MAX_VALUE) {
      throw new Refusal(
          "Cannot apply deletes or a filter to %s: it has %,d rows, and the limit is %,d. Rewrite"
              + " it as smaller files.",
          file.location(), rows, Integer.MAX_VALUE - 1);
    }
  }

  <T> CloseableIterable<T> open(
      RowModel<T> model, Schema columns, ByteRange range, Expression pruning) {
    Map<Integer, @Nullable Object> constants = Constants.of(file, spec, columns);
    if (Constants.inheritsLineage(file, columns)) {
      constants.put(MetadataColumns.ROW_ID.fieldId(), file.firstRowId() + uncountedRows(range));
    }
    return open(stored(), model, columns, constants, range, pruning);
  }

  private Optional<IntegerColumn> integers(Schema columns) {
    return columns.columns().size() == 1
            && Constants.of(file, spec, columns).isEmpty()
            && new Projection(stored(), columns, Map.of()).isPlain()
        ? stored().integers(columns.columns().get(0))
        : Optional.empty();
  }

  private void scan(
      IntegerColumn column, RowGroups.Run span, Positions wanted, RowVisitor visitor) {
    try {
      column.forEach(
          (first, end) -> first >= span.first() && first < span.end() && wanted.next(first) < end,
          position -> {
            if (wanted.has(position)) {
              visitor.visit(position, column);
            }
          });
    } catch (IOException | RuntimeException e) {
      throw ReadFailure.naming(file.location(), e);
    }
  }

  private boolean areFew(Positions wanted) {
    return !wanted.isEmpty()
        && wanted.count().stream()
            .anyMatch(rows -> stored().isWorthAnExcerpt(rows, Locations.isLocal(file.location())));
  }

  /**
   * Reads only the pages of the wanted rows, if those are few. Metadata columns would be numbered
   * anew.
   */
  private <T> Optional<RowCursor<T>> byPages(
      RowModel<T> model, Schema columns, ByteRange range, Positions wanted) {
    Set<Integer> ids =
        columns.columns().stream().map(NestedField::fieldId).collect(Collectors.toSet());
    if (!areFew(wanted) || ids.stream().anyMatch(MetadataColumns.metadataFieldIds()::contains)) {
      return Optional.empty();
    }
    RowGroups.Run run = span(range);
    BitSet rows = wanted.within(run.first(), run.end());
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    PrimitiveIterator.OfInt positions = rows.stream().iterator();
    return stored()
        .excerpt(ids, rows)
        .map(
            excerpt ->
                new RowCursor<>(
                    file,
                    List.of(run),
                    Positions.only(rows),
                    part ->
                        open(
                            excerpt,
                            model,
                            columns,
                            Constants.of(file, spec, columns),
                            ByteRange.WHOLE,
                            Expressions.alwaysTrue()),
                    row -> positions.nextInt()));
  }

  private <T> CloseableIterable<T> open(
      StoredFile content,
      RowModel<T> model,
      Schema columns,
      Map<Integer, @Nullable Object> constants,
      ByteRange range,
      Expression pruning) {
    Projection projection = new Projection(content, columns, constants);
    return projection.isPlain()
        ? build(projection.builder(model.rowClass(), model::fromInternal).filter(pruning), range)
        : CloseableIterable.transform(
            build(projection.records(), range),
            new Conversion<>(stored(), projection, columns, model));
  }

  StoredFile stored() {
    if (stored == null) {
      stored = StoredFile.open(io, file, spec.names());
    }
    return stored;
  }

  /**
   * The statistics of a column that must be converted are in another unit or order. And a pruned
   * read needs the position column, whose name may be taken.
   */
  private boolean canPrune(Schema columns) {
    return columns.findField(MetadataColumns.ROW_POSITION.name()) == null
        && new Projection(stored(), columns, Constants.of(file, spec, columns)).isPlain();
  }

  /**
   * How far Iceberg's positions in a range are too low. It does not count an Avro file's first
   * block when the range starts inside the header's sync marker.
   */
  private long uncountedRows(ByteRange range) {
    if (file.format() != FileFormat.AVRO || range.start() == 0) {
      return 0;
    }
    try (CloseableIterable<Record> positions =
        open(RowModel.GENERIC, RowGroups.POSITION, range, Expressions.alwaysTrue())) {
      Iterator<Record> rows = positions.iterator();
      return rows.hasNext() && rows.next().get(0, Long.class) == 0
          ? rowGroups.runs(range, Positions.allBut(new BitSet()), true).get(0).first()
          : 0;
    } catch (IOException e) {
      throw ReadFailure.naming(file.location(), e);
    }
  }

  private <T> CloseableIterable<T> build(ReadBuilder<T, ?> builder, ByteRange range) {
    if (!range.covers(stored().length())) {
      builder.split(range.start(), range.end() - range.start());
    }
    return (spec.reusesRows() ? builder.reuseContainers() : builder).build();
  }
}
