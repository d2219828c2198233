package io.icewake.services;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.stores.Fate;
import io.icewake.stores.Message;
import io.icewake.stores.Proxy;
import io.icewake.stores.S3Server;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/**
 * A REST catalog on S3, as one test sees it: through proxies of its own. The catalogs {@code from}
 * and {@code to} reach the store by different addresses, and so count as two stores.
 */
final class DistantLake implements AutoCloseable {
  private static final AtomicInteger TESTS = new AtomicInteger();
  private static final Pattern KEY = Pattern.compile("Credential=([^/]+)/");
  private static S3Server server;
  private static String catalogUri;
  private static Catalog direct;

  final Proxy from;
  final Proxy to;
  final Proxy catalog;
  final AtomicInteger rejections = new AtomicInteger();
  volatile boolean vendsForStagedTables = true;
  private final String namespace = "distant" + TESTS.incrementAndGet();
  private final Map<String, Map<String, String>> settings = new LinkedHashMap<>();

  DistantLake() throws Exception {
    startServers();
    from = new Proxy(server.uri());
    to = new Proxy(server.uri());
    catalog = new Proxy(catalogUri);
    settings.put("from", settings(catalog.uri(), from.uri()));
    settings.put("to", settings(catalog.uri(), to.uri()));
    ((SupportsNamespaces) direct).createNamespace(Namespace.of(namespace));
  }

  TestTable create(String name) {
    return TestTable.of(
        direct
            .buildTable(TableIdentifier.of(namespace, name), TestTable.SCHEMA)
            .withProperties(TestTable.QUICK)
            .create());
  }

  /** One file of about so many megabytes, which do not compress. */
  TestTable createLarge(String name, int megabytes) {
    TestTable table =
        TestTable.of(
            direct
                .buildTable(TableIdentifier.of(namespace, name), TestTable.SCHEMA)
                .withProperty(TableProperties.PARQUET_COMPRESSION, "uncompressed")
                .create());
    table.appendAll(
        IntStream.range(0, megabytes * 4)
            .mapToObj(id -> Rows.row(id, "eu", noise(id, 256 << 10)))
            .toList());
    return table;
  }

  /** One commit of so many files, each of one row. */
  static void appendFiles(TestTable table, int firstId, int files) {
    AppendFiles append = table.table().newAppend();
    for (int id = firstId; id < firstId + files; id++) {
      table.write(List.of(Rows.row(id, "eu", "a"))).forEach(append::appendFile);
    }
    table.commit(append);
  }

  static String noise(int seed, int length) {
    byte[] bytes = new byte[length / 4 * 3];
    new SplittableRandom(seed).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }

  Table load(String name) {
    return direct.loadTable(TableIdentifier.of(namespace, name));
  }

  /** Does not print the rows, which may be large. */
  void assertEqual(String replica, TestTable source) {
    assertThat(StockReader.rows(load(replica)).equals(source.rows()))
        .as("%s equals its source", replica)
        .isTrue();
  }

  void awaitEqual(Program job, String replica, TestTable source) {
    job.whileAlive()
        .ignoreException(NoSuchTableException.class)
        .untilAsserted(() -> assertEqual(replica, source));
  }

  /** The keys of the uploads that are neither complete nor aborted. */
  List<String> openUploads() {
    return server
        .client()
        .listMultipartUploads(request -> request.bucket("source"))
        .uploads()
        .stream()
        .map(MultipartUpload::key)
        .filter(key -> key.startsWith(namespace + "/"))
        .toList();
  }

  /** Changes a setting of {@code from} or {@code to}. */
  void set(String side, String key, String value) {
    settings.get(side).put(key, value);
  }

  String name(String side, String table) {
    return side + "." + namespace + "." + table;
  }

  Path config() throws IOException {
    StringBuilder yaml = new StringBuilder("catalog:\n");
    settings.forEach((name, properties) -> yaml.append(Lake.yaml(name, properties)));
    return Files.writeString(Workspace.folder("distant").resolve(namespace + ".yaml"), yaml);
  }

  Object[] replicate(String source, String target, Object... options) throws IOException {
    return Stream.concat(
            Stream.of("replicate", "--config", config(), name("from", source), name("to", target)),
            Stream.of(options))
        .toArray();
  }

  /**
   * From now on the config has no keys. Each load of a table that asks gets new ones, which the
   * store rejects after their life. There is no endpoint to refresh them at.
   */
  void vendKeys(Duration life, boolean tellsTheirEnd) {
    settings.values().forEach(side -> side.keySet().removeIf(key -> key.contains("access-key")));
    Map<String, Long> ends = new ConcurrentHashMap<>();
    AtomicInteger vended = new AtomicInteger();
    catalog.rule(
        request ->
            !request.header("X-Iceberg-Access-Delegation").contains("vended-credentials")
                ? Fate.Plain.PASS
                : new Fate.Rewrite(
                    answer -> {
                      if (!answer.contains(
                          vendsForStagedTables ? "\"table-uuid\"" : "\"metadata-location\"")) {
                        return answer;
                      }
                      String key =
                          S3Server.VENDED + vended.getAndIncrement() % S3Server.VENDED_KEYS;
                      long end = System.currentTimeMillis() + life.toMillis();
                      ends.put(key, end);
                      return """
                          {"storage-credentials": [{"prefix": "s3://source", "config": {%s
                            "s3.access-key-id": "%s", "s3.secret-access-key": "%s"}}],
                          """
                              .formatted(
                                  tellsTheirEnd
                                      ? "\"s3.session-token-expires-at-ms\": \"" + end + "\","
                                      : "",
                                  key,
                                  S3Server.SECRET)
                          + answer.substring(1);
                    }));
    Function<Message, Fate> check =
        request -> {
          Matcher key = KEY.matcher(request.header("Authorization"));
          if (key.find() && System.currentTimeMillis() < ends.getOrDefault(key.group(1), 0L)) {
            return Fate.Plain.PASS;
          }
          rejections.incrementAndGet();
          return new Fate.Refuse(400, "ExpiredToken", "The provided token has expired.");
        };
    from.rule(check);
    to.rule(check);
  }

  void reset() {
    Stream.of(from, to, catalog).forEach(Proxy::reset);
  }

  @Override
  public void close() throws IOException {
    from.close();
    to.close();
    catalog.close();
  }

  private static Map<String, String> settings(String uri, String endpoint) {
    Map<String, String> settings = new LinkedHashMap<>(S3Server.settings(endpoint, S3Server.ADMIN));
    settings.putAll(Map.of("type", "rest", "uri", uri, "token", Servers.SECRET));
    return settings;
  }

  private static void startServers() throws Exception {
    if (direct != null) {
      return;
    }
    server = new S3Server(Workspace.INSTALLED, Workspace.folder("distant-s3"));
    int port = Workspace.freePort();
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                port,
                Servers.SECRET,
                "uri=jdbc:sqlite:distant.db?busy_timeout=30000&journal_mode=WAL",
                "warehouse=s3://source",
                "io-impl=org.apache.iceberg.aws.s3.S3FileIO"));
    S3Server.settings(server.uri(), S3Server.ADMIN)
        .forEach((key, value) -> arguments.add(key + "=" + value));
    Program.server("rest", "RestServer", arguments.toArray());
    catalogUri = "http://127.0.0.1:" + port;
    direct =
        CatalogUtil.buildIcebergCatalog(
            "direct", settings(catalogUri, server.uri()), new Configuration());
  }
}
