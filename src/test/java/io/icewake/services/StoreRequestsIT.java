package io.icewake.services;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.work.LocalWorkers;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Threads;
import io.icewake.stores.Fate;
import io.icewake.stores.Message;
import io.icewake.stores.Proxy;
import io.icewake.stores.S3Server;
import io.icewake.testing.TestTable;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Which requests a job makes, and how many at once. */
class StoreRequestsIT {
  private static final Duration DELAY = Duration.ofMillis(100);

  private DistantLake lake;

  @BeforeEach
  void openLake() throws Exception {
    lake = new DistantLake();
  }

  @AfterEach
  void closeLake() throws Exception {
    lake.close();
  }

  /** The counts of docs/performance.md. */
  @ParameterizedTest
  @EnumSource(Mode.class)
  void smallCommitAndIdlePollMakeThePublishedRequests(Mode mode) throws Exception {
    TestTable source = lake.create("orders");
    source.append(row(1, "eu", "a"));
    Config config =
        CommandLine.populateCommand(new ConfigFileFlag(), "--config=" + lake.config()).load();
    try (LocalWorkers workers = new LocalWorkers(2);
        Replicator replicator =
            new Replicator(
                config.table(lake.name("from", "orders")),
                config.table(lake.name("to", "copy")),
                Options.by(Caller.FLAG).with(ReplicaOptions.MODE, mode.toString()),
                new ReplicaListener() {})) {
      Workers lane = workers.newLane();
      for (int id = 2; id <= 4; id++) {
        source.append(row(id, "eu", "a"));
        lake.reset();
        assertThat(replicator.advance(lane).get()).isTrue();
      }
      String commit = counts();
      lake.reset();
      assertThat(replicator.advance(lane).get()).isTrue();

      lake.assertEqual("copy", source);
      assertThat(Files.readAllLines(Workspace.CHECKOUT.resolve("docs/performance.md")))
          .contains(
              "| One commit of one small file, %s | %s |"
                  .formatted(mode == Mode.MIRROR ? "in a mirror" : "in files or rows mode", commit),
              "| One idle poll | " + counts() + " |");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--mode=files",
        "--equality-deletes=resolve",
        "--mode=rows",
        "--partition-by=bucket(2, id)",
        "changes"
      })
  void smallFilesManifestsAndDeletesAreFetchedManyAtOnceAndWithNoHead(String way) throws Exception {
    TestTable source = lake.create("orders");
    for (int id = 0; id < 48; id += 2) {
      source.append(row(id, "eu", "a"), row(id + 1, "eu", "a"));
    }
    source.positionDelete(row -> (int) row.get(0) % 2 == 0);
    IntStream.range(0, 24).forEach(i -> source.deleteKeys(-i, 100 + i));
    Set<String> deletes =
        source.deleteFiles().stream()
            .map(file -> file.location().substring("s3:/".length()))
            .collect(Collectors.toSet());
    Map<String, AtomicInteger> open = new ConcurrentHashMap<>();
    Map<String, Integer> most = new ConcurrentHashMap<>();
    lake.from.rule(
        request -> {
          String kind =
              deletes.contains(request.target())
                  ? "deletes"
                  : request.target().contains("/data/") ? "data" : "metadata";
          AtomicInteger count = open.computeIfAbsent(kind, unused -> new AtomicInteger());
          most.merge(kind, count.incrementAndGet(), Math::max);
          Threads.sleep(DELAY);
          count.decrementAndGet();
          return Fate.Plain.PASS;
        });

    if (way.equals("changes")) {
      String output =
          Cli.run(
              "changes",
              "--config",
              lake.config(),
              lake.name("from", "orders"),
              "--net",
              "--format=jsonl",
              "--parallelism=1");
      assertThat(output.lines().filter(line -> line.startsWith("{"))).hasSize(source.rows().size());
    } else {
      String mode = way.startsWith("--partition-by") ? "--mode=files" : "--branch=main";
      Cli.run(lake.replicate("orders", "copy", "--once", way, mode, "--parallelism=1"));
      lake.assertEqual("copy", source);
    }

    assertThat(most)
        .hasSize(3)
        .allSatisfy((kind, count) -> assertThat(count).as(kind).isGreaterThan(10));
    assertThat(Stream.of(lake.from, lake.to).flatMap(proxy -> proxy.requests().stream()))
        .filteredOn(request -> request.method().equals("HEAD"))
        .allMatch(request -> request.target().contains("/snap-"))
        .hasSizeLessThanOrEqualTo(2);
  }

  @Test
  void aShareFetchesOnlyItsChunksAndInLargeRanges() throws Exception {
    TestTable source = lake.createLarge("orders", 20);
    lake.reset();
    Cli.run(lake.replicate("orders", "narrow", "--once", "--mode=files", "--columns=id, region"));
    assertThat(dataRequests()).as("without the large column").isLessThan(8);

    lake.reset();
    Cli.run(
        lake.replicate(
            "orders",
            "copy",
            "--once",
            "--mode=files",
            "--columns=id AS n, region, data",
            "--max-requests=1"));
    assertThat(dataRequests()).isBetween(10L, 25L);
    lake.assertEqual("copy", source);
  }

  private long dataRequests() {
    return lake.from.requests().stream()
        .filter(request -> request.target().contains("/data/"))
        .count();
  }

  @Test
  void mirrorCopiesItsHistoryManyFilesAtOnceAndDeletesWhatExpires() throws Exception {
    TestTable source = lake.create("orders");
    IntStream.range(0, 24).forEach(id -> source.append(row(id, "eu", "a")));
    String first = source.dataFiles().get(0).location().substring(source.location().length());
    lake.to.delay(DELAY);
    lake.from.delay(DELAY);

    Cli.run(lake.replicate("orders", "copy", "--once", "--mode=mirror", "--parallelism=1"));

    assertThat(lake.to.mostInFlight()).isGreaterThan(10);
    assertThat(lake.to.requests())
        .noneMatch(
            request -> request.method().equals("HEAD") && request.target().contains("/data/"));
    source.compact();
    source.emptyCommit();
    source.expireAllButHead();
    Cli.run(lake.replicate("orders", "copy", "--once"));
    lake.assertEqual("copy", source);
    assertThat(lake.to.requests())
        .anyMatch(request -> request.method().equals("DELETE") && request.target().endsWith(first));
    assertThat(Cli.run("verify", "--config", lake.config(), lake.name("to", "copy"), "--quick"))
        .startsWith("Whole");
  }

  @Test
  void changelogFetchesTheMetadataOfABacklogAhead() throws Exception {
    TestTable source = lake.create("orders");
    IntStream.range(0, 20).forEach(id -> source.append(row(id, "eu", "a")));
    lake.from.delay(DELAY);

    String output =
        Cli.run(
            "changes", "--config", lake.config(), lake.name("from", "orders"), "--format=jsonl");

    assertThat(output.lines().filter(line -> line.startsWith("{"))).hasSize(20);
    assertThat(lake.from.mostInFlight()).isGreaterThan(10);
  }

  @ParameterizedTest
  @CsvSource({"files, 1", "files, 5", "rows, 1", "rows, 5", "mirror, 1", "mirror, 5"})
  void maxRequestsBoundsThemAll(String mode, int limit) throws Exception {
    TestTable source = lake.createLarge("orders", 20);
    DistantLake.appendFiles(source, 1000, 30);
    // One proxy sees both sides, by two names.
    lake.set("to", "s3.endpoint", lake.from.uri().replace("127.0.0.1", "localhost"));
    lake.from.delay(Duration.ofMillis(30));

    Cli.run(
        lake.replicate(
            "orders",
            "copy",
            "--once",
            "--mode",
            mode,
            "--parallelism=4",
            "--max-requests",
            limit));

    lake.assertEqual("copy", source);
    assertThat(lake.from.mostInFlight()).isEqualTo(limit);
  }

  @Test
  void throttlingLowersTheRequestsInFlight() throws Exception {
    TestTable source = lake.create("orders");
    DistantLake.appendFiles(source, 0, 200);
    lake.to.delay(Duration.ofMillis(50));
    AtomicInteger refused = new AtomicInteger();
    lake.to.rule(
        request ->
            lake.to.inFlight() > 8 && refused.incrementAndGet() > 0
                ? new Fate.Refuse(503, "SlowDown", "Slow down.")
                : Fate.Plain.PASS);

    String output = Cli.run(lake.replicate("orders", "copy", "--once"));

    lake.assertEqual("copy", source);
    assertThat(output).doesNotContain("Retrying");
    assertThat(refused).hasPositiveValue().hasValueLessThan(200);
  }

  @Test
  void oneStoreCopiesByItself() throws Exception {
    TestTable source = lake.createLarge("orders", 70);
    source.append(row(-1, "eu", DistantLake.noise(0, 900 << 10)));
    lake.set("to", "s3.endpoint", lake.from.uri());

    Cli.run(lake.replicate("orders", "copy", "--once"));

    lake.assertEqual("copy", source);
    assertThat(lake.from.bodyBytes()).isLessThan(200 << 10);
  }

  @Test
  void oneStoreIsStreamedWhenTheTargetsKeysCannotReadTheSource() throws Exception {
    TestTable source = lake.createLarge("orders", 10);
    IntStream.range(0, 3)
        .forEach(id -> source.append(row(-id, "eu", DistantLake.noise(id, 1 << 10))));
    lake.set("to", "s3.endpoint", lake.from.uri());
    lake.set("to", "s3.access-key-id", S3Server.TARGET_ONLY);
    // SeaweedFS itself asks only for the right to write the copy.
    lake.from.rule(
        request ->
            request.header("x-amz-copy-source").isEmpty()
                ? Fate.Plain.PASS
                : new Fate.Refuse(403, "AccessDenied", "Access Denied"));

    Cli.run(
        lake.replicate(
            "orders",
            "copy",
            "--once",
            "--target-location=s3://target/copy",
            "--parallelism=1",
            "--max-requests=1"));

    lake.assertEqual("copy", source);
    assertThat(lake.from.bodyBytes()).isGreaterThan(20 << 20);
    assertThat(
            lake.from.requests().stream()
                .map(request -> request.header("x-amz-copy-source"))
                .filter(name -> !name.isEmpty())
                .distinct())
        .as("the refusal is remembered")
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"files, false", "files, true", "rows, false"})
  void newFilesGetTheCatalogsSettings(String mode, boolean oneStore) throws Exception {
    TestTable source = lake.createLarge("orders", 12);
    source.append(row(-1, "eu", "small"));
    Proxy target = oneStore ? lake.from : lake.to;
    Map.of(
            "s3.endpoint",
            target.uri(),
            "s3.write.tags.team",
            "data",
            "s3.write.storage-class",
            "STANDARD_IA",
            "s3.acl",
            "bucket-owner-full-control",
            "s3.sse.type",
            "kms",
            "s3.sse.key",
            "alias/lake",
            "s3.checksum-enabled",
            "true")
        .forEach((key, value) -> lake.set("to", key, value));
    // This server has no key service.
    target.rule(
        request ->
            request.header("x-amz-server-side-encryption").isEmpty()
                ? Fate.Plain.PASS
                : new Fate.Refuse(400, "InvalidRequest", "No."));

    Cli.start(Map.of(), lake.replicate("orders", "copy", "--once", "--mode", mode, "--retry-for=0"))
        .finish(3);

    assertThat(target.requests())
        .filteredOn(request -> request.method().matches("PUT|POST"))
        .isNotEmpty()
        .allSatisfy(
            request ->
                assertThat(
                        Stream.of(
                                "tagging",
                                "storage-class",
                                "acl",
                                "server-side-encryption",
                                "server-side-encryption-aws-kms-key-id")
                            .map(name -> request.header("x-amz-" + name)))
                    .containsExactly(
                        "team=data",
                        "STANDARD_IA",
                        "bucket-owner-full-control",
                        "aws:kms",
                        "alias/lake"));
  }

  @ParameterizedTest
  @EnumSource(
      value = FileFormat.class,
      names = {"PARQUET", "ORC", "AVRO"})
  void filesOfEveryFormatAndSizeAreReadInRanges(FileFormat format) throws Exception {
    TestTable source = lake.create("orders");
    source.upgradeTo(3);
    source.writeAs(format);
    int id = 0;
    for (int rows : List.of(1, 10, 150, 1500)) {
      source.appendAll(
          IntStream.range(id, id + rows)
              .mapToObj(each -> row(each, "eu", DistantLake.noise(each, 8 << 10)))
              .toList());
      id += rows;
    }
    source.positionDelete(row -> (int) row.get(0) % 5 == 1);
    source.deleteKeys(3, 100, 1000);

    for (String mode : List.of("files", "rows")) {
      Cli.run(lake.replicate("orders", mode + "_copy", "--once", "--mode", mode));
      lake.assertEqual(mode + "_copy", source);
      Cli.run(
          "verify",
          "--config",
          lake.config(),
          lake.name("from", "orders"),
          lake.name("to", mode + "_copy"));
    }
    Path local = Workspace.folder("distant").resolve(format.name());
    Cli.run("replicate", "--config", lake.config(), lake.name("from", "orders"), local, "--once");
    assertThat(TestTable.load(local).rows().equals(source.rows())).isTrue();
    Cli.run("replicate", "--config", lake.config(), local, lake.name("to", "back"), "--once");
    lake.assertEqual("back", source);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 3 << 20})
  void fileThatIsCutShortIsNamed(int keptBytes) throws Exception {
    TestTable source = lake.createLarge("orders", 4);
    String location = source.dataFiles().get(0).location();
    FileIO io = source.table().io();
    try (InputStream in = io.newInputFile(location).newStream()) {
      byte[] start = in.readNBytes(keptBytes);
      try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
        out.write(start);
      }
    }

    String output =
        Cli.start(Map.of(), lake.replicate("orders", "copy", "--once", "--retry-for=0")).finish(3);

    assertThat(output).contains(location, "cut short or damaged");
  }

  @Test
  void namesThatNeedEscapingReachTheSameObjectsAsIcebergsOwnClient() throws Exception {
    TestTable source = lake.create("orders");
    source.table().updateSpec().addField("region").commit();
    source.append(row(1, "a b+c%20d", "a"), row(2, "ü/東=&?#*~", "b"));

    for (String mode : List.of("files", "rows")) {
      Cli.run(lake.replicate("orders", mode + "_copy", "--once", "--mode", mode));
      lake.assertEqual(mode + "_copy", source);
    }
    assertThat(lake.to.requests())
        .filteredOn(request -> request.method().equals("PUT"))
        .as("none was rejected and sent again by the full client")
        .isNotEmpty()
        .allMatch(request -> request.header("amz-sdk-request").isEmpty());
  }

  private String counts() {
    return Stream.of(lake.catalog, lake.from, lake.to)
        .map(
            proxy ->
                proxy.requests().stream()
                    .collect(
                        Collectors.groupingBy(Message::method, TreeMap::new, Collectors.counting()))
                    .entrySet()
                    .stream()
                    .map(count -> count.getValue() + " " + count.getKey())
                    .collect(Collectors.joining(", ")))
        .map(counts -> counts.isEmpty() ? "none" : counts)
        .collect(Collectors.joining(" | "));
  }
}
