package io.icewake.benchmarks.data;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.StreamSupport;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;

/** A large table with small commits that reach all over it. They are made once, and replayed. */
public final class Scattered {
  private static final int FILE_ROWS = 500_000;
  private static final int COMMITS = 30;
  private static final int NOTE = 4;

  enum Key {
    ID,
    /** Random, so that no file's bounds keep a delete from it. */
    NOTE
  }

  private Scattered() {}

  /** The commits of a generated table, oldest first. The first holds the bulk of its rows. */
  public static List<Snapshot> commits(Table recorded) {
    return StreamSupport.stream(recorded.snapshots().spliterator(), false).toList();
  }

  /** Adds the same files to another table. */
  public static Snapshot replay(Table recorded, Snapshot commit, Table table) {
    SnapshotChanges files = SnapshotChanges.builderFor(recorded).snapshot(commit).build();
    RowDelta delta = table.newRowDelta();
    files.addedDataFiles().forEach(delta::addRows);
    files.addedDeleteFiles().forEach(delta::addDeletes);
    delta.commit();
    return table.currentSnapshot();
  }

  static void generate(Path folder, double scale, int upserts, Key key) {
    Table table = Folders.createOrders(folder);
    int rows = Dataset.scaled(20_000_000, scale);
    Orders.load(table, rows, Math.max(1, rows / FILE_ROWS));
    SplittableRandom random = new SplittableRandom(1);
    Expected.record(
        table,
        () -> {
          for (int version = 1; version <= COMMITS; version++) {
            int current = version;
            Orders.upsert(
                table,
                random
                    .longs(0, rows)
                    .distinct()
                    .limit(Math.min(upserts, rows))
                    .mapToObj(id -> row(id, current, key)),
                key == Key.ID ? 1 : NOTE + 1);
          }
        });
  }

  private static RowData row(long id, int version, Key key) {
    GenericRowData row = (GenericRowData) Orders.row(id, version);
    if (key == Key.NOTE) {
      row.setField(NOTE, Orders.row(id, 0).getString(NOTE));
    }
    return row;
  }
}
