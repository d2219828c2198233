package io.icewake.source.internal.changelog.reader;

import io.icewake.source.internal.changelog.spec.ChangelogOptions;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.split.ChangeSplit;
import io.icewake.source.internal.changelog.split.WindowHeader;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.source.internal.store.Limits;
import io.icewake.source.internal.store.Renewal;
import io.icewake.source.internal.store.Store;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.flink.TableLoader;
import org.jspecify.annotations.Nullable;

/** A subtask's view of the table. It outlives fetcher threads, which end whenever they are idle. */
final class ReaderTable implements AutoCloseable {
  private final ChangelogSpec spec;
  private final TableLoader loader;
  private final @Nullable ReadSpec planned;
  private final KeyIndexes indexes;
  private @Nullable Loaded loaded;

  /**
   * The reader has only the table's file access, which a REST catalog closes once the table is
   * collected.
   */
  private record Loaded(Table table, int version, ChangeReader reader) {}

  ReaderTable(ChangelogSpec spec) {
    this(spec, null);
  }

  /** With the planner's description of the table, later changes of its schema do not matter. */
  ReaderTable(ChangelogSpec spec, @Nullable ReadSpec planned) {
    this.spec = spec;
    this.planned = planned;
    this.loader = spec.loader().clone();
    this.indexes = KeyIndexes.open(ChangelogOptions.index(spec.options()));
  }

  KeyIndexes indexes() {
    return indexes;
  }

  synchronized ChangeReader readerFor(ChangeSplit split) {
    if (loaded == null || loaded.version != split.tableVersion()) {
      Table table = load();

      ChangeReader reader =
          new ChangeReader(
              new Store(table.io(), Renewal.through(spec.loader()), Limits.NONE),
              planned == null ? describe(table) : planned,
              indexes);
      loaded = new Loaded(table, split.tableVersion(), reader);
    }
    return loaded.reader;
  }

  /** One of the window's snapshots that the table has lost. */
  synchronized Optional<Long> expired(WindowHeader window) {
    Table table = load();
    return Stream.of(window.from(), window.to())
        .filter(id -> id != null && table.snapshot(id) == null)
        .findFirst();
  }

  @Override
  public void close() throws IOException {
    try (indexes) {
      loader.close();
    }
  }

  private ReadSpec describe(Table table) {
    spec.check(table);
    return spec.shape().readSpec(table);
  }

  private Table load() {
    return ChangelogSpec.load(loader, spec.tableName());
  }
}
