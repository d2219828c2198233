package io.icewake.services;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Another engine in a process of its own, which takes a request a line and answers in a file. */
record Engine(String service, Program server) implements AutoCloseable {
  /** Takes SQL, and answers with rows as JSON. The warehouse is its catalog {@code lake}. */
  static Engine spark(Path warehouse) throws IOException {
    return new Engine("spark", Program.server("spark", "SparkServer", warehouse));
  }

  /** The same with real catalogs, by their names. */
  static Engine spark(Map<String, Lake> catalogs) throws Exception {
    List<Object> arguments = new ArrayList<>(List.of(Workspace.folder("spark-lake")));
    for (Map.Entry<String, Lake> catalog : catalogs.entrySet()) {
      String prefix = "spark.sql.catalog." + catalog.getKey();
      arguments.add(prefix + "=org.apache.iceberg.spark.SparkCatalog");
      arguments.add(prefix + ".cache-enabled=false");
      catalog
          .getValue()
          .properties()
          .forEach((key, value) -> arguments.add(prefix + "." + key + "=" + value));
    }
    String withHive = Workspace.classPath("spark") + ":" + Workspace.classPath("hive");
    return new Engine(
        "spark", Program.serverOn(withHive, "spark", "SparkServer", arguments.toArray()));
  }

  static Engine paimon(Path warehouse) throws IOException {
    return new Engine("paimon", Program.server("paimon", "PaimonServer", warehouse));
  }

  List<String> ask(String request) throws IOException {
    Path answer = Workspace.folder(service).resolve(UUID.randomUUID().toString());
    server.send(answer.getFileName() + " " + request.replace('\n', ' '));
    server.whileAlive().pollInterval(Duration.ofMillis(20)).until(() -> Files.exists(answer));
    return Files.readAllLines(answer);
  }

  @Override
  public void close() {
    server.close();
  }
}
