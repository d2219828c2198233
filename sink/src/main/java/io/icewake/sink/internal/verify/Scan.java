package io.icewake.sink.internal.verify;

import io.icewake.source.internal.file.ManifestEntries;
import io.icewake.source.internal.file.ManifestLists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a snapshot, found the plain way: every manifest and every file is read, and no
 * statistic is asked. It shares no planning or matching of deletes with what writes a replica, so
 * that a fault there cannot hide itself.
 *
 * @param snapshot null for no rows
 * @param completion for the columns that are read, gives what finishes a row of them
 */
record Scan(
    Table table,
    @Nullable Snapshot snapshot,
    Schema schema,
    TypedFilter filter,
    Function<Schema, Consumer<Record>> completion) {

  Scan(Table table, @Nullable Snapshot snapshot, Schema schema, TypedFilter filter) {
    this(table, snapshot, schema, filter, read -> row -> {});
  }

  /** Every current row and column. */
  static Scan of(Table table) {
    return new Scan(
        table,
        table.currentSnapshot(),
        table.schema(),
        new TypedFilter(Expressions.alwaysTrue(), table.schema()));
  }

  /**
   * Gives each file's rows to a consumer of its own, on several threads. The records are reused.
   */
  void forEach(ScanLimits limits, Supplier<Consumer<Record>> consumers) {
    if (snapshot == null) {
      return;
    }
    List<ManifestFile> manifests = ManifestLists.read(table, snapshot);
    List<DeleteFile> deletes = new ArrayList<>();
    for (ManifestFile manifest : manifests) {
      if (manifest.content() == ManifestContent.DELETES) {
        deletes.addAll(ManifestEntries.deletes(table, manifest, Stream::toList));
      }
    }
    Schema read = SourceSchemas.including(schema, table, filter.fieldIds());
    try (ScanThreads crew = new ScanThreads(limits.threads());
        PositionDeletes positions = new PositionDeletes(table, deletes, limits, crew);
        EqualityDeletes keys = new EqualityDeletes(table, deletes, limits, crew)) {
      for (ManifestFile manifest : manifests) {
        if (manifest.content() == ManifestContent.DATA) {
          for (DataFile entry : ManifestEntries.data(table, manifest, false, Stream::toList)) {
            crew.start(
                () -> read(new FileRows(table, entry), read, positions, keys, consumers.get()));
          }
        }
      }
      crew.await();
    }
  }

  private void read(
      FileRows file,
      Schema read,
      PositionDeletes positions,
      EqualityDeletes keys,
      Consumer<Record> consumer) {
    PositionDeleteIndex dead = positions.of(file.entry());
    keys.markDead(file, dead);
    Predicate<Record> matches = filter.over(read);
    Consumer<Record> finished = completion.apply(read).andThen(consumer);
    file.forEach(
        read,
        (row, position) -> {
          if (!dead.isDeleted(position) && matches.test(row)) {
            finished.accept(row);
          }
        });
  }
}
