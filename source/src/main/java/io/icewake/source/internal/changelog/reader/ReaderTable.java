package io.icewake.source.internal.changelog.reader;

import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.spec.RowShape;
import io.icewake.source.internal.changelog.split.ChangeSplit;
import io.icewake.source.internal.changelog.split.WindowHeader;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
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
  private @Nullable ChangeReader reader;
  private int tableVersion;

  ReaderTable(ChangelogSpec spec) {
    this.spec = spec;
    this.loader = spec.loader().clone();
  }

  synchronized ChangeReader readerFor(ChangeSplit split) {
    if (reader == null || tableVersion != split.tableVersion()) {
      Table table = load();
      spec.check(table);
      RowShape shape = spec.shape();
      reader =
          new ChangeReader(
              table.io(), ReadSpec.of(table, shape.columns(), shape.tableSchema(), shape.filter()));
      tableVersion = split.tableVersion();
    }
    return reader;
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
    loader.close();
  }

  private Table load() {
    return ChangelogSpec.load(loader, spec.tableName());
  }
}
