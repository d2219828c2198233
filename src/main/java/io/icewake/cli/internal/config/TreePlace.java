package io.icewake.cli.internal.config;

import io.icewake.source.internal.table.Locations;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;

/**
 * Where a tree of namespaces is, however it was named.
 *
 * @param home what holds it: a catalog, or the file systems
 */
public record TreePlace(Object home, List<String> levels) {
  private static final String FILES = "files";

  public static TreePlace folder(String typed) {
    return new TreePlace(
        FILES,
        Arrays.stream(Locations.resolve(typed).split("/", -1))
            .filter(level -> !level.isEmpty())
            .toList());
  }

  /** Two sections may name one catalog. Only in a JDBC catalog is the name a part of the key. */
  static TreePlace catalog(String name, Map<String, String> properties) {
    String type = properties.getOrDefault("type", "");
    String warehouse = properties.get(CatalogProperties.WAREHOUSE_LOCATION);
    if (type.equals("hadoop") && warehouse != null) {
      return folder(warehouse);
    }
    Object home = type.equals("rest") || type.equals("hive") ? properties : name;
    return new TreePlace(List.of(home), List.of());
  }

  TreePlace below(List<String> more) {
    return new TreePlace(home, Stream.concat(levels.stream(), more.stream()).toList());
  }

  public boolean contains(TreePlace other) {
    return home.equals(other.home) && Collections.indexOfSubList(other.levels, levels) == 0;
  }

  public boolean overlaps(TreePlace other) {
    return contains(other) || other.contains(this);
  }

  /** A catalog's properties hold secrets. */
  @Override
  public String toString() {
    return "TreePlace";
  }
}
