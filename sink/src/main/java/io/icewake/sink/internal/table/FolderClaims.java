package io.icewake.sink.internal.table;

import static io.icewake.sink.internal.options.ReplicaOptions.TARGET_LOCATION;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Refusal;
import java.io.FileNotFoundException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * Keeps a new mirror out of the folder of a living table. It would take that table's files for its
 * own, and each one's expiry would delete the other's. A dropped table's files are there to be
 * used.
 */
record FolderClaims(SharedCatalog shared, Catalog catalog) {
  /** The catalog is searched only if a table has been in the folder. */
  void checkFree(String name, Table planned) {
    if (!hasHeldATable(planned)) {
      return;
    }
    Optional<TableIdentifier> owner =
        tablesBelow(Namespace.empty())
            .filter(
                other ->
                    readable(() -> List.of(catalog.loadTable(other).location()))
                        .anyMatch(
                            location -> TargetLocations.areSame(location, planned.location())))
            .filter(other -> !shared.qualify(other).equalsIgnoreCase(name))
            .findFirst();
    if (owner.isPresent()) {
      throw new Refusal(
          "Cannot create %s at %s, where %s has its files. Give another %s",
          name,
          TargetLocations.shown(planned.location()),
          shared.qualify(owner.get()),
          TARGET_LOCATION);
    }
  }

  private static boolean hasHeldATable(Table planned) {
    if (!(planned.io() instanceof SupportsPrefixOperations store)) {
      return true;
    }
    try {
      return StreamSupport.stream(
              store.listPrefix(planned.location() + "/metadata/").spliterator(), false)
          .anyMatch(file -> file.location().contains("metadata.json"));
    } catch (RuntimeException e) {
      return !(e.getCause() instanceof FileNotFoundException);
    }
  }

  private Stream<TableIdentifier> tablesBelow(Namespace namespace) {
    Stream<Namespace> children =
        catalog instanceof SupportsNamespaces namespaces
            ? readable(() -> namespaces.listNamespaces(namespace))
                .filter(child -> child.length() > namespace.length())
            : Stream.empty();
    return Stream.concat(
        namespace.isEmpty() ? Stream.empty() : readable(() -> catalog.listTables(namespace)),
        children.flatMap(this::tablesBelow));
  }

  /** Passes over what is broken, or not ours to read. */
  private static <T> Stream<T> readable(Supplier<List<T>> request) {
    try {
      return request.get().stream();
    } catch (RuntimeException e) {
      if (Faults.classify(e) == Faults.Kind.OUTAGE) {
        throw e;
      }
      return Stream.empty();
    }
  }
}
