package io.icewake.cli.internal.config;

import io.icewake.sink.internal.table.JdbcStandIn;
import io.icewake.source.internal.base.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A catalog whose SQLite file is not there yet. The driver creates a file by connecting to it, so
 * this is empty, and unconnected, until something is written.
 */
final class SqliteCatalog
    implements Catalog, SupportsNamespaces, ViewCatalog, JdbcStandIn, AutoCloseable {
  private final String name;
  private final Path file;
  private final Supplier<JdbcCatalog> connect;
  private @Nullable JdbcCatalog connected;

  SqliteCatalog(String name, Path file, Supplier<JdbcCatalog> connect) {
    this.name = name;
    this.file = file;
    this.connect = connect;
    if (!Files.isDirectory(file.resolveSibling("."))) {
      throw missing(name, file);
    }
  }

  static Refusal missing(String name, Path file) {
    return new Refusal(
        "Cannot find %s, the database of catalog %s. Check the catalog's uri", file, name);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Table loadTable(TableIdentifier table) {
    if (!Files.exists(file)) {
      throw new NoSuchTableException("Table does not exist: %s", table);
    }
    return open().loadTable(table);
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    if (!Files.exists(file)) {
      throw missing(name, file);
    }
    return open().listTables(namespace);
  }

  @Override
  public List<Namespace> listNamespaces(Namespace parent) {
    return Files.exists(file) ? open().listNamespaces(parent) : List.of();
  }

  @Override
  public boolean namespaceExists(Namespace namespace) {
    return Files.exists(file) && open().namespaceExists(namespace);
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
    if (!Files.exists(file)) {
      throw new NoSuchNamespaceException("Namespace does not exist: %s", namespace);
    }
    return open().loadNamespaceMetadata(namespace);
  }

  @Override
  public void createNamespace(Namespace namespace, Map<String, String> metadata) {
    open().createNamespace(namespace, metadata);
  }

  @Override
  public TableBuilder buildTable(TableIdentifier table, Schema schema) {
    return open().buildTable(table, schema);
  }

  @Override
  public boolean dropTable(TableIdentifier table, boolean purge) {
    return open().dropTable(table, purge);
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    open().renameTable(from, to);
  }

  @Override
  public boolean dropNamespace(Namespace namespace) {
    return open().dropNamespace(namespace);
  }

  @Override
  public boolean setProperties(Namespace namespace, Map<String, String> properties) {
    return open().setProperties(namespace, properties);
  }

  @Override
  public boolean removeProperties(Namespace namespace, Set<String> properties) {
    return open().removeProperties(namespace, properties);
  }

  @Override
  public List<TableIdentifier> listViews(Namespace namespace) {
    return Files.exists(file) ? open().listViews(namespace) : List.of();
  }

  @Override
  public View loadView(TableIdentifier view) {
    if (!Files.exists(file)) {
      throw new NoSuchViewException("View does not exist: %s", view);
    }
    return open().loadView(view);
  }

  @Override
  public ViewBuilder buildView(TableIdentifier view) {
    return open().buildView(view);
  }

  @Override
  public boolean dropView(TableIdentifier view) {
    return open().dropView(view);
  }

  @Override
  public void renameView(TableIdentifier from, TableIdentifier to) {
    open().renameView(from, to);
  }

  @Override
  public void initialize(String unusedName, Map<String, String> unusedProperties) {
    // Both interfaces have a default. The catalog behind this one gets its properties as it opens.
  }

  @Override
  public synchronized void close() {
    if (connected != null) {
      connected.close();
    }
  }

  private synchronized JdbcCatalog open() {
    if (connected == null) {
      connected = connect.get();
    }
    return connected;
  }
}
