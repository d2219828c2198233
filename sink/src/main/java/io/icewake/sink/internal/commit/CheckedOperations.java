package io.icewake.sink.internal.commit;

import io.icewake.source.internal.file.CheckedFileIO;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table whose files fail when they are cut short, lest a clean-up take live files for dead. */
public record CheckedOperations(TableOperations table) implements TableOperations {
  public static Table of(Table table) {
    return new BaseTable(
        new CheckedOperations(((HasTableOperations) table).operations()), table.name());
  }

  @Override
  public FileIO io() {
    return CheckedFileIO.of(table.io());
  }

  @Override
  public TableMetadata current() {
    return table.current();
  }

  @Override
  public TableMetadata refresh() {
    return table.refresh();
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    table.commit(base, metadata);
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return table.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return table.locationProvider();
  }
}
