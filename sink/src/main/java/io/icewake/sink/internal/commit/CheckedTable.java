package io.icewake.sink.internal.commit;

import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.file.CheckedFileIO;
import io.icewake.source.internal.store.Prefetch;
import io.icewake.source.internal.store.StoreOperations;
import io.icewake.source.internal.table.ForwardingOperations;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;

/** A table for a clean-up. */
public final class CheckedTable {
  private CheckedTable() {}

  /**
   * Its files fail when they are cut short, lest live files be taken for dead. Its manifest lists,
   * which Iceberg reads one by one, are fetched ahead.
   */
  public static Table of(Table table) {
    List<Prefetch.Wanted> lists = new ArrayList<>();
    table.snapshots().forEach(snapshot -> lists.add(Prefetch.Wanted.listOf(snapshot)));
    FileIO files = CheckedFileIO.of(new Prefetch(table.io()).mayRead(lists));
    return new BaseTable(
        new UntilPromoted(new StoreOperations(TableHandle.operations(table), files)), table.name());
  }

  /** Iceberg tries a clean-up again on whatever commit came first. */
  private record UntilPromoted(TableOperations table) implements ForwardingOperations {
    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
      if (Promotion.of(base.properties()).isPresent()) {
        throw new CancellationException("The replica was promoted");
      }
      table.commit(base, metadata);
    }
  }
}
