package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.table.CatalogNamespace;
import io.icewake.sink.internal.table.NamespaceAddress;
import java.util.Map;
import org.apache.iceberg.catalog.SupportsNamespaces;

/** Gives a namespace of the source its like in the target. */
record NamespaceCopy(
    TreePass pass, TreePath path, NamespaceAddress source, NamespaceAddress target) {

  void follow() {
    boolean exists = target.exists();
    Map<String, String> wanted = source.properties();
    Map<String, String> present = exists ? target.properties() : Map.of();
    PropertyMerge merge =
        PropertyMerge.of(id(source, wanted), wanted, id(target, present), present);
    boolean keepsProperties = target.keepsProperties();
    if (!keepsProperties && merge.changes()) {
      pass.warn(
          "The target has no place for the properties of some namespaces, so they are left out.");
    }

    // A source without properties says nothing about those that the target has from elsewhere.
    boolean updates =
        keepsProperties
            && source.keepsProperties()
            && (merge.changes() || !merge.next().seen().equals(merge.base().seen()));
    if ((!exists || updates) && pass.mayWrite(path)) {
      apply(merge, exists, updates);
    }
    merge.warning(target.name()).ifPresent(line -> pass.listener().warned(source.name(), line));
  }

  private void apply(PropertyMerge merge, boolean exists, boolean updates) {
    if (pass.writes()) {
      target.create(merge.set());
      if (updates && target instanceof CatalogNamespace namespace) {
        write(namespace, merge);
      }
    }
    String what = (exists ? "the properties of " : "the namespace ") + target.name();
    pass.listener()
        .changed(
            source.name(),
            (exists ? "update " : "create ") + what,
            (exists ? "updated " : "created ") + what);
  }

  /** No catalog makes these one commit. The mark is last, so that a crash leaves work to redo. */
  private static void write(CatalogNamespace target, PropertyMerge merge) {
    target.call(
        (catalog, namespace) -> {
          SupportsNamespaces namespaces = (SupportsNamespaces) catalog;
          if (!merge.removed().isEmpty()) {
            namespaces.removeProperties(namespace, merge.removed());
          }
          if (!merge.set().isEmpty()) {
            namespaces.setProperties(namespace, merge.set());
          }
          merge.checkAgainst(namespaces.loadNamespaceMetadata(namespace));
          return namespaces.setProperties(namespace, merge.next().asProperties());
        });
  }

  /** A namespace has no uuid, and its catalog's name is only that in one config file. */
  private static String id(NamespaceAddress namespace, Map<String, String> properties) {
    return properties.getOrDefault("location", namespace.name());
  }
}
