package io.icewake.sink.internal.commit;

import io.icewake.source.internal.file.CheckedFileIO;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * Takes commits in memory, so that Iceberg's own operations can build up one change that is then
 * committed whole or not at all. A transaction would do, but it drops a schema change on retry.
 */
public final class StagedOperations implements TableOperations {
  private final @Nullable TableOperations storage;
  private TableMetadata metadata;

  /** For changes that write no file. */
  public StagedOperations(TableMetadata metadata) {
    this.metadata = metadata;
    this.storage = null;
  }

  StagedOperations(TableMetadata metadata, TableOperations storage) {
    this.metadata = metadata;
    this.storage = storage.temp(metadata);
  }

  public Table table() {
    return new BaseTable(this, "replica", report -> {});
  }

  public void change(Consumer<TableMetadata.Builder> change) {
    TableMetadata.Builder builder = TableMetadata.buildFrom(metadata);
    change.accept(builder);
    metadata = builder.build();
  }

  @Override
  public TableMetadata current() {
    return metadata;
  }

  @Override
  public TableMetadata refresh() {
    return metadata;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    metadata = updated;
  }

  @Override
  public FileIO io() {
    // A commit on a manifest that was cut short would drop the rest of its files for good.
    return CheckedFileIO.of(Objects.requireNonNull(storage).io());
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return Objects.requireNonNull(storage)
        .metadataFileLocation(OwnNames.of(metadata).tagged(fileName));
  }

  @Override
  public LocationProvider locationProvider() {
    return Objects.requireNonNull(storage).locationProvider();
  }
}
