package io.icewake.sink.internal.table;

import io.icewake.source.internal.table.CatalogService;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.util.LocationUtil;

/** How catalogs differ in their namespaces. */
final class CatalogShapes {
  /** By name, as their jars may be absent. */
  private static final Set<String> FLAT =
      Set.of("org.apache.iceberg.hive.HiveCatalog", "org.apache.iceberg.aws.glue.GlueCatalog");

  private CatalogShapes() {}

  static boolean exists(Catalog catalog, Namespace namespace) {
    return namespace.isEmpty()
        || !(catalog instanceof SupportsNamespaces namespaces)
        || namespaces.namespaceExists(namespace);
  }

  static List<String> children(Catalog catalog, Namespace parent) {
    if (!(catalog instanceof SupportsNamespaces namespaces)
        || (!parent.isEmpty() && isFlat(catalog))) {
      return List.of();
    }
    // A server that knows no nesting may answer with its top level, whatever it is asked.
    return namespaces.listNamespaces(parent).stream()
        .filter(child -> child.length() == parent.length() + 1)
        .filter(
            child -> Arrays.equals(Arrays.copyOf(child.levels(), parent.length()), parent.levels()))
        .map(child -> child.level(parent.length()))
        .toList();
  }

  static boolean keepsProperties(Catalog catalog) {
    CatalogService service = CatalogService.of(catalog);
    return catalog instanceof SupportsNamespaces
        && service != CatalogService.HADOOP
        && service != CatalogService.S3_TABLES;
  }

  /**
   * @param derived those of its levels that come from the source, and not from the user
   */
  static Optional<String> flawOf(Catalog catalog, Namespace namespace, List<String> derived) {
    if (namespace.length() > 1 && isFlat(catalog)) {
      return Optional.of("the target's catalog has only one level of namespaces");
    } else if (derived.contains("")) {
      return Optional.of("a namespace needs a name");
    } else if (isJdbc(catalog) && derived.stream().anyMatch(level -> level.contains("."))) {
      return Optional.of("a JDBC catalog takes a dot in a namespace's name for another level");
    }
    return derived.stream().flatMap(level -> flawOfName(catalog, level).stream()).findFirst();
  }

  static Optional<String> flawOfName(Catalog catalog, String name) {
    return CatalogService.of(catalog) == CatalogService.HADOOP
            && !TargetLocations.isFolderName(name)
        ? Optional.of("a Hadoop catalog cannot make a folder named " + name)
        : Optional.empty();
  }

  static Optional<String> defaultLocation(Catalog catalog, TableIdentifier table) {
    if (!exists(catalog, table.namespace()) && !isJdbc(catalog)) {
      return Optional.empty();
    }
    if (catalog instanceof RESTCatalog rest) {
      return Optional.ofNullable(rest.loadNamespaceMetadata(table.namespace()).get("location"))
          .map(folder -> LocationUtil.stripTrailingSlash(folder) + "/" + table.name());
    }
    // Outside REST a transaction writes nothing yet. The name itself may still be taken.
    String suffix = "_" + UUID.randomUUID().toString().substring(0, 8);
    TableIdentifier free = TableIdentifier.of(table.namespace(), table.name() + suffix);
    String location = catalog.buildTable(free, new Schema()).createTransaction().table().location();
    return Optional.of(location.replace(suffix, ""));
  }

  private static boolean isFlat(Catalog catalog) {
    CatalogService service = CatalogService.of(catalog);
    return service == CatalogService.GLUE
        || service == CatalogService.S3_TABLES
        || FLAT.contains(catalog.getClass().getName())
        || FLAT.contains(catalog.getClass().getSuperclass().getName());
  }

  private static boolean isJdbc(Catalog catalog) {
    return catalog instanceof JdbcCatalog || catalog instanceof JdbcStandIn;
  }
}
