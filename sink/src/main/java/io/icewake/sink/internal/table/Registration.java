package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Faults;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a table into a REST catalog with its history. Updates cannot state a history exactly, but
 * a registered metadata file can. A catalog that will have none of it gets an empty table instead.
 */
record Registration(CatalogCreation creation, TableSeed seed) {
  private static final Logger LOG = LoggerFactory.getLogger(Registration.class);

  /** The metadata file brings the real columns, which a catalog might not take for a new table. */
  private static final Schema ANY_COLUMNS =
      new Schema(Types.NestedField.optional(1, "draft", Types.IntegerType.get()));

  Table draft() {
    Map<String, String> properties = new HashMap<>(seed.properties());
    properties.remove(TableProperties.FORMAT_VERSION);
    Table staged;
    try {
      staged = creation.stage(ANY_COLUMNS, properties);
    } catch (RuntimeException e) {
      passOverRejection(e, "stage");
      return creation.create(seed);
    }
    return new BaseTable(
        new DraftOperations(
            TableHandle.operations(staged), file -> register(file, staged.location())),
        creation.name());
  }

  private void register(String metadataFile, String location) {
    SharedCatalog shared = creation.shared();
    try {
      shared.call(
          catalog -> {
            try {
              return catalog.registerTable(creation.table(), metadataFile);
            } catch (RuntimeException e) {
              passOverRejection(e, "register");
              new CatalogCreation(shared, catalog, creation.table(), location).create(seed);
              throw new AlreadyExistsException(e, "%s was created empty", creation.name());
            }
          });
    } catch (AlreadyExistsException e) {
      throw new CommitFailedException(e, "Cannot register %s: it exists", creation.name());
    }
  }

  private void passOverRejection(RuntimeException failure, String doing) {
    if (failure instanceof AlreadyExistsException
        || Faults.classify(failure) != Faults.Kind.OTHER
        || Thread.currentThread().isInterrupted()) {
      throw failure;
    }
    LOG.debug(
        "The catalog will not {} {}: {}",
        doing,
        creation.name(),
        creation.shared().lineOf(failure));
  }
}
