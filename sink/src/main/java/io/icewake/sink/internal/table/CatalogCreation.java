package io.icewake.sink.internal.table;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.TARGET_LOCATION;

import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.table.BucketPaths;
import io.icewake.source.internal.table.CatalogService;
import io.icewake.source.internal.table.CommitLock;
import io.icewake.source.internal.table.LoadCheck;
import io.icewake.source.internal.table.Locations;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.jspecify.annotations.Nullable;

/**
 * Creates a table in a catalog. It is not staged, which Glue and S3 Tables would reject.
 *
 * @param asked the location that the user gave
 */
record CatalogCreation(
    SharedCatalog shared, Catalog catalog, TableIdentifier table, @Nullable String asked) {

  /** As {@link TableAddress#checkCreation}. */
  Optional<String> check() {
    if (catalog instanceof RESTCatalog rest
        && "server"
            .equalsIgnoreCase(rest.properties().get(RESTCatalogProperties.SCAN_PLANNING_MODE))) {
      throw LoadCheck.plannedByServer(name());
    }
    if (!RestEndpoints.createsTables(catalog, table)) {
      throw new Refusal(
          "Cannot create %s: its catalog creates no tables over REST. Create the table there first, or choose another target",
          name());
    }
    return Optional.ofNullable(location());
  }

  Table create(Schema columns, Map<String, String> properties) {
    return create(new TableSeed(columns, PartitionSpec.unpartitioned(), properties));
  }

  /** Has a REST catalog choose a location and hand out a store, and create no table. */
  Table stage(Schema columns, Map<String, String> properties) {
    createNamespace((SupportsNamespaces) catalog, table.namespace());
    Table staged =
        catalog
            .buildTable(table, columns)
            .withProperties(properties)
            .withLocation(location())
            .createTransaction()
            .table();
    // Fails if the catalog vends credentials only for tables that exist.
    boolean unused = staged.io().newInputFile(staged.location() + "/metadata/any").exists();
    new FolderClaims(shared, catalog).checkFree(name(), staged);
    return staged;
  }

  Table create(TableSeed seed) {
    String location = location();
    try {
      if (catalog instanceof SupportsNamespaces namespaces) {
        createNamespace(namespaces, table.namespace());
      }
      // In REST a draft has done this, and a Hadoop catalog has one table in each folder.
      if (Mode.MIRROR.toString().equals(seed.properties().get(MODE.markerKey()))
          && !(catalog instanceof RESTCatalog || catalog instanceof HadoopCatalog)) {
        new FolderClaims(shared, catalog)
            .checkFree(
                name(),
                catalog
                    .buildTable(table, seed.schema())
                    .withLocation(location)
                    .createTransaction()
                    .table());
      }
      return createAt(
          location,
          catalog
              .buildTable(table, seed.schema())
              .withPartitionSpec(seed.spec())
              .withProperties(seed.properties()));
    } catch (RuntimeException failure) {
      if (location == null
          && String.valueOf(failure.getMessage()).startsWith("Cannot derive default warehouse")) {
        // Glue's own API, with no warehouse.
        throw noLocation();
      } else if (String.valueOf(failure.getMessage()).startsWith("Warehouse location is not set")) {
        throw new Refusal(
            "Cannot create %s: a new Hive database needs a folder. Give the catalog a warehouse, or create the database first",
            name());
      } else if (isRejection(failure)) {
        throw rejected(failure, location);
      }
      throw failure;
    }
  }

  /** Null leaves it to the catalog, whose own choice may be the only one that it allows. */
  private @Nullable String location() {
    if (CatalogService.of(catalog) != CatalogService.GLUE) {
      return asked;
    }
    return asked != null ? TargetLocations.withPlainScheme(asked) : belowNamespace();
  }

  private String belowNamespace() {
    String folder;
    try {
      folder =
          ((SupportsNamespaces) catalog)
              .loadNamespaceMetadata(table.namespace())
              .getOrDefault("location", "");
    } catch (NoSuchNamespaceException e) {
      folder = "";
    }
    if (folder.isBlank()) {
      throw noLocation();
    }
    return TargetLocations.below(TargetLocations.withPlainScheme(folder), table.name());
  }

  private Table createAt(@Nullable String location, Catalog.TableBuilder builder) {
    if (location == null && !(catalog instanceof RESTCatalog)) {
      // Outside REST a transaction writes nothing yet, and tells what the catalog would choose.
      Table planned = builder.createTransaction().table();
      TargetLocations.refuseFlaw(BucketPaths.flawOf(planned.location(), planned.io()));
      if (catalog instanceof HadoopCatalog) {
        return createInFolder(planned, builder);
      }
    }
    try {
      return builder.withLocation(location).create();
    } catch (BadRequestException e) {
      if (location != null
          || !String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains("location")) {
        throw e;
      }
      // Like Glue, or Glue behind a proxy.
      return builder.withLocation(belowNamespace()).create();
    }
  }

  private Table createInFolder(Table planned, Catalog.TableBuilder builder) {
    String metadata = planned.location() + "/metadata";
    if (Locations.isOnLocalDisk(planned.io().newInputFile(metadata))) {
      // Under the lock the builder looks again, and so reports a lost race as an existing table.
      CommitLock.holding(Locations.localPath(metadata), builder::create);
      return catalog.loadTable(table);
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

  /** Whether the same request would get the same answer. */
  private boolean isRejection(RuntimeException failure) {
    if (failure instanceof Refusal) {
      return false;
    } else if (asked != null
        && ExceptionUtils.getRootCause(failure) instanceof UnsupportedFileSystemException) {
      return true;
    }
    return catalog instanceof RESTCatalog
        && (failure instanceof BadRequestException
            || failure instanceof ForbiddenException
            || failure instanceof IllegalArgumentException
            || failure instanceof UnsupportedOperationException);
  }

  private Refusal noLocation() {
    return new Refusal(
        "Cannot create %s: its catalog needs a location, and namespace %s has none. Give %s, or give the namespace one",
        name(), table.namespace(), TARGET_LOCATION.as("URI"));
  }

  private Refusal rejected(RuntimeException failure, @Nullable String location) {
    return new Refusal(
        "Cannot create %s: its catalog rejected it (%s). %s",
        name(),
        shared.lineOf(ExceptionUtils.getRootCause(failure)),
        location == null
            ? Phrase.of("Mend that, or choose another target")
            : Phrase.of("Mend that, or give another %s", TARGET_LOCATION));
  }

  String name() {
    return shared.qualify(table);
  }
}
