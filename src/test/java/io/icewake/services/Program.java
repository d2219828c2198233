package io.icewake.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** A process of the tests' own, with its output in a log file. */
record Program(Process process, Path log) implements AutoCloseable {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** These JVMs end before the optimizing compiler would pay off. */
  static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final AtomicInteger STARTED = new AtomicInteger();

  /** Starts a command in the scratch folder of that name. */
  static Program start(String name, Map<String, String> environment, List<?> command)
      throws IOException {
    Path log = Workspace.LOGS.resolve("%02d-%s.log".formatted(STARTED.incrementAndGet(), name));
    ProcessBuilder builder =
        new ProcessBuilder(command.stream().map(Object::toString).toList())
            .directory(Workspace.folder(name).toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    return new Program(builder.start(), log);
  }

  /** Runs a command that must succeed, and returns its output. */
  static String run(String name, Object... command) throws Exception {
    return start(name, Map.of(), List.of(command)).finish(0);
  }

  /** Starts one of the servers in .ci/services, and waits until it is ready. */
  static Program server(String service, String mainClass, Object... arguments) throws IOException {
    return serverOn(Workspace.classPath(service), service, mainClass, arguments);
  }

  static Program serverOn(String classPath, String service, String mainClass, Object... arguments)
      throws IOException {
    List<Object> command = new ArrayList<>(List.of(JAVA, "-Xmx1g"));
    command.addAll(List.of(QUICK_JVM.split(" ")));
    Stream.of("java.nio", "sun.nio.ch", "sun.util.calendar")
        .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(List.of("-cp", classPath));
    command.add(Workspace.CHECKOUT.resolve(".ci/services/" + service + "/" + mainClass + ".java"));
    command.addAll(List.of(arguments));
    return start(service, Map.of("SPARK_LOCAL_IP", "127.0.0.1"), command)
        .awaitOutput("Server ready");
  }

  String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  void send(String line) throws IOException {
    process.outputWriter(UTF_8).append(line).append('\n').flush();
  }

  Program awaitOutput(String text) {
    whileAlive().until(() -> output().contains(text));
    return this;
  }

  /** A wait that fails at once, with the output, if the process ends. */
  ConditionFactory whileAlive() {
    return await(log.toString())
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(200))
        .dontCatchUncaughtExceptions()
        .failFast(() -> assertThat(process.isAlive()).as("alive after: %s", tail()).isTrue());
  }

  /** Waits for this exit code, and returns the output. */
  String finish(int exitCode) throws Exception {
    try {
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
          .as("ended after: %s", tail())
          .isTrue();
      assertThat(process.exitValue()).as("exit code after: %s", tail()).isEqualTo(exitCode);
      return output();
    } finally {
      close();
    }
  }

  private String tail() throws IOException {
    String output = output();
    return output.substring(Math.max(0, output.length() - 4_000));
  }

  @Override
  public void close() {
    kill(process.toHandle());
  }

  static void kill(ProcessHandle process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
