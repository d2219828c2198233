package io.icewake.cli.internal.config;

import io.icewake.source.internal.base.Spelling;
import io.icewake.source.internal.table.CatalogKeys;
import io.icewake.source.internal.table.Locations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.io.ResolvingFileIO;

/** One catalog of the config file. */
final class CatalogSection {
  /** Keys below this one reach the catalog unchecked. */
  private static final String UNCHECKED = "properties.";

  /** What the config file takes beside the properties of Iceberg's catalogs. */
  private static final List<String> OWN_KEYS =
      Stream.concat(Stream.of("type"), PyIcebergDialect.keys().stream()).toList();

  private static final List<String> TYPES =
      List.of("rest", "hive", "jdbc", "sql", "hadoop", "glue", "nessie", "bigquery");

  private final Setting section;
  private final Map<String, Setting> settings = new LinkedHashMap<>();

  CatalogSection(Setting section) {
    this.section = section;
    flatten("", section);
  }

  private void flatten(String prefix, Setting parent) {
    for (Setting child : parent.entries().values()) {
      String key = prefix + child.key();
      if (child.isMapping()) {
        flatten(key + ".", child);
      } else if (key.startsWith(UNCHECKED)) {
        child.renamed(key.substring(UNCHECKED.length())).addTo(settings);
      } else if (CatalogKeys.isKnown(key) || OWN_KEYS.contains(key) || key.startsWith("hadoop.")) {
        child.renamed(key).addTo(settings);
      } else if (key.startsWith("ssl.")) {
        throw child.refusal("%s is for Python: give Java a trust store through JAVA_OPTS", key);
      } else {
        throw child
            .renamed(key)
            .unknown(Stream.concat(CatalogKeys.listed().stream(), OWN_KEYS.stream()).toList());
      }
    }
  }

  String name() {
    return section.key();
  }

  /** The properties as Iceberg's Java library takes them. */
  Map<String, String> properties(Variables variables) {
    Map<String, String> properties = new TreeMap<>();
    settings.forEach((key, setting) -> properties.put(key, variables.expand(setting)));
    PyIcebergDialect.translate(properties);
    if (!properties.containsKey("catalog-impl")) {
      String type = type(properties);
      properties.put("type", type);
      complete(type, properties);
    } else if (properties.containsKey("type")) {
      throw section.refusal("catalog %s has both type and catalog-impl. Remove one", name());
    }
    if (properties.containsKey("s3.endpoint") && !variables.isSet("AWS_REGION")) {
      // Other stores than Amazon's need no region, but the client will not start without one.
      properties.putIfAbsent("client.region", "us-east-1");
    }
    return properties;
  }

  private String type(Map<String, String> properties) {
    String type = properties.getOrDefault("type", "").toLowerCase(Locale.ROOT);
    String uri = properties.getOrDefault("uri", "");
    if (TYPES.contains(type)) {
      return type.equals("sql") ? "jdbc" : type;
    } else if (!type.isEmpty()) {
      throw settings
          .getOrDefault("type", section)
          .refusal(
              "unknown catalog type %s. Did you mean %s?", type, Spelling.nearest(type, TYPES));
    } else if (uri.matches("https?://.*")) {
      return "rest";
    } else if (uri.startsWith("thrift://")) {
      return "hive";
    } else if (JdbcUri.accepts(uri)) {
      return "jdbc";
    }
    throw section.refusal("catalog %s needs a type: rest, hive, jdbc or hadoop", name());
  }

  private void complete(String type, Map<String, String> properties) {
    switch (type) {
      case "rest" -> {
        require(properties, "uri", "https?://.+", "https://HOST:PORT");
        // The client's own limits are three minutes.
        properties.putIfAbsent("rest.client.connection-timeout-ms", "10000");
        properties.putIfAbsent("rest.client.socket-timeout-ms", "60000");
      }
      case "hive" -> {
        require(properties, "uri", "thrift://.+", "thrift://HOST:9083");
        properties.putIfAbsent("io-impl", ResolvingFileIO.class.getName());
        // The client's own limit is three tries of ten minutes.
        properties.putIfAbsent("hive.metastore.connect.retries", "1");
        properties.putIfAbsent("hive.metastore.client.socket.timeout", "60s");
      }
      case "jdbc" -> {
        String uri = JdbcUri.translate(properties.getOrDefault("uri", ""), properties);
        properties.put("uri", uri);
        require(properties, "uri", "jdbc:.+", "jdbc:postgresql://HOST/DATABASE");
        resolveWarehouse(properties);
        String user = properties.get("user");
        if (user != null) {
          properties.putIfAbsent("jdbc.user", user);
        }
        if (uri.startsWith("jdbc:sqlite:") && !uri.contains("busy_timeout")) {
          properties.putIfAbsent("jdbc.busy_timeout", "30000");
        }
      }
      case "hadoop" -> resolveWarehouse(properties);
      default -> {}
    }
  }

  private void resolveWarehouse(Map<String, String> properties) {
    String warehouse = Locations.resolve(require(properties, "warehouse", ".+", "FOLDER or URI"));
    properties.put("warehouse", Locations.isLocal(warehouse) ? "file://" + warehouse : warehouse);
  }

  private String require(Map<String, String> properties, String key, String form, String example) {
    String value = properties.getOrDefault(key, "");
    if (!value.matches(form)) {
      throw settings
          .getOrDefault(key, section)
          .refusal("catalog %s needs '%s: %s'", name(), key, example);
    }
    return value;
  }
}
