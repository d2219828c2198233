package io.icewake.sink.internal.mirror;

import io.icewake.source.internal.file.ManifestLists;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.store.Fanout;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** Reads many lists or manifests of a table side by side, and holds few of them at a time. */
final class ManifestReads {
  private static final int MOST_AT_ONCE = 32;

  private ManifestReads() {}

  /** The manifests of a snapshot, which does not keep them. */
  static List<ManifestFile> of(Table table, Snapshot snapshot) {
    return ManifestLists.read(table, Snapshots.forgetful(snapshot));
  }

  static Fanout fanout(Table table) {
    return Fanout.on(table.io(), table.location()).atMost(MOST_AT_ONCE);
  }

  /**
   * Gives each result to the consumer, in order and on this thread, until there is no more need.
   * The first rounds are short, for a need that the first few items meet.
   */
  static <T, R> void until(
      BooleanSupplier done, Table table, List<T> items, Function<T, R> read, Consumer<R> use) {
    int round = 1;
    for (int start = 0; start < items.size() && !done.getAsBoolean(); ) {
      int end = Math.min(items.size(), start + Math.min(round, fanout(table).width()));
      fanout(table).map(items.subList(start, end), read).forEach(use);
      start = end;
      round = Math.min(4 * round, MOST_AT_ONCE);
    }
  }

  static <T, R> void all(Table table, List<T> items, Function<T, R> read, Consumer<R> use) {
    until(() -> false, table, items, read, use);
  }
}
