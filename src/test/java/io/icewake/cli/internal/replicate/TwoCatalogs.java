package io.icewake.cli.internal.replicate;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import picocli.CommandLine;

/** The SQLite catalogs {@code prod} and {@code dr}, and a config file with some more. */
final class TwoCatalogs implements AutoCloseable {
  final Path folder;
  final JdbcCatalog prod;
  final JdbcCatalog dr;
  private final Path config;

  TwoCatalogs(Path temporary) throws IOException {
    folder = temporary.toRealPath();
    prod = open("prod");
    dr = open("dr");
    config =
        Files.writeString(
            folder.resolve("icewake.yaml"),
            """
            catalog:
              prod: {uri: "%1$s", warehouse: "%3$s/prod"}
              dr: {uri: "%2$s", warehouse: "%3$s/dr"}
              fresh: {uri: "jdbc:sqlite:%3$s/fresh.db", warehouse: "%3$s/fresh", jdbc.schema-version: V1}
              old: {uri: "jdbc:sqlite:%3$s/old.db", warehouse: "%3$s/old"}
              paths: {type: hadoop, warehouse: "%3$s/lake/paths"}
            """
                .formatted(uri("prod"), uri("dr"), folder));
  }

  static TableIdentifier id(String dotted) {
    return TableIdentifier.parse(dotted);
  }

  /** A table of {@code prod} with a row and a folder of its own. */
  TestTable table(String name) {
    return table(id(name));
  }

  TestTable table(TableIdentifier name) {
    String own = UUID.randomUUID().toString();
    TestTable table =
        TestTable.of(
            prod.buildTable(name, TestTable.SCHEMA).withLocation(folder + "/prod/" + own).create());
    table.append(row(1, "eu", own));
    return table;
  }

  static void view(JdbcCatalog catalog, String name, String sql) {
    catalog
        .buildView(id(name))
        .withSchema(TestTable.SCHEMA)
        .withDefaultNamespace(id(name).namespace())
        .withQuery("spark", sql)
        .createOrReplace();
  }

  static String sql(JdbcCatalog catalog, String view) {
    return catalog.loadView(id(view)).sqlFor("spark").sql();
  }

  void rename(String from, String to) {
    prod.renameTable(id(from), id(to));
  }

  Table replica(String name) {
    return dr.loadTable(id(name));
  }

  void assertReplicated(String... names) {
    for (String name : names) {
      assertThat(StockReader.rows(replica(name)))
          .isEqualTo(StockReader.rows(prod.loadTable(id(name))));
    }
  }

  List<String> replicas(String... namespace) {
    return dr.listTables(Namespace.of(namespace)).stream().map(TableIdentifier::name).toList();
  }

  Invocation once(int code, Object... arguments) throws Exception {
    return Invocation.exits(code, command("--once", arguments));
  }

  Invocation follow(Object... arguments) {
    return Invocation.start(command("--interval=100ms", arguments));
  }

  Config names() {
    ConfigFileFlag flag = new ConfigFileFlag();
    new CommandLine(flag).parseArgs("--config", config.toString());
    return flag.load();
  }

  Path config() {
    return config;
  }

  @Override
  public void close() {
    prod.close();
    dr.close();
  }

  private Object[] command(String option, Object... arguments) {
    return Stream.concat(Stream.of("replicate", option, "--config", config), Stream.of(arguments))
        .toArray();
  }

  private String uri(String name) {
    return "jdbc:sqlite:" + folder.resolve(name + ".db") + "?synchronous=OFF&busy_timeout=30000";
  }

  private JdbcCatalog open(String name) {
    JdbcCatalog catalog = new JdbcCatalog();
    catalog.setConf(TestTable.hadoop());
    catalog.initialize(
        name,
        Map.of("uri", uri(name), "warehouse", folder + "/" + name, "jdbc.schema-version", "V1"));
    return catalog;
  }
}
