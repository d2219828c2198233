package io.icewake.benchmarks.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.benchmarks.data.Dataset;
import io.icewake.benchmarks.data.Digest;
import io.icewake.benchmarks.data.Expected;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.cli.Icewake;
import io.icewake.source.internal.table.LockedOperations;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Table;

/** The {@code changes} command, in a JVM of its own. */
public final class FeedRuns {
  private static final ObjectMapper JSON = new ObjectMapper();

  private FeedRuns() {}

  public static Map<String, Double> print(Bench bench) throws Exception {
    return printAll(
        bench,
        Icewake.class,
        "changes",
        bench.source().toString(),
        "--format=jsonl",
        "--parallelism=" + bench.parallelism());
  }

  public static Map<String, Double> printGenerically(Bench bench) throws Exception {
    return printAll(
        bench, GenericJson.class, bench.source().toString(), String.valueOf(bench.parallelism()));
  }

  /**
   * The lag until a consumer has a commit's marker, with all that makes the feed safe turned on.
   */
  public static Map<String, Double> lag(Bench bench) throws Exception {
    Path source = bench.newFolder();
    // The lock keeps the writer and the pin from both winning a commit.
    Table orders = LockedOperations.guard(CommitLag.createSource(source));
    Process feed =
        Java.start(
            Java.CLASS_PATH,
            List.of(
                "-Xmx1g",
                Icewake.class.getName(),
                "changes",
                source.toString(),
                "--follow",
                "--interval=" + CommitLag.INTERVAL.toMillis() + "ms",
                "--format=jsonl",
                "--commit-markers",
                "--state=" + source.resolveSibling("state"),
                "--pin=feed"),
            Redirect.PIPE);
    try (BufferedReader lines = feed.inputReader(UTF_8)) {
      AtomicReference<Digest> rows = new AtomicReference<>(Digest.EMPTY);
      Map<String, Double> lag =
          new CommitLag(orders)
              .watch(
                  Dataset.scaled(100, bench.scale()),
                  unused -> rows.accumulateAndGet(apply(lines), Digest::plus));
      requireNonNull(rows.get()).check("the consumer's rows", Oracle.rows(orders));
      return lag;
    } finally {
      feed.destroy();
    }
  }

  private static Map<String, Double> printAll(Bench bench, Class<?> main, String... words)
      throws Exception {
    Path output = bench.scratch().resolve("output");
    List<String> arguments =
        new ArrayList<>(
            List.of("-Xmx1g", "-Dorg.slf4j.simpleLogger.defaultLogLevel=off", main.getName()));
    arguments.addAll(List.of(words));
    Map<String, Double> time = Bench.time(() -> Java.run(arguments, output));
    try (BufferedReader lines = Files.newBufferedReader(output)) {
      apply(lines).check("the printed rows", Expected.of(bench.table()).head());
    }
    return time;
  }

  /** The effect of the lines up to the next marker, or to the end. */
  private static Digest apply(BufferedReader lines) throws IOException {
    Digest effect = Digest.EMPTY;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      JsonNode change = JSON.readTree(line);
      String op = change.path("op").asText();
      if (op.equals("commit")) {
        break;
      }
      Digest row = new Digest(1, hash(change.path("row")));
      effect = op.startsWith("+") ? effect.plus(row) : effect.minus(row);
    }
    return effect;
  }

  private static long hash(JsonNode row) {
    return Digest.hash(
        row.path("id").asLong(),
        row.path("customer").asInt(),
        row.path("amount").asDouble(),
        row.path("status").asText().getBytes(UTF_8),
        row.path("note").asText().getBytes(UTF_8),
        Instant.parse(row.path("updated").asText()).toEpochMilli());
  }
}
