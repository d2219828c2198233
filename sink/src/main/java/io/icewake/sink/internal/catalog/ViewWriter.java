package io.icewake.sink.internal.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.apache.iceberg.view.ViewProperties;
import org.apache.iceberg.view.ViewVersion;

/**
 * Brings a view to the versions of its source. Where the client writes a view's metadata, that is
 * replaced whole. A REST catalog is given the versions one by one, and numbers them itself.
 */
record ViewWriter(View source, PropertyMerge merge) {
  /** The definition's name in a mark. No property of such a name is carried. */
  static final String DEFINITION = "icewake.definition";

  private static final String MAY_DROP_DIALECT = ViewProperties.REPLACE_DROP_DIALECT_ALLOWED;

  void create(Catalog catalog, TableIdentifier name, Optional<String> location) {
    List<ViewVersion> history = history();
    boolean replays = catalog instanceof RESTCatalog;
    ViewVersion first = replays ? history.get(0) : source.currentVersion();
    ViewBuilder builder =
        ((ViewCatalog) catalog)
            .buildView(name)
            .withSchema(CatalogViews.schema(source, first))
            .withDefaultCatalog(first.defaultCatalog())
            .withDefaultNamespace(first.defaultNamespace())
            .withProperties(propertiesAt(first))
            .withLocation(location.orElse(null));
    CatalogViews.queries(first).forEach(builder::withQuery);
    View target = builder.create();
    if (replays) {
      replay(target, history.subList(1, history.size()));
    } else {
      replaceWhole(target);
    }
  }

  void update(View target) {
    // The history of a view that is no copy of this very source is not ours to replace.
    boolean isCopy =
        merge.base().equals(SyncMark.in(target.properties()))
            && merge.base().origin().equals(merge.next().origin());
    if (isCopy && ViewEdit.takesWholeMetadata(target) && hasNoVersionOfItsOwn(target)) {
      replaceWhole(target);
      return;
    }
    List<ViewVersion> history = history();
    int reached =
        history.stream()
            .map(version -> CatalogViews.definition(source, version))
            .toList()
            .lastIndexOf(CatalogViews.definition(target, target.currentVersion()));
    int last = history.size() - 1;
    if (reached == last) {
      ViewEdit.of(target).properties(propertiesAt(history.get(last)), merge.removed()).commit();
    } else {
      replay(target, history.subList(reached < 0 ? last : reached + 1, history.size()));
    }
  }

  /** Versions that are older than all of the source's have only expired there. */
  private boolean hasNoVersionOfItsOwn(View target) {
    Set<String> known = new HashSet<>();
    long oldest = Long.MAX_VALUE;
    for (ViewVersion version : source.versions()) {
      known.add(CatalogViews.definition(source, version));
      oldest = Math.min(oldest, version.timestampMillis());
    }
    for (ViewVersion version : target.versions()) {
      if (version.timestampMillis() >= oldest
          && !known.contains(CatalogViews.definition(target, version))) {
        return false;
      }
    }
    return true;
  }

  private void replaceWhole(View target) {
    Map<String, String> properties = new HashMap<>(target.properties());
    properties.keySet().removeAll(merge.removed());
    properties.putAll(propertiesAt(source.currentVersion()));
    ViewEdit.copyOf(source, target)
        .properties(Map.of(), source.properties().keySet())
        .properties(properties, Set.of())
        .commit();
  }

  /** Each commit has its own mark, so that a later run goes on from any of them. */
  private void replay(View target, List<ViewVersion> versions) {
    for (ViewVersion version : versions) {
      Map<String, String> properties = propertiesAt(version);
      Set<String> removed = new HashSet<>(merge.removed());
      String allowed =
          removed.contains(MAY_DROP_DIALECT)
              ? null
              : properties.getOrDefault(
                  MAY_DROP_DIALECT, target.properties().get(MAY_DROP_DIALECT));
      // The source has allowed it at the time, and need not do so now.
      boolean permits =
          !Boolean.parseBoolean(allowed)
              && !CatalogViews.queries(version)
                  .keySet()
                  .containsAll(CatalogViews.queries(target.currentVersion()).keySet());
      if (permits) {
        properties.put(MAY_DROP_DIALECT, "true");
        removed.remove(MAY_DROP_DIALECT);
      }
      ViewEdit.of(target)
          .current(version, CatalogViews.schema(source, version))
          .properties(properties, removed)
          .commit();
      if (permits && allowed == null) {
        target.updateProperties().remove(MAY_DROP_DIALECT).commit();
      } else if (permits) {
        target.updateProperties().set(MAY_DROP_DIALECT, allowed).commit();
      }
    }
  }

  /** The versions in the order in which they were current, up to the one that is now. */
  private List<ViewVersion> history() {
    List<ViewVersion> history = new ArrayList<>();
    source.history().stream()
        .map(entry -> source.version(entry.versionId()))
        .filter(Objects::nonNull)
        .forEach(history::add);
    if (history.isEmpty() || !history.get(history.size() - 1).equals(source.currentVersion())) {
      history.add(source.currentVersion());
    }
    return history;
  }

  private Map<String, String> propertiesAt(ViewVersion version) {
    return merge.setWith(merge.next().with(DEFINITION, CatalogViews.definition(source, version)));
  }
}
