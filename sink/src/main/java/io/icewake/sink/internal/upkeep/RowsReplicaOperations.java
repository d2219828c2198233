package io.icewake.sink.internal.upkeep;

import io.icewake.sink.internal.replica.Mode;
import io.icewake.sink.internal.replica.ReplicaMode;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.file.CheckedFileIO;
import java.util.Optional;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Refreshes by loading the table again, since a Hadoop table cannot refresh from a version whose
 * metadata file has been removed. Each load checks the mode: the replica may have been made anew.
 */
final class RowsReplicaOperations implements TableOperations {
  private final TableAddress address;
  private volatile TableOperations loaded;

  RowsReplicaOperations(TableAddress address) {
    this.address = address;
    this.loaded = load(address);
  }

  private static TableOperations load(TableAddress address) {
    Table table = address.load();
    ValidationException.check(
        !ReplicaMode.of(table).equals(Optional.of(Mode.FILES)),
        "Cannot compact %s: it is a files-mode replica",
        address.name());
    return ((HasTableOperations) table).operations();
  }

  @Override
  public TableMetadata current() {
    return loaded.current();
  }

  @Override
  public TableMetadata refresh() {
    loaded = load(address);
    return current();
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    loaded.commit(base, metadata);
  }

  @Override
  public FileIO io() {
    return CheckedFileIO.of(loaded.io());
  }

  @Override
  public EncryptionManager encryption() {
    return loaded.encryption();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return loaded.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return loaded.locationProvider();
  }

  @Override
  public boolean requireStrictCleanup() {
    return loaded.requireStrictCleanup();
  }
}
