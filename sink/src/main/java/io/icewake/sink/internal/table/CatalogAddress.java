package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.table.CommitLock;
import io.icewake.source.internal.table.Locations;
import io.icewake.source.internal.table.LockedOperations;
import java.util.Arrays;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.hadoop.HadoopCatalog;

/** A table in a catalog. */
final class CatalogAddress implements TableAddress {
  private static final long serialVersionUID = 1L;

  private final SharedCatalog catalog;
  // TableIdentifier is not serializable, and its text form is ambiguous for names with dots.
  private final String[] namespace;
  private final String table;

  CatalogAddress(SharedCatalog catalog, TableIdentifier identifier) {
    this.catalog = catalog;
    this.namespace = identifier.namespace().levels();
    this.table = identifier.name();
  }

  @Override
  public String name() {
    return catalog.qualify(identifier());
  }

  @Override
  public Table load() {
    try {
      return LockedOperations.guard(catalog.load(identifier()));
    } catch (NoSuchNamespaceException e) {
      throw new NoSuchTableException(e, "Table does not exist: %s", name());
    }
  }

  @Override
  public Table create(Map<String, String> properties) {
    return LockedOperations.guard(catalog.call(open -> create(open, properties)));
  }

  private Table create(Catalog open, Map<String, String> properties) {
    if (open instanceof SupportsNamespaces namespaces) {
      createNamespace(namespaces, Namespace.of(namespace));
    }
    Catalog.TableBuilder builder =
        open.buildTable(identifier(), new Schema()).withProperties(properties);
    if (!(open instanceof HadoopCatalog)) {
      return builder.create();
    }
    Transaction creation = builder.createTransaction();
    String metadata = creation.table().location() + "/metadata";
    if (Locations.isOnLocalDisk(creation.table().io().newInputFile(metadata))) {
      // Under the lock the builder looks again, and so reports a lost race as an existing table.
      CommitLock.holding(Locations.localPath(metadata), builder::create);
      return open.loadTable(identifier());
    }
    return builder.create();
  }

  private static void createNamespace(SupportsNamespaces catalog, Namespace namespace) {
    if (namespace.isEmpty() || catalog.namespaceExists(namespace)) {
      return;
    }
    String[] levels = namespace.levels();
    createNamespace(catalog, Namespace.of(Arrays.copyOf(levels, levels.length - 1)));
    try {
      catalog.createNamespace(namespace);
    } catch (RuntimeException failure) {
      // The replica of another table may have been first. The JDBC catalog then fails on its key.
      if (!(failure instanceof AlreadyExistsException) && !catalog.namespaceExists(namespace)) {
        throw failure;
      }
    }
  }

  @Override
  public Hold hold() {
    return catalog.hold();
  }

  @Override
  public TableLoader loader() {
    return new AddressLoader(this);
  }

  private TableIdentifier identifier() {
    return TableIdentifier.of(Namespace.of(namespace), table);
  }

  @Override
  public String toString() {
    return name();
  }
}
