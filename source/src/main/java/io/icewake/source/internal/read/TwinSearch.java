package io.icewake.source.internal.read;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.file.ValueRange;
import io.icewake.source.internal.keys.Key;
import io.icewake.source.internal.keys.KeyTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;

/** Looks for the keys of deleted rows in other files, as many keys at a time as fit in memory. */
final class TwinSearch {
  private final Function<DataChangeTask, TableFile> opener;
  private final Schema columns;
  private final long maxKeyBytes;
  private final List<Twins> found;
  private final Map<Integer, ValueRange> rangesByPosition = new HashMap<>();
  private KeyTable keys = new KeyTable();

  TwinSearch(
      Function<DataChangeTask, TableFile> opener,
      Schema keyColumns,
      long maxKeyBytes,
      List<DataChangeTask> kept) {
    this.opener = opener;
    this.columns = keyColumns;
    this.maxKeyBytes = maxKeyBytes;
    this.found = kept.stream().map(Twins::new).toList();
  }

  void addKeys(TableFile file, Positions deleted) {
    Key key = new Key(columns, columns);
    file.scan(
        columns,
        ByteRange.WHOLE,
        deleted,
        Expressions.alwaysTrue(),
        (position, row) -> {
          keys.add(key.read(row));
          widenRanges(row);
          if (keys.usedBytes() > maxKeyBytes) {
            search();
          }
        });
  }

  /** The rows that have one of the keys, live or not, for each file that has any. */
  List<Twins> finish() {
    search();
    return found.stream().filter(twins -> !twins.positions.isEmpty()).toList();
  }

  private void widenRanges(StructLike key) {
    for (int i = 0; i < columns.columns().size(); i++) {
      NestedField column = columns.columns().get(i);
      if (KeyBounds.canBound(column)) {
        rangesByPosition.merge(
            i, ValueRange.ofValue(column, key.get(i, Object.class)), ValueRange::union);
      }
    }
  }

  private void search() {
    if (keys.size() == 0) {
      return;
    }
    KeyTable.View wanted =
        keys.view(List.of(new KeyTable.Span(0, keys.size()))).expecting(Long.MAX_VALUE);
    Expression hint =
        rangesByPosition.entrySet().stream()
            .map(range -> KeyBounds.of(columns.columns().get(range.getKey()), range.getValue()))
            .reduce(Expressions.alwaysTrue(), Expressions::and);
    Key key = new Key(columns, columns);
    for (Twins twins : found) {
      opener
          .apply(twins.task)
          .scan(
              columns,
              ByteRange.WHOLE,
              Positions.all(),
              hint,
              (position, row) -> {
                if (wanted.contains(key.read(row))) {
                  twins.positions.set(position);
                }
              });
    }
    keys = new KeyTable();
    rangesByPosition.clear();
  }
}
