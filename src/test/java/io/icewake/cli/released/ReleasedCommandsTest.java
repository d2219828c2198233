package io.icewake.cli.released;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A script that was written for 0.1.0 is still understood, and gets the same output. */
@Isolated
class ReleasedCommandsTest {
  private static final Pattern PROMPT = Pattern.compile("(?m)\n?^\\$ icewake ");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

  /** The lag of a replica that is behind, in the text and in the JSON. It grows with the clock. */
  private static final Pattern LAG =
      Pattern.compile("(?m)(?<=^lag {15})[1-9].*|(?<=\"lag_seconds\":)[1-9]\\d*\\.\\d{3}");

  @BeforeAll
  static void unpack(@TempDir Path folder) throws IOException {
    Lake.unpack(folder);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("transcript")
  void printsTheSame(String command, Invocation started, String expected) throws Exception {
    assertThat(masked(outputOf(started))).as(command).isEqualTo(masked(expected));
  }

  /** The commands write nothing, and some mostly wait for a Flink, so all start at once. */
  static List<Arguments> transcript() throws IOException {
    return PROMPT
        .splitAsStream(Files.readString(Lake.RELEASE.resolve("output.txt")))
        .skip(1)
        .map(entry -> entry.split("\n", 2))
        .map(entry -> Arguments.of(entry[0], Invocation.start(words(entry[0])), entry[1]))
        .toList();
  }

  /** The first unknown option is the one reported, and nothing runs. */
  @ParameterizedTest
  @MethodSource("flags")
  void acceptsEveryFlag(String command) throws Exception {
    assertThat(outputOf(command + " --the-end")).as(command).contains("Unknown option '--the-end'");
  }

  static Stream<String> flags() throws IOException {
    return Files.readAllLines(Lake.RELEASE.resolve("flags.txt")).stream();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "replicate", "verify", "status", "changes", "demo", "completion"})
  void printsHelp(String command) throws Exception {
    assertThat(outputOf(command + " -h"))
        .startsWith("Usage: icewake " + command)
        .isEqualTo(outputOf(command + " --help"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-V", "--version"})
  void printsTheVersion(String flag) throws Exception {
    assertThat(Invocation.exits(0, flag).out()).containsIgnoringCase("icewake");
  }

  @Test
  void acceptsEveryKeyOfAListedReplication() throws Exception {
    assertThat(
            Invocation.exits(0, "replicate", "--config", Lake.RELEASE.resolve("icewake.yaml"))
                .out())
        .contains("new-files in files mode", "new-rows in rows mode", "new-folder/orders");
  }

  private static String outputOf(String command) throws Exception {
    return outputOf(Invocation.start(words(command)));
  }

  private static String outputOf(Invocation invocation) throws Exception {
    int code = invocation.code();
    return invocation.out()
        + invocation.err().replaceAll("(?m)^(?=.)", "[stderr] ")
        + "[exit %d]\n".formatted(code);
  }

  private static Object[] words(String command) {
    return WORD.matcher(command)
        .results()
        .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
        .toArray();
  }

  private static String masked(String output) {
    return LAG.matcher(output).replaceAll("LAG");
  }
}
