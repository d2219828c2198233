package io.icewake.services;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Another engine in a process of its own, which takes a request a line and answers in a file. */
record Engine(String service, Program server) implements AutoCloseable {
  /** Takes SQL, and answers with rows as JSON. The warehouse is its catalog {@code lake}. */
  static Engine spark(Path warehouse) throws IOException {
    return new Engine("spark", Program.server("spark", "SparkServer", warehouse));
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
