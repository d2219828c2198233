package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.table.CatalogService;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.jspecify.annotations.Nullable;

/** A namespace of a catalog, or with no levels the catalog itself. */
public final class CatalogNamespace implements NamespaceAddress {
  private static final long serialVersionUID = 2L;

  private final SharedCatalog catalog;
  private final String[] levels;
  private final boolean isTarget;
  private final @Nullable String location;

  /** How many of the levels the user named. The location is that namespace's. */
  private final int named;

  CatalogNamespace(SharedCatalog catalog, Namespace namespace) {
    this(catalog, namespace.levels(), false, null, namespace.length());
  }

  private CatalogNamespace(
      SharedCatalog catalog,
      String[] levels,
      boolean isTarget,
      @Nullable String location,
      int named) {
    this.catalog = catalog;
    this.levels = levels;
    this.isTarget = isTarget;
    this.location = location;
    this.named = named;
  }

  @Override
  public String name() {
    return levels.length == 0 ? catalog.name() : catalog.qualify(Namespace.of(levels));
  }

  @Override
  public List<String> tableNames() {
    // Most catalogs reject the question for their top.
    return levels.length == 0
        ? List.of()
        : list(Catalog::listTables).stream().map(TableIdentifier::name).sorted().toList();
  }

  @Override
  public List<String> namespaceNames() {
    return list(CatalogShapes::children).stream().distinct().sorted().toList();
  }

  @Override
  public NamespaceAddress child(String name) {
    return new CatalogNamespace(catalog, ArrayUtils.add(levels, name), isTarget, location, named);
  }

  @Override
  public boolean exists() {
    return call(CatalogShapes::exists);
  }

  @Override
  public void create(Map<String, String> properties) {
    // Iceberg's REST client asks the map for null, at which an immutable one throws.
    Map<String, String> kept = new HashMap<>(keepsProperties() ? properties : Map.of());
    call(
        (open, namespace) -> {
          createIn(open, namespace, kept);
          return true;
        });
  }

  @Override
  public boolean isLocatedByName() {
    return catalog.call(CatalogService::of) == CatalogService.HADOOP;
  }

  @Override
  public boolean keepsProperties() {
    return levels.length > 0 && catalog.call(CatalogShapes::keepsProperties);
  }

  @Override
  public Map<String, String> properties() {
    return keepsProperties()
        ? call((open, namespace) -> ((SupportsNamespaces) open).loadNamespaceMetadata(namespace))
        : Map.of();
  }

  @Override
  public Optional<String> flaw() {
    return call((open, namespace) -> CatalogShapes.flawOf(open, namespace, derivedLevels()));
  }

  @Override
  public Optional<String> flawFor(String name) {
    if (levels.length == 0) {
      return Optional.of("a table in a catalog needs a namespace");
    }
    return flaw().or(() -> catalog.call(open -> CatalogShapes.flawOfName(open, name)));
  }

  @Override
  public Hold hold() {
    return catalog.hold();
  }

  @Override
  public TableAddress table(String name) {
    return new CatalogAddress(catalog, identifier(name), isTarget, askedLocation(name));
  }

  /** The address of a target that is created at this location. */
  public TableAddress tableAt(String name, String folder) {
    return new CatalogAddress(catalog, identifier(name), true, folder);
  }

  /** Where a new table of this name would go, as far as that can be told without a write. */
  public Optional<String> usualLocation(String name) {
    return Optional.ofNullable(askedLocation(name))
        .or(() -> catalog.call(open -> CatalogShapes.defaultLocation(open, identifier(name))));
  }

  /** Renames a table, and creates its new namespace if need be. False if the catalog cannot. */
  public boolean rename(String table, CatalogNamespace into, String name) {
    into.create(Map.of());
    return catalog.call(
        open -> {
          try {
            open.renameTable(identifier(table), into.identifier(name));
            return true;
          } catch (UnsupportedOperationException e) {
            return false;
          }
        });
  }

  /** Runs a request. A failure comes out as one line that names the catalog and has no secret. */
  public <T> T call(BiFunction<Catalog, Namespace, T> request) {
    return catalog.call(open -> request.apply(open, Namespace.of(levels)));
  }

  @Override
  public NamespaceAddress asTarget(@Nullable String typed) {
    return isTarget
        ? this
        : new CatalogNamespace(catalog, levels, true, TargetLocations.resolve(typed), named);
  }

  private <T> List<T> list(BiFunction<Catalog, Namespace, List<T>> listing) {
    try {
      return call(listing);
    } catch (NoSuchNamespaceException e) {
      throw new Refusal("Cannot list the tables in %s: the namespace does not exist", name());
    }
  }

  private void createIn(Catalog open, Namespace namespace, Map<String, String> properties) {
    if (CatalogShapes.exists(open, namespace)) {
      return;
    }
    createIn(
        open,
        Namespace.of(Arrays.copyOf(namespace.levels(), namespace.length() - 1)),
        new HashMap<>());
    try {
      ((SupportsNamespaces) open).createNamespace(namespace, properties);
    } catch (RuntimeException failure) {
      if (String.valueOf(failure.getMessage()).startsWith("Warehouse location is not set")) {
        throw new Refusal(
            "Cannot create %s: a new Hive database needs a folder. Give the catalog a warehouse, or create the database first",
            name());
      }
      // The replica of a table may have been first.
      if (!CatalogShapes.exists(open, namespace)) {
        throw failure;
      }
    }
  }

  private @Nullable String askedLocation(String name) {
    if (location == null) {
      return null;
    }
    String folder = location;
    for (String level : derivedLevels()) {
      folder = TargetLocations.below(folder, level);
    }
    return TargetLocations.below(folder, name);
  }

  private List<String> derivedLevels() {
    return List.of(levels).subList(named, levels.length);
  }

  private TableIdentifier identifier(String name) {
    return TableIdentifier.of(Namespace.of(levels), name);
  }
}
