package io.icewake.cli.internal.replicate;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.cli.Invocation.soon;
import static io.icewake.testing.Rows.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ReplicateCommandTest {
  private static final int MORE_THAN_THREADS = 20;

  @TempDir Path folder;

  @Test
  void previewsLoadsAndReportsStatus() throws Exception {
    TestTable source = table("source");
    String from = source.location();
    Path target = folder.resolve("target");

    assertThat(exits(0, "replicate", from, target, "--dry-run").out())
        .contains("would copy 1 file, ");
    assertThat(target).doesNotExist();

    Invocation load = exits(0, "replicate", from, target, "--once", "--parallelism", 2);
    Snapshot loaded = source.head();
    assertThat(load.err()).isEmpty();
    assertThat(load.out().lines())
        .satisfiesExactly(
            first -> assertThat(first).contains("in files mode: "),
            commit -> assertThat(commit).contains("snapshot " + loaded.snapshotId() + ": 2 rows"));
    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
    assertThat(exits(0, "replicate", from, target, "--once").out()).contains("Nothing to do");

    source.deleteKeys(1);
    Snapshot head = source.deleteKeys(2);
    assertThat(exits(0, "status", from, target).out()).containsPattern("snapshots behind +2");
    assertThat(exits(0, "status", from, target, "--json").out())
        .contains(
            "\"mode\":\"files\"",
            "\"position\":\"" + loaded.snapshotId() + "\"",
            "\"head\":\"" + head.snapshotId() + "\"",
            "\"snapshots_behind\":2,");
  }

  @Test
  void aMissingFileEndsWithExitCode3AndItsName() throws Exception {
    TestTable source = table("source");
    String missing = source.dataFiles().get(0).location();
    Files.delete(Path.of(missing));

    Invocation run =
        exits(3, "replicate", source.location(), folder.resolve("target"), "--retry-for", "0.3s");

    assertThat(run.err().lines())
        .satisfiesExactly(
            first -> assertThat(first).contains("Retrying for up to 300ms", missing),
            last -> assertThat(last).contains(missing).doesNotContain("org.apache"));
  }

  @Test
  void aBrokenTableOfANamespaceDoesNotHoldUpTheRest() throws Exception {
    Files.delete(Path.of(table("shop/broken").dataFiles().get(0).location()));
    table("shop/tmp_1");
    for (int i = 0; i < MORE_THAN_THREADS; i++) {
      table("shop/t" + i);
    }
    Path dr = folder.resolve("dr");

    Invocation run =
        exits(
            3,
            "replicate",
            folder + "/shop/*",
            dr,
            "--once",
            "--exclude",
            "shop/tmp_*",
            "--retry-for=0",
            "--parallelism=3");

    assertThat(run.err().lines()).hasSize(2).allMatch(line -> line.contains("shop/broken"));
    assertThat(dr.resolve("tmp_1")).doesNotExist();
    for (int i = 0; i < MORE_THAN_THREADS; i++) {
      assertThat(TestTable.load(dr.resolve("t" + i)).rows())
          .isEqualTo(TestTable.load(folder.resolve("shop/t" + i)).rows());
    }
  }

  @Test
  void followsANamespaceAsTablesComeGoAndBreak() throws Exception {
    TestTable first = table("shop/first");
    Path dr = folder.resolve("dr");
    try (Invocation run =
        Invocation.start(
            "replicate",
            folder + "/shop/*",
            dr,
            "--interval=50ms",
            "--retry-for=0",
            "--parallelism=2",
            "--metrics-port=0",
            "--web-ui")) {
      awaitEqual(first, dr.resolve("first"));
      Rows firstRows = first.rows();
      Files.move(folder.resolve("shop/first"), folder.resolve("dropped"));
      TestTable later = table("shop/later");
      awaitEqual(later, dr.resolve("later"));
      soon().untilAsserted(() -> assertThat(run.out()).contains("first: is gone"));
      assertThat(TestTable.load(dr.resolve("first")).rows()).isEqualTo(firstRows);

      var file = later.write(List.of(row(3, "eu", "c"))).get(0);
      Path hidden = Files.move(Path.of(file.location()), folder.resolve("hidden"));
      later.commit(later.table().newAppend().appendFile(file));
      soon().untilAsserted(() -> assertThat(run.err()).contains(file.location()));
      String metrics = find(run.out(), "Metrics: (\\S+)");
      double lag = value(get(metrics), "icewake_lag_seconds");
      soon().until(() -> value(get(metrics), "icewake_lag_seconds") > lag);
      assertThat(value(get(metrics), "icewake_snapshots_behind")).isEqualTo(1);
      assertThat(value(get(metrics), "icewake_failures_total")).isPositive();
      assertThat(get(metrics))
          .doesNotContain("shop/first")
          .contains("icewake_planning_seconds_sum", "icewake_commit_seconds_count");

      Files.move(hidden, Path.of(file.location()));
      awaitEqual(later, dr.resolve("later"));
      soon().until(() -> value(get(metrics), "icewake_lag_seconds") == 0);
      assertThat(value(get(metrics), "icewake_rows_total")).isEqualTo(3);
      assertThat(get(find(run.out(), "web interface: (\\S+)"))).contains("Flink");
    }
  }

  @Test
  void runsTheConfigFilesReplicationsWithTheCommandLinesOptions() throws Exception {
    TestTable source = table("source");
    Path config =
        config(
            """
            replications:
              - {source: HERE/source, target: HERE/whole, parallelism: 5, expire-snapshots: false}
              - source: HERE/source
                target: HERE/part
                where: region = 'eu'
                columns: [id, data]
                parallelism: 6
            """);

    exits(
        0, "replicate", "--config", config, "--once", "--parallelism", 2, "--no-expire-snapshots");

    assertThat(TestTable.load(folder.resolve("whole")).rows()).isEqualTo(source.rows());
    assertThat(TestTable.load(folder.resolve("part")).rows()).isEqualTo(Rows.of(row(1, "a")));
  }

  @Test
  void everyBrokenEntryIsReportedAndTheRestGoOn() throws Exception {
    TestTable source = table("source");
    Path config =
        config(
            """
            replications:
              - {source: HERE/missing/*, target: HERE/a}
              - {source: HERE/none*, target: HERE/b}
              - {source: HERE/source, target: HERE/c, columns: [colour]}
              - {source: HERE/source, target: HERE/d, columns: [weight]}
              - {source: HERE/source, target: HERE/sound}
            """);

    // The second run has nothing to do, and starts no job.
    for (int run = 0; run < 2; run++) {
      assertThat(exits(2, "replicate", "--config", config, "--once").err())
          .contains("the folder does not exist", "none* and is not excluded", "colour", "weight");
      assertThat(TestTable.load(folder.resolve("sound")).rows()).isEqualTo(source.rows());
    }
  }

  @Test
  void compactsTheRowsModeTablesOfANamespace() throws Exception {
    var sources = Map.of("a", table("shop/a"), "b", table("shop/b"));
    Path dr = folder.resolve("dr");
    try (Invocation run =
        Invocation.start(
            "replicate",
            folder + "/shop/*",
            dr,
            "--mode=ROWS",
            "--interval=50ms",
            "--compact-interval=1s",
            "--parallelism=2")) {
      sources.forEach(
          (name, source) -> {
            awaitEqual(source, dr.resolve(name));
            source.upsert(row(1, "eu", "new"));
          });
      sources.forEach(
          (name, source) -> {
            soon().untilAsserted(() -> assertThat(run.out()).contains(name + ": compacted"));
            assertThat(TestTable.load(dr.resolve(name)).deleteFiles()).isEmpty();
            awaitEqual(source, dr.resolve(name));
          });
    }
  }

  @Test
  void aResyncListsWhatItDiscardsAndLeavesAWayBack() throws Exception {
    TestTable source = table("source");
    Path target = folder.resolve("target");
    exits(0, "replicate", source.location(), target, "--once");
    TestTable replica = TestTable.load(target);
    replica.table().updateSchema().addColumn("note", Types.StringType.get()).commit();
    Snapshot own = replica.append(row(9, "eu", "the owner's", "precious"));
    Rows before = replica.rows();
    Schema columns = replica.table().schema();
    String tag = "icewake-before-resync-" + own.snapshotId();
    String[] warning = {
      "discards snapshot " + own.snapshotId(), "rows added 1", "drops column note", tag
    };

    assertThat(exits(0, "replicate", source.location(), target, "--resync", "--dry-run").err())
        .contains(warning);
    assertThat(replica.head()).isEqualTo(own);
    assertThat(exits(0, "replicate", source.location(), target, "--resync", "--once").err())
        .contains(warning);

    assertThat(replica.rows()).isEqualTo(source.rows());
    assertThat(Duration.ofMillis(replica.table().refs().get(tag).maxRefAgeMs()))
        .isBetween(Duration.ofDays(7), Duration.ofDays(8));
    replica.expireAllButHead();
    assertThat(StockReader.rows(replica.table(), replica.table().snapshot(tag), columns))
        .isEqualTo(before);
  }

  private TestTable table(String name) {
    TestTable table = TestTable.at(folder.resolve(name)).create();
    table.append(row(1, "eu", "a"), row(2, "us", name));
    return table;
  }

  /** HERE stands for the test's folder. */
  private Path config(String yaml) throws IOException {
    return Files.writeString(
        folder.resolve("icewake.yaml"), yaml.replace("HERE", folder.toString()));
  }

  private static void awaitEqual(TestTable source, Path target) {
    soon().untilAsserted(() -> assertThat(TestTable.load(target).rows()).isEqualTo(source.rows()));
  }

  private static double value(String metrics, String name) {
    return Double.parseDouble(find(metrics, name + "\\{table=\"[^\"]*/later\".*} (\\S+)"));
  }

  private static String find(String text, String pattern) {
    return Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1);
  }

  private static String get(String url) throws IOException {
    try (InputStream body = URI.create(url).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
