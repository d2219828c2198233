package io.icewake.services;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Icewake;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The command line: in this JVM, which is quick, or from the tarball, as it is installed. */
final class Cli {
  private Cli() {}

  /** Runs a command that must succeed, and returns its output. */
  static String run(Object... arguments) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    int code =
        Icewake.run(
            writer, writer, Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    assertThat(code).as("exit code of %s after: %s", List.of(arguments), output).isZero();
    return output.toString();
  }

  static Program start(Map<String, String> environment, Object... arguments) throws Exception {
    List<Object> command = new ArrayList<>(List.of("env", "JAVA_OPTS=" + Program.QUICK_JVM));
    command.add(home().resolve("bin/icewake"));
    command.addAll(List.of(arguments));
    return Program.start("icewake", environment, command);
  }

  /** The unpacked tarball. */
  static Path home() throws Exception {
    String name = "icewake-" + Workspace.VERSION;
    Path home = Workspace.folder("install").resolve(name);
    if (!Files.exists(home)) {
      Program.run(
          "install", "tar", "xf", Workspace.CHECKOUT.resolve("src/target/" + name + ".tar"));
    }
    return home;
  }
}
