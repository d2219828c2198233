package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.table.CatalogNamespace;
import io.icewake.source.internal.base.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewVersion;

/** Reads the views of a namespace. */
final class CatalogViews {
  private CatalogViews() {}

  /** Nothing if its catalog has no views. */
  static Optional<List<String>> names(CatalogNamespace in) {
    return in.call(
        (catalog, namespace) -> {
          if (!(catalog instanceof ViewCatalog views)) {
            return Optional.empty();
          }
          try {
            return Optional.of(
                namespace.isEmpty()
                    ? List.of()
                    : views.listViews(namespace).stream()
                        .map(TableIdentifier::name)
                        .sorted()
                        .toList());
          } catch (NoSuchNamespaceException e) {
            return Optional.of(List.of());
          } catch (UnsupportedOperationException e) {
            return Optional.empty();
          }
        });
  }

  /**
   * @throws UnsupportedOperationException if the catalog has no views
   */
  static Optional<View> load(Catalog catalog, TableIdentifier view) {
    if (!(catalog instanceof ViewCatalog views)) {
      throw new UnsupportedOperationException("No views");
    }
    try {
      return Optional.of(views.loadView(view));
    } catch (NoSuchViewException | NoSuchNamespaceException e) {
      return Optional.empty();
    }
  }

  static boolean exists(CatalogNamespace in, String name) {
    return in.call(
        (catalog, namespace) -> {
          try {
            return catalog instanceof ViewCatalog views
                && views.viewExists(TableIdentifier.of(namespace, name));
          } catch (RuntimeException e) {
            // A catalog without views may answer anything. If it is away, the next request tells.
            return false;
          }
        });
  }

  /** All that a version means to a reader, as text to compare. */
  static String definition(View view, ViewVersion version) {
    return List.of(
            new TreeMap<>(queries(version)),
            String.valueOf(version.defaultCatalog()),
            List.of(version.defaultNamespace().levels()),
            SchemaParser.toJson(new Schema(schema(view, version).columns())))
        .toString();
  }

  static Schema schema(View view, ViewVersion version) {
    return Objects.requireNonNull(view.schemas().get(version.schemaId()));
  }

  /** The SQL by its dialect. */
  static Map<String, String> queries(ViewVersion version) {
    Map<String, String> queries = new LinkedHashMap<>();
    for (Object representation : version.representations()) {
      if (!(representation instanceof SQLViewRepresentation query)) {
        throw new Refusal("Cannot copy a view that is defined other than by SQL. Exclude it");
      }
      queries.put(query.dialect(), query.sql());
    }
    return queries;
  }
}
