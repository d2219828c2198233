package io.icewake.services;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** The catalogs' servers and the stores. Each starts at its first use, and serves the whole run. */
enum Servers {
  S3("http://127.0.0.1:%d") {
    @Override
    void start(int port) throws Exception {
      Files.writeString(
          Workspace.folder("s3").resolve("keys.json"),
          """
          {"identities": [{"name": "tests", "actions": ["Admin", "Read", "Write", "List"],
            "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
          """
              .formatted(USER, SECRET));
      List<Object> command =
          new ArrayList<>(List.of(Workspace.INSTALLED.resolve("tools/bin/weed")));
      command.addAll(
          words(
              "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false"
                  + " -master.peers=none -master.volumeSizeLimitMB=64 -volume.max=100 -s3"
                  + " -s3.ip.bind=127.0.0.1 -s3.port.iceberg=0 -s3.config=keys.json"
                  + " -s3.localSocket=s3.sock -filer.localSocket=filer.sock -s3.port="
                  + port));
      words(
              "master.port master.port.grpc volume.port volume.port.grpc filer.port filer.port.grpc s3.port.grpc")
          .forEach(option -> command.add("-" + option + "=" + Workspace.freePort()));
      Program weed = Program.start("s3", Map.of(), command);
      try (S3Client client =
          S3Client.builder()
              .endpointOverride(URI.create("http://127.0.0.1:" + port))
              .forcePathStyle(true)
              .region(Region.US_EAST_1)
              .credentialsProvider(() -> AwsBasicCredentials.create(USER, SECRET))
              .build()) {
        weed.whileAlive().ignoreExceptions().until(() -> client.listBuckets() != null);
        client.createBucket(bucket -> bucket.bucket("lake"));
      }
    }
  },
  HDFS("hdfs://127.0.0.1:%d") {
    @Override
    void start(int port) throws Exception {
      Program.server("hdfs", "HdfsServer", port);
    }
  },
  REST("http://127.0.0.1:%d") {
    @Override
    void start(int port) throws Exception {
      List<Object> arguments = new ArrayList<>(List.of(port, SECRET));
      arguments.addAll(
          words(
              "uri=jdbc:sqlite:catalog.db?busy_timeout=30000&journal_mode=WAL jdbc.schema-version=V1"
                  + " warehouse=s3://lake/rest io-impl=org.apache.iceberg.aws.s3.S3FileIO"));
      s3Properties().forEach((key, value) -> arguments.add(key + "=" + value));
      Program.server("rest", "RestServer", arguments.toArray());
    }
  },
  HIVE("thrift://127.0.0.1:%d") {
    @Override
    void start(int port) throws Exception {
      Program.server("hive", "HiveServer", port, HDFS.uri() + "/hive");
    }
  },
  HIVE_4("thrift://127.0.0.1:%d") {
    @Override
    void start(int port) throws Exception {
      Program.server("hive4", "Hive4Server", port, Workspace.folder("hive4").toUri());
    }
  },
  POSTGRES("jdbc:postgresql://127.0.0.1:%d/postgres") {
    @Override
    void start(int port) throws Exception {
      Path folder = Workspace.folder("postgres");
      Files.writeString(folder.resolve("password"), SECRET);
      boolean root = System.getProperty("user.name").equals("root");
      if (root) {
        // PostgreSQL refuses to run as root.
        Program.run("postgres", "chown", "-R", "postgres", folder);
      }
      String bin =
          (root ? "setpriv --reuid=postgres --regid=postgres --clear-groups " : "")
              + Workspace.INSTALLED.resolve("postgres").toRealPath();
      Program.run(
          "postgres",
          words(bin + "/initdb -D data --no-sync -A scram-sha-256 --pwfile=password -U " + USER)
              .toArray());
      Program.start(
              "postgres",
              Map.of("LC_ALL", "C"),
              words(
                  bin + "/postgres -D data -F -h 127.0.0.1 --unix_socket_directories= -p " + port))
          .awaitOutput("ready to accept connections");
    }
  },
  MYSQL("jdbc:mysql://127.0.0.1:%d/?user=root&allowMultiQueries=true&useAffectedRows=true") {
    @Override
    void start(int port) throws Exception {
      String server =
          "%s --no-defaults --datadir=%s --user=%s "
              .formatted(
                  Workspace.INSTALLED.resolve("mysql/bin/mysqld"),
                  Workspace.folder("mysql/data"),
                  System.getProperty("user.name"));
      Program.run("mysql", words(server + "--initialize-insecure").toArray());
      Program.start(
              "mysql",
              Map.of(),
              words(
                  server
                      + "--bind-address=127.0.0.1 --mysqlx=OFF --socket=mysql.sock --sync-binlog=0"
                      + " --innodb-flush-log-at-trx-commit=0 --default-time-zone=+00:00 --port="
                      + port))
          .awaitOutput("ready for connections");
    }
  };

  static final String USER = "tester";
  static final String SECRET = "right-s3cret";

  private static final Map<Servers, Integer> PORTS = new EnumMap<>(Servers.class);

  private final String uriFormat;

  Servers(String uriFormat) {
    this.uriFormat = uriFormat;
  }

  abstract void start(int port) throws Exception;

  String uri() throws Exception {
    if (!PORTS.containsKey(this)) {
      int port = Workspace.freePort();
      start(port);
      PORTS.put(this, port);
    }
    return uriFormat.formatted(PORTS.get(this));
  }

  /** The same kind of URI, with no server behind it. */
  String deadUri() {
    return uriFormat.formatted(Workspace.freePort());
  }

  static Map<String, String> s3Properties() throws Exception {
    return Map.of(
        "s3.endpoint",
        S3.uri(),
        "s3.path-style-access",
        "true",
        "s3.access-key-id",
        USER,
        "s3.secret-access-key",
        SECRET,
        "client.region",
        "us-east-1");
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
