package io.icewake.benchmarks.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.benchmarks.data.Dataset;
import io.icewake.benchmarks.data.Digest;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Orders;
import io.icewake.cli.Icewake;
import io.icewake.stores.Proxy;
import io.icewake.stores.S3Server;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;

/** What a job costs that follows many tables of a REST catalog on S3, once all have caught up. */
public final class IdleTables {
  private static final String TOKEN = "token";
  private static final int INTERVALS = 2;

  /**
   * At the default, the servers on the same cores could not answer a round of 2,000 tables in time.
   */
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  private IdleTables() {}

  public static Map<String, Double> measure(Bench bench) throws Exception {
    int tables = Dataset.scaled(2000, bench.scale());
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String uri = "http://127.0.0.1:" + port;
    try (DistantStore store = new DistantStore(bench.scratch().resolve("store"));
        Proxy catalog = new Proxy(uri)) {
      store.proxy().delay(Duration.ZERO);
      startCatalog(bench, port, store.uri());
      Catalog direct = CatalogUtil.buildIcebergCatalog("direct", settings(uri, store.uri()), null);
      ((SupportsNamespaces) direct).createNamespace(Namespace.of("db"));
      Digest rows = create(direct, tables);
      Map<String, Double> figures = follow(bench, tables, catalog, store.proxy());
      for (int table = 0; table < tables; table++) {
        Oracle.rows(direct.loadTable(TableIdentifier.of("copy", "t" + table)))
            .check("the rows of a replica", rows);
      }
      return figures;
    }
  }

  /** All tables have the same file. */
  private static Digest create(Catalog catalog, int tables) {
    Table first = catalog.createTable(TableIdentifier.of("db", "t0"), Orders.SCHEMA);
    Orders.load(first, 1, 1);
    DataFile file = Oracle.plan(first.newScan()).get(0).file();
    for (int table = 1; table < tables; table++) {
      Transaction creation =
          catalog.newCreateTableTransaction(TableIdentifier.of("db", "t" + table), Orders.SCHEMA);
      creation.newFastAppend().appendFile(file).commit();
      creation.commitTransaction();
    }
    return Oracle.rows(first);
  }

  private static Map<String, Double> follow(Bench bench, int tables, Proxy catalog, Proxy store)
      throws Exception {
    Path config =
        Files.writeString(
            bench.scratch().resolve("icewake.yaml"),
            "catalog:\n" + DistantStore.yaml("lake", settings(catalog.uri(), store.uri())));
    Path output = bench.scratch().resolve("output");
    List<String> command =
        List.of(
            "-Xmx1g",
            Icewake.class.getName(),
            "replicate",
            "lake.db.*",
            "lake.copy",
            "--config=" + config);
    Java.run(with(command, "--once"), output);
    Process job =
        Java.start(
            Java.CLASS_PATH,
            with(command, "--interval=" + INTERVAL.toSeconds() + "s"),
            Redirect.to(output.toFile()));
    Patience.await(Duration.ofSeconds(1), () -> Files.readAllLines(output).size() >= tables);
    Thread.sleep(INTERVAL.toMillis() * 3 / 2);
    catalog.reset();
    store.reset();
    Thread.sleep(INTERVALS * INTERVAL.toMillis());
    double requests = catalog.requests().size() + store.requests().size();
    double heap = liveBytes(job);
    job.destroy();
    job.waitFor();
    return Map.of("tables", (double) tables, "requests", requests / INTERVALS, "heap", heap);
  }

  /** The last line of a histogram is the total of all that a collection left. */
  private static long liveBytes(Process job) throws IOException {
    Process histogram =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                Long.toString(job.pid()),
                "GC.class_histogram")
            .start();
    String lines = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
    return Long.parseLong(lines.substring(lines.lastIndexOf(' ') + 1));
  }

  /** It ends with this JVM. */
  private static void startCatalog(Bench bench, int port, String store) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                Java.CHECKOUT.resolve(".ci/services/rest/RestServer.java").toString(),
                String.valueOf(port),
                TOKEN,
                "uri=jdbc:sqlite:"
                    + bench.scratch().resolve("catalog.db")
                    + "?busy_timeout=30000&journal_mode=WAL",
                "warehouse=s3://source",
                "io-impl=org.apache.iceberg.aws.s3.S3FileIO"));
    S3Server.settings(store, S3Server.ADMIN)
        .forEach((key, value) -> arguments.add(key + "=" + value));
    Path output = bench.scratch().resolve("catalog.log");
    Java.start(
        Files.readString(DistantStore.INSTALLED.resolve("rest.classpath")).strip(),
        arguments,
        Redirect.to(output.toFile()));
    Patience.await(Duration.ofMillis(100), () -> Files.readString(output).contains("Server ready"));
  }

  private static Map<String, String> settings(String catalog, String store) {
    Map<String, String> settings = new HashMap<>(S3Server.settings(store, S3Server.ADMIN));
    settings.putAll(
        Map.of(
            "type",
            "rest",
            "uri",
            catalog,
            "token",
            TOKEN,
            "io-impl",
            "org.apache.iceberg.aws.s3.S3FileIO"));
    return settings;
  }

  private static List<String> with(List<String> command, String option) {
    return Stream.concat(command.stream(), Stream.of(option)).toList();
  }
}
