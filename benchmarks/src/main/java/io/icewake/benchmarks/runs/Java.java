package io.icewake.benchmarks.runs;

import java.io.IOException;
import java.io.StringReader;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Runs another JVM to its end. */
public final class Java {
  public static final String CLASS_PATH = System.getProperty("java.class.path");

  /** {@code benchmarks/run} names it. */
  static final Path CHECKOUT = Path.of(System.getenv().getOrDefault("CHECKOUT", "."));

  private Java() {}

  /** Returns the {@code name=value} lines of its standard output. */
  public static Properties run(String classPath, List<String> arguments)
      throws IOException, InterruptedException {
    Process process = start(classPath, arguments, Redirect.PIPE);
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    await(process, output);
    Properties values = new Properties();
    values.load(new StringReader(output));
    return values;
  }

  /** Writes its standard output to a file. */
  static void run(List<String> arguments, Path output) throws IOException, InterruptedException {
    await(start(CLASS_PATH, arguments, Redirect.to(output.toFile())), "");
  }

  static Process start(String classPath, List<String> arguments, Redirect output)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", classPath, "-XX:+ExitOnOutOfMemoryError"));
    command.addAll(arguments);
    Process process =
        new ProcessBuilder(command).redirectOutput(output).redirectError(Redirect.INHERIT).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    return process;
  }

  static void await(Process process, String output) throws IOException, InterruptedException {
    if (process.waitFor() != 0) {
      throw new IOException("exit code " + process.exitValue() + " " + output.strip());
    }
  }
}
