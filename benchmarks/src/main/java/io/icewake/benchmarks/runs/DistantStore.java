package io.icewake.benchmarks.runs;

import io.icewake.stores.Proxy;
import io.icewake.stores.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;

/** A real S3 server behind a proxy, and catalogs in SQLite of the tables on it. */
final class DistantStore implements AutoCloseable {
  static final Duration DELAY = Duration.ofMillis(40);
  static final Path INSTALLED =
      Path.of(
          System.getenv()
              .getOrDefault(
                  "ICEWAKE_SERVICES", System.getProperty("user.home") + "/.cache/icewake-ci"));

  private final Path folder;
  private final S3Server server;
  private final Proxy proxy;

  DistantStore(Path folder) throws IOException, InterruptedException {
    if (!Files.exists(INSTALLED.resolve("peers/bin/rclone"))) {
      throw new IOException(
          "Cannot find SeaweedFS and rclone in " + INSTALLED + ". Run .ci/install");
    }
    this.folder = folder;
    server = new S3Server(INSTALLED, folder);
    proxy = new Proxy(server.uri());
    proxy.delay(DELAY);
  }

  /** Past the proxy. */
  String uri() {
    return server.uri();
  }

  Proxy proxy() {
    return proxy;
  }

  /** The catalog of a bucket, past the proxy. It has the bucket's name. */
  Catalog catalog(String bucket) {
    return CatalogUtil.buildIcebergCatalog(bucket, settings(bucket, server.uri()), null);
  }

  /** The same through the proxy, as a part of Icewake's config file. */
  String yaml(String bucket) {
    return yaml(bucket, settings(bucket, proxy.uri()));
  }

  static String yaml(String catalog, Map<String, String> settings) {
    StringBuilder yaml = new StringBuilder("  " + catalog + ":\n");
    settings.forEach((key, value) -> yaml.append("    " + key + ": " + value + "\n"));
    return yaml.toString();
  }

  /** The same as a part of rclone's. */
  String remote(String bucket) {
    return """
        [%s]
        type = s3
        provider = SeaweedFS
        endpoint = %s
        access_key_id = %s
        secret_access_key = %s
        """
        .formatted(bucket, proxy.uri(), S3Server.ADMIN, S3Server.SECRET);
  }

  long bytesBelow(String bucket, String prefix) {
    return server
        .client()
        .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(prefix))
        .contents()
        .stream()
        .mapToLong(object -> object.size())
        .sum();
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    server.close();
  }

  private Map<String, String> settings(String bucket, String endpoint) {
    Map<String, String> settings = new HashMap<>(S3Server.settings(endpoint, S3Server.ADMIN));
    settings.put("type", "jdbc");
    settings.put("uri", "jdbc:sqlite:" + folder.resolve(bucket + ".db"));
    settings.put("warehouse", "s3://" + bucket);
    settings.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    return settings;
  }
}
