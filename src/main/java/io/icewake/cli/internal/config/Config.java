package io.icewake.cli.internal.config;

import io.icewake.cli.internal.process.Logs;
import io.icewake.sink.internal.catalog.PatternScope;
import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.sink.internal.table.SharedCatalog;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Secrets;
import io.icewake.source.internal.base.Spelling;
import io.icewake.source.internal.table.Locations;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The config file, and with it the meaning of the names that users type. Every key is checked at
 * once, but a catalog's variables are needed only when it is used.
 */
public final class Config {
  private static final Pattern NAME_PART = Pattern.compile("`([^`]+)`|[^.`/]+");
  private static final Pattern DOTTED_NAME =
      Pattern.compile("(?:%1$s)(?:\\.(?:%1$s))*".formatted(NAME_PART));

  private final Path file;
  private final Variables variables;
  private final Map<String, CatalogSection> sections = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<ReplicationItem> replications = new ArrayList<>();
  private final Map<String, SharedCatalog> catalogs = new HashMap<>();
  private final List<ConfiguredCatalog> inUse = new ArrayList<>();
  private final List<Map.Entry<String, String>> settingsInUse = new ArrayList<>();
  private boolean debug;

  Config(Setting root, Map<String, String> environment, List<OptionDef<?>> options) {
    this.file = root.file();
    this.variables = new Variables(environment);
    for (Setting section : root.entries().values()) {
      switch (section.key()) {
        case "catalog" -> {
          Map<String, Setting> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
          section.entries().values().forEach(catalog -> catalog.addTo(names));
          names.forEach((name, catalog) -> sections.put(name, new CatalogSection(catalog)));
        }
        case "replications" ->
            section.items().forEach(item -> replications.add(new ReplicationItem(item, options)));
        // PyIceberg's own, so that one file can serve both.
        case "default-catalog", "max-workers", "legacy-current-snapshot-id" -> {}
        default ->
            throw options.stream().anyMatch(option -> option.key().equals(section.key()))
                ? section.refusal("move %s into an entry of replications", section.key())
                : section.unknown(List.of("catalog", "replications"));
      }
    }
  }

  /** The table that {@code catalog.namespace.table} or a folder names. */
  public TableAddress table(String typed) {
    List<String> parts = inCatalog(typed, 3, "catalog.namespace.table");
    if (parts.isEmpty()) {
      return TableAddresses.folder(typed);
    }
    return catalog(parts.get(0)).table(TableIdentifier.of(levels(parts)));
  }

  /** The namespace that {@code catalog.namespace} or a folder of tables names. */
  public NamespaceAddress namespace(String typed) {
    List<String> parts = inCatalog(typed, 2, "catalog.namespace");
    if (parts.isEmpty()) {
      return TableAddresses.folderOfTables(typed);
    }
    return catalog(parts.get(0)).namespace(Namespace.of(levels(parts)));
  }

  /**
   * The tables that {@code catalog.namespace.*} or {@code folder/*} names, if it has a wildcard.
   */
  public Optional<TablePattern> pattern(String typed) {
    String name = typed.strip();
    if (!hasWildcard(name) || isExistingPath(name)) {
      return Optional.empty();
    }
    String path = name.replaceFirst("/+$", "");
    boolean isTree = path.equals(PatternScope.TREE) || path.matches(".*[./]\\*\\*");
    List<String> parts =
        isTree ? inCatalog(name, 2, "catalog.**") : inCatalog(name, 3, "catalog.namespace.*");
    int cut = path.lastIndexOf(parts.isEmpty() ? '/' : '.');
    String parent = cut < 0 ? "." : path.substring(0, Math.max(cut, 1));
    if (hasWildcard(parent)) {
      throw new Refusal(
          "Cannot use %s: only the last name may have a wildcard. Take all namespaces with **, or"
              + " list one replication for each in %s",
          name, file);
    }
    NamespaceAddress namespace =
        parts.isEmpty()
            ? TableAddresses.folderOfTables(parent)
            : isTree ? tree(parent) : namespace(parent);
    return Optional.of(new TablePattern(namespace, path.substring(cut + 1)));
  }

  /** A pattern that ends in * or **, without that end. */
  public static String parentOf(String pattern) {
    String parent = pattern.strip().replaceFirst("\\.?\\*+/*$", "");
    return parent.isEmpty() ? "./" : parent;
  }

  /** As {@link #namespace}, where a catalog's name alone is that whole catalog. */
  public NamespaceAddress tree(String typed) {
    List<String> parts = inCatalog(typed, 1, "catalog or catalog.namespace");
    return parts.isEmpty()
        ? TableAddresses.folderOfTables(typed)
        : catalog(parts.get(0)).namespace(Namespace.of(levels(parts)));
  }

  /** Where that {@link #tree} is. */
  public TreePlace place(String typed) {
    List<String> parts = inCatalog(typed, 1, "catalog or catalog.namespace");
    if (parts.isEmpty()) {
      return TreePlace.folder(typed);
    }
    CatalogSection section = Objects.requireNonNull(sections.get(parts.get(0)));
    return TreePlace.catalog(section.name(), section.properties(variables))
        .below(List.of(levels(parts)));
  }

  /** The listed replications, with the flags in place of their own keys. */
  public List<ListedReplication> replications(Options flags) {
    debug = replications.stream().map(item -> item.asksForDebug(variables)).toList().contains(true);
    if (debug) {
      Logs.turnOn();
    }
    return replications.stream().map(item -> item.read(variables, flags)).toList();
  }

  /** Whether the listed replications are in use, and one of them has the key for it. */
  public boolean asksForDebug() {
    return debug;
  }

  /**
   * The message, or its real cause if it is about a table that a missing database cannot have. The
   * catalog cannot refuse by itself, since it does not know a source from a target that is new.
   */
  public synchronized String explain(String message) {
    return inUse.stream()
        .filter(catalog -> message.contains("Cannot find table " + catalog.name() + "."))
        .flatMap(
            catalog ->
                catalog.missingDatabase().stream()
                    .map(file -> Faults.describe(SqliteCatalog.missing(catalog.name(), file))))
        .findFirst()
        .orElse(message);
  }

  /** The message without the secrets of any catalog in use. */
  public synchronized String redact(String message) {
    return Secrets.of(settingsInUse.stream()).redact(message);
  }

  /** The parts of a name in a catalog, or none if the name is a folder's. */
  private List<String> inCatalog(String typed, int leastParts, String form) {
    String name = typed.strip();
    if (!DOTTED_NAME.matcher(name).matches()) {
      if (!name.contains("/") && sections.containsKey(name.replaceFirst("\\..*", ""))) {
        throw new Refusal("Cannot use %s: write %s, or ./%s for a folder", name, form, name);
      }
      return List.of();
    }
    List<String> parts =
        NAME_PART.matcher(name).results().map(part -> part.group().replace("`", "")).toList();
    boolean known = sections.containsKey(parts.get(0));
    if (known && parts.size() >= leastParts) {
      return parts;
    }
    if (isExistingPath(name) || (!known && parts.size() < leastParts)) {
      return List.of();
    }
    if (known) {
      throw new Refusal("Cannot use %s: write %s, or ./%s for a folder", name, form, name);
    }
    throw new Refusal(
        "Cannot find catalog %s in %s. %s For a folder, write ./%s",
        parts.get(0),
        file,
        sections.isEmpty()
            ? "Define it there, or name another file with --config."
            : "Did you mean " + Spelling.nearest(parts.get(0), sections.keySet()) + "?",
        name);
  }

  private synchronized SharedCatalog catalog(String typed) {
    CatalogSection section = Objects.requireNonNull(sections.get(typed));
    return catalogs.computeIfAbsent(
        section.name(),
        name -> {
          Map<String, String> properties = section.properties(variables);
          settingsInUse.addAll(Map.copyOf(properties).entrySet());
          settingsInUse.addAll(Map.copyOf(variables.used()).entrySet());
          ConfiguredCatalog catalog = ConfiguredCatalog.of(name, properties);
          inUse.add(catalog);
          return new SharedCatalog(name, catalog, Secrets.of(settingsInUse.stream()));
        });
  }

  private static String[] levels(List<String> parts) {
    return parts.subList(1, parts.size()).toArray(String[]::new);
  }

  private static boolean hasWildcard(String name) {
    return name.contains("*") || name.contains("?");
  }

  private static boolean isExistingPath(String name) {
    return Locations.isLocal(name) && Files.exists(Path.of(Locations.resolve(name)));
  }
}
