package io.icewake.services;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.stores.Fate;
import io.icewake.stores.Message;
import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A replica on S3 ends exact, whatever the store and the catalog do meanwhile. */
class StoreFaultsIT {
  private static final Fate SLOW_DOWN =
      new Fate.Refuse(503, "SlowDown", "Reduce your request rate.");

  private DistantLake lake;

  @BeforeEach
  void openLake() throws Exception {
    lake = new DistantLake();
  }

  @AfterEach
  void closeLake() throws Exception {
    lake.close();
  }

  /** Any other fault is given up after 20 seconds. */
  @Test
  void followingJobOutlastsEachKindOfOutageInThePlannerAndInTheWorkers() throws Exception {
    Map<String, Fate> outages = new LinkedHashMap<>();
    outages.put("dropped", Fate.Plain.DROP);
    outages.put("cut", Fate.Plain.CUT);
    Stream.of(429, 500, 502, 503, 504)
        .forEach(status -> outages.put("status" + status, new Fate.Refuse(status, "Down", "Down")));
    // The planner reads the source's metadata, a worker writes the data, and each asks the catalog.
    Map<String, TestTable> sources = new LinkedHashMap<>();
    for (String place : List.of("planner", "worker", "catalog")) {
      outages
          .keySet()
          .forEach(outage -> sources.put(place + "_" + outage, lake.create(place + "_" + outage)));
    }
    sources.values().forEach(source -> source.append(row(1, "eu", "a")));
    Path config = lake.config();
    Files.writeString(
        config,
        "replications:\n"
            + sources.keySet().stream()
                .map(
                    name ->
                        "  - {source: %s, target: %s, interval: 1s}\n"
                            .formatted(lake.name("from", name), lake.name("to", name + "_copy")))
                .collect(Collectors.joining()),
        StandardOpenOption.APPEND);

    try (Program job = Cli.start(Map.of(), "replicate", "--config", config)) {
      sources.forEach((name, source) -> lake.awaitEqual(job, name + "_copy", source));
      lake.from.rule(request -> fate(outages, request, "/planner_(\\w+)/metadata/"));
      lake.to.rule(request -> fate(outages, request, "/worker_(\\w+)_copy/data/"));
      lake.catalog.rule(request -> fate(outages, request, "/catalog_(\\w+)_copy"));
      sources.values().forEach(source -> source.upsert(row(1, "eu", "b")));
      for (String name : sources.keySet()) {
        job.whileAlive()
            .until(
                () ->
                    job.output()
                        .lines()
                        .anyMatch(line -> line.contains(name) && line.contains("Retrying")));
      }
      job.whileAlive()
          .during(Duration.ofSeconds(21))
          .until(
              () ->
                  job.output()
                      .lines()
                      .filter(line -> line.startsWith("icewake:"))
                      .allMatch(line -> line.contains("Retrying for up to 15m")));

      Stream.of(lake.from, lake.to, lake.catalog)
          .forEach(proxy -> proxy.rule(request -> Fate.Plain.PASS));
      sources.forEach((name, source) -> lake.awaitEqual(job, name + "_copy", source));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--mode=files", "--equality-deletes=resolve", "--mode=rows"})
  void replicaIsExactWhenAQuarterOfAllRequestsFail(String mode) throws Exception {
    TestTable source = lake.create("orders");
    DistantLake.appendFiles(source, 0, 30);
    source.positionDelete(row -> (int) row.get(0) % 7 == 0);
    Random random = new Random(1);
    List<Fate> faults =
        List.of(
            SLOW_DOWN,
            Fate.Plain.DROP,
            Fate.Plain.CUT,
            new Fate.Refuse(500, "InternalError", "Try again."));
    Function<Message, Fate> flaky =
        request ->
            random.nextInt(4) == 0 ? faults.get(random.nextInt(faults.size())) : Fate.Plain.PASS;
    lake.from.rule(flaky);
    lake.to.rule(flaky);

    Cli.run(lake.replicate("orders", "copy", "--once", mode));
    lake.assertEqual("copy", source);
    source.upsert(row(1, "eu", "b"), row(40, "eu", "c"));
    source.deleteKeys(2, 3);
    Cli.run(lake.replicate("orders", "copy", "--once", mode));
    lake.assertEqual("copy", source);
  }

  @ParameterizedTest
  @CsvSource({
    "http-client.apache.socket-timeout-ms, 1500, 5m",
    "http-client.apache.socket-timeout-ms, 600000, 3s"
  })
  void requestThatNeverAnswersIsMadeAgain(String key, String timeout, String stallTimeout)
      throws Exception {
    TestTable source = lake.create("orders");
    DistantLake.appendFiles(source, 0, 10);
    Stream.of("from", "to").forEach(side -> lake.set(side, key, timeout));
    Set<String> hung = ConcurrentHashMap.newKeySet();
    lake.from.rule(
        request ->
            request.target().contains("-m0.avro") && hung.add("manifest")
                ? Fate.Plain.HANG
                : Fate.Plain.PASS);
    lake.to.rule(
        request -> isData(request, "PUT") && hung.add("copy") ? Fate.Plain.HANG : Fate.Plain.PASS);

    Cli.run(
        lake.replicate(
            "orders", "copy", "--once", "--stall-timeout", stallTimeout, "--max-requests=1"));

    assertThat(hung).hasSize(2);
    lake.assertEqual("copy", source);
  }

  @ParameterizedTest
  @CsvSource({"files, true", "files, false", "rows, true", "rows, false", "mirror, false"})
  void windowOutlastsSeveralVendedCredentials(String mode, boolean theirEndIsTold)
      throws Exception {
    TestTable source = lake.createLarge("orders", 20);
    lake.vendKeys(Duration.ofSeconds(3), theirEndIsTold);

    String output =
        Cli.run(
            lake.replicate(
                "orders",
                "copy",
                "--once",
                "--mode",
                mode,
                "--max-bandwidth=3MB/s",
                "--retry-for=0"));

    lake.assertEqual("copy", source);
    assertThat(output).doesNotContain("Retrying", "replayed");
    assertThat(lake.rejections.get() == 0).as("renewed in time").isEqualTo(theirEndIsTold);
    assertThat(
            lake.to.requests().stream()
                .filter(request -> request.target().contains("uploadId="))
                .map(request -> request.target().replaceFirst(".*uploadId=([^&]+).*", "$1"))
                .distinct())
        .as("the file went up in one upload")
        .hasSize(1);
  }

  @Test
  void mirrorIsReplayedIfOnlyATableThatExistsGetsCredentials() throws Exception {
    TestTable source = lake.create("orders");
    source.append(row(1, "eu", "a"));
    lake.vendsForStagedTables = false;
    lake.vendKeys(Duration.ofMinutes(5), true);

    assertThat(Cli.run(lake.replicate("orders", "copy", "--once", "--mode=mirror")))
        .contains("replayed");

    lake.assertEqual("copy", source);
  }

  @Test
  void followersTakeACommitAfterTheirCredentialsHaveEndedAndAfterAnOutage() throws Exception {
    TestTable source = lake.create("orders");
    source.append(row(1, "eu", "first"));
    lake.vendKeys(Duration.ofSeconds(2), false);
    try (Program job = Cli.start(Map.of(), lake.replicate("orders", "copy", "--interval=1s"));
        Program changes =
            Cli.start(
                Map.of(),
                "changes",
                "--config",
                lake.config(),
                lake.name("from", "orders"),
                "--follow",
                "--interval=1s",
                "--format=jsonl")) {
      lake.awaitEqual(job, "copy", source);
      changes.awaitOutput("first");
      job.whileAlive().during(Duration.ofSeconds(3)).until(() -> true);

      source.upsert(row(1, "eu", "second"));
      lake.awaitEqual(job, "copy", source);
      changes.awaitOutput("second");
      assertThat(lake.rejections).hasPositiveValue();
      assertThat(job.output()).doesNotContain("Retrying");

      lake.from.rule(request -> isData(request, "GET") ? SLOW_DOWN : Fate.Plain.PASS);
      source.append(row(2, "eu", "third"));
      assertThat(changes.awaitOutput("Retrying for up to 15m").output()).doesNotContain("third");
      lake.from.rule(request -> Fate.Plain.PASS);
      lake.awaitEqual(job, "copy", source);
      changes.awaitOutput("third");
      assertThat(changes.output().lines().filter(line -> line.startsWith("{"))).hasSize(4);
    }
  }

  @Test
  void faultRepeatsOnlyItsPart() throws Exception {
    TestTable source = lake.createLarge("orders", 30);
    Set<String> spoiled = ConcurrentHashMap.newKeySet();
    lake.from.rule(
        request ->
            request.header("Range").startsWith("bytes=8388608-") && spoiled.add("range")
                ? Fate.Plain.CUT
                : Fate.Plain.PASS);
    lake.to.rule(
        request ->
            request.target().contains("partNumber=3") && spoiled.add("part")
                ? Fate.Plain.DROP
                : Fate.Plain.PASS);

    Cli.run(lake.replicate("orders", "copy", "--once"));

    lake.assertEqual("copy", source);
    assertThat(spoiled).hasSize(2);
    assertThat(lake.from.requests())
        .as("the footer, four parts, and one again")
        .filteredOn(request -> isData(request, "GET"))
        .hasSize(6);
    assertThat(lake.to.requests()).filteredOn(request -> isData(request, "PUT")).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"files", "rows"})
  void failedUploadIsAborted(String mode) throws Exception {
    lake.createLarge("orders", 20);
    lake.to.rule(
        request ->
            request.target().contains("partNumber=2")
                ? new Fate.Refuse(400, "InvalidRequest", "No.")
                : Fate.Plain.PASS);

    String output =
        Cli.start(
                Map.of(),
                lake.replicate("orders", "copy", "--once", "--mode", mode, "--retry-for=0"))
            .finish(3);

    assertThat(output).contains("Status Code: 400").doesNotContain("\tat ");
    assertThat(lake.to.requests()).anyMatch(request -> request.target().contains("partNumber=1"));
    assertThat(lake.openUploads()).isEmpty();
  }

  @Test
  void killDuringALargeCopyLeavesNothingAfterTheNextRun() throws Exception {
    TestTable source = lake.createLarge("orders", 30);
    lake.to.rule(
        request -> request.target().contains("partNumber=3") ? Fate.Plain.HANG : Fate.Plain.PASS);
    try (Program job = Cli.start(Map.of(), lake.replicate("orders", "copy", "--once"))) {
      job.whileAlive()
          .until(
              () ->
                  lake.to.requests().stream()
                      .anyMatch(request -> request.target().contains("partNumber=3")));
    }
    assertThat(lake.openUploads()).hasSize(1);
    assertThat(lake.load("copy").snapshots()).isEmpty();

    lake.to.rule(request -> Fate.Plain.PASS);
    Cli.start(Map.of(), lake.replicate("orders", "copy", "--once")).finish(0);

    lake.assertEqual("copy", source);
    assertThat(lake.openUploads()).isEmpty();
  }

  private static boolean isData(Message request, String method) {
    return request.method().equals(method) && request.target().contains("/data/");
  }

  private static Fate fate(Map<String, Fate> outages, Message request, String place) {
    Matcher outage = Pattern.compile(place).matcher(request.target());
    return outage.find() ? outages.get(outage.group(1)) : Fate.Plain.PASS;
  }
}
