package io.icewake.sink.random;

import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableSeed;
import io.icewake.sink.random.InjectedFaults.Access;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.table.ForwardingOperations;
import io.icewake.testing.TestTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.io.FileIO;

/** A table whose catalog and storage fail when a history's {@link InjectedFaults} say so. */
record FaultyAddress(TableAddress address, UUID faultsId) implements TableAddress {
  @Override
  public String name() {
    return address.name();
  }

  @Override
  public Table load() {
    InjectedFaults.of(faultsId).checkUnchecked(Access.LOAD);
    return wrap(address.load());
  }

  @Override
  public Table create(Schema columns, Map<String, String> properties) {
    Map<String, String> quick = new HashMap<>(properties);
    quick.putAll(TestTable.QUICK);
    InjectedFaults.of(faultsId).commit(() -> address.create(columns, quick));
    return load();
  }

  @Override
  public Optional<Table> draft(TableSeed seed) {
    return address.draft(seed).map(this::wrap);
  }

  @Override
  public Hold hold() {
    return address.hold();
  }

  @Override
  public TableLoader loader() {
    return address.loader();
  }

  private Table wrap(Table table) {
    TableOperations real = ((HasTableOperations) table).operations();
    return new BaseTable(
        new Operations(real, new FaultyFileIO(real.io(), faultsId), InjectedFaults.of(faultsId)),
        name());
  }

  private record Operations(TableOperations table, FileIO io, InjectedFaults faults)
      implements ForwardingOperations {
    @Override
    public TableMetadata refresh() {
      faults.checkUnchecked(Access.LOAD);
      return table.refresh();
    }

    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
      faults.commit(() -> table.commit(base, metadata));
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
      return this;
    }
  }
}
