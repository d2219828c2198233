package io.icewake.sink.internal.table;

import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * A table that a REST catalog has only staged: it has a location and a store, and nobody sees it.
 * Its one commit registers it.
 *
 * @param staged kept, since its catalog closes the store of a table that is collected
 * @param register takes the location of the metadata file
 */
record DraftOperations(TableOperations staged, TableMetadata current, Consumer<String> register)
    implements TableOperations {
  DraftOperations(TableOperations staged, Consumer<String> register) {
    this(staged, TableMetadata.buildFrom(staged.current()).discardChanges().build(), register);
  }

  @Override
  public TableMetadata refresh() {
    return current();
  }

  /** The metadata must be written already, and know where. */
  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    register.accept(metadata.metadataFileLocation());
  }

  @Override
  public FileIO io() {
    return staged.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return staged.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return staged.locationProvider();
  }
}
