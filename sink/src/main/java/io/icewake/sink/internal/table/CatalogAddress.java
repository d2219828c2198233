package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.table.CatalogService;
import io.icewake.source.internal.table.LockedOperations;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/** A table in a catalog. */
final class CatalogAddress implements TableAddress {
  private static final long serialVersionUID = 1L;

  private final SharedCatalog catalog;
  // TableIdentifier is not serializable, and its text form is ambiguous for names with dots.
  private final String[] namespace;
  private final String table;
  private final boolean isTarget;
  private final @Nullable String location;

  CatalogAddress(
      SharedCatalog catalog,
      TableIdentifier identifier,
      boolean isTarget,
      @Nullable String location) {
    this.catalog = catalog;
    this.namespace = identifier.namespace().levels();
    this.table = identifier.name();
    this.isTarget = isTarget;
    this.location = location;
  }

  @Override
  public String name() {
    return catalog.qualify(identifier());
  }

  @Override
  public Table load() {
    try {
      return LockedOperations.guard(catalog.load(identifier(), this::find));
    } catch (NoSuchNamespaceException e) {
      throw new NoSuchTableException(e, "Table does not exist: %s", name());
    }
  }

  /** Where there is no table d.history, Iceberg goes on to look for the history of a table d. */
  private Table find(Catalog open) {
    if (MetadataTableType.from(table) == null) {
      return open.loadTable(identifier());
    }
    try {
      Table found = open.loadTable(identifier());
      if (!isTarget || !(found instanceof BaseMetadataTable)) {
        return found;
      }
    } catch (NoSuchTableException e) {
      throw e;
    } catch (RuntimeException e) {
      // Either look may have failed. A server can answer anything to a name without a namespace.
      if (open.listTables(Namespace.of(namespace)).contains(identifier())) {
        throw e;
      }
    }
    throw new NoSuchTableException("Table does not exist: %s", name());
  }

  @Override
  public Table create(Schema columns, Map<String, String> properties) {
    return LockedOperations.guard(catalog.call(open -> creation(open).create(columns, properties)));
  }

  @Override
  public Optional<Table> draft(TableSeed seed) {
    return catalog.call(
        open ->
            open instanceof RESTCatalog
                ? Optional.of(new Registration(creation(open), seed).draft())
                : Optional.empty());
  }

  @Override
  public TableAddress asTarget(@Nullable String typed) {
    // A copy on a cluster must not resolve a local path again.
    return isTarget
        ? this
        : new CatalogAddress(catalog, identifier(), true, TargetLocations.resolve(typed));
  }

  @Override
  public Optional<String> askedLocation() {
    return Optional.ofNullable(location);
  }

  @Override
  public Optional<String> checkCreation() {
    return catalog.call(open -> creation(open).check());
  }

  @Override
  public boolean takesCommits() {
    return catalog.takesCommits(identifier());
  }

  @Override
  public CatalogService service() {
    return catalog.call(CatalogService::of);
  }

  @Override
  public Hold hold() {
    return catalog.hold();
  }

  @Override
  public TableLoader loader() {
    return new AddressLoader(this);
  }

  private CatalogCreation creation(Catalog open) {
    return new CatalogCreation(catalog, open, identifier(), location);
  }

  private TableIdentifier identifier() {
    return TableIdentifier.of(Namespace.of(namespace), table);
  }

  @Override
  public String toString() {
    return name();
  }
}
