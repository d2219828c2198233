package io.icewake.sink.internal.schedule;

import static io.icewake.sink.Replicas.awaitEqual;
import static io.icewake.sink.Replicas.soon;
import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_COMMITS;
import static io.icewake.sink.internal.options.ReplicaOptions.INTERVAL;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.ONCE;
import static io.icewake.sink.internal.options.ReplicaOptions.RETRY_FOR;
import static io.icewake.sink.internal.options.ReplicaOptions.STALL_TIMEOUT;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.icewake.sink.HookedFileSystem;
import io.icewake.sink.Replicas;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A job does the same on local threads and on Flink. */
@Timeout(90)
class JobTest implements JobListener {
  private static final int MORE_THAN_THREADS = 18;
  private static final Options FOLLOWING =
      Options.by(Caller.FLAG).with(INTERVAL, Replicas.INTERVAL);

  @TempDir Path folder;
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private final List<String> trouble = new CopyOnWriteArrayList<>();
  private final Semaphore stops = new Semaphore(0);
  private Venue.Job job;

  @AfterEach
  void stop() throws Exception {
    HookedFileSystem.hook = path -> {};
    released.complete(null);
    if (job != null) {
      job.stop().close();
      stops.acquire();
    }
    soon().until(() -> MemoryBudget.shared().leasedBytes() == 0);
  }

  @ParameterizedTest
  @EnumSource(Venue.class)
  void catchesUpInBothModesAndEnds(Venue venue) throws Exception {
    TestTable source = table("source");
    source.upsert(row(1, "eu", "b"), row(2, "us", "c"));
    Options once = FOLLOWING.with(ONCE, true);

    start(venue, one("source", "files", once), one("source", "rows", once.with(MODE, "rows")))
        .await();

    assertThat(TestTable.load(folder.resolve("files")).rows()).isEqualTo(source.rows());
    assertThat(TestTable.load(folder.resolve("rows")).rows()).isEqualTo(source.rows());
  }

  @ParameterizedTest
  @EnumSource(Venue.class)
  void aLastingFaultEndsOnlyItsOwnTable(Venue venue) throws Exception {
    Path missing = Path.of(table("broken").dataFiles().get(0).location());
    Files.delete(missing);
    TestTable sound = table("sound");
    Options once = FOLLOWING.with(ONCE, true).with(RETRY_FOR, Duration.ZERO);

    Throwable failure =
        catchThrowable(start(venue, one("broken", "a", once), one("sound", "b", once))::await);

    assertThat(Faults.describe(failure)).contains(missing.toString());
    assertThat(TestTable.load(folder.resolve("b")).rows()).isEqualTo(sound.rows());
  }

  @ParameterizedTest
  @EnumSource(Venue.class)
  void aRefusalInMidJobSpellsOptionsAsTheCallerDoes(Venue venue) throws Exception {
    TestTable source = table("source");
    start(venue, one("source", "target", FOLLOWING.over(Options.by(Caller.METHOD))));
    awaitEqual(source, folder.resolve("target"));

    TestTable.load(folder.resolve("target")).append(row(9, "eu", "the owner's"));

    assertThat(Faults.refusal(catchThrowable(job::await)))
        .get()
        .asString()
        .contains("Run with resync()");
  }

  /** Half of them hang in the scheduler's threads, and half in the workers. */
  @ParameterizedTest
  @EnumSource(Venue.class)
  void tablesThatHangHoldUpNoOther(Venue venue) throws Exception {
    List<ReplicationSpec> specs = new ArrayList<>();
    TestTable source = table("source");
    table("stuck-planning");
    table("stuck-loading");
    for (int i = 0; i < MORE_THAN_THREADS; i++) {
      specs.add(one("stuck-planning", "planning-" + i, FOLLOWING));
      specs.add(one("stuck-loading", "loading-" + i, FOLLOWING));
    }
    specs.add(one("source", "target", FOLLOWING));
    Semaphore hanging = new Semaphore(0);
    HookedFileSystem.hook =
        path -> {
          if (path.contains("stuck-planning") || path.matches(".*stuck-loading.*parquet")) {
            hanging.release();
            released.get();
          }
        };

    start(venue, specs.toArray(ReplicationSpec[]::new));
    hanging.acquire(2 * MORE_THAN_THREADS);
    source.upsert(row(1, "eu", "b"));

    awaitEqual(source, folder.resolve("target"));
    assertThat(trouble).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "LOCAL, .parquet",
    "FLINK, .parquet",
    "LOCAL, -m0.avro",
    "LOCAL, .metadata.json",
    "LOCAL, -keys.parquet"
  })
  void workThatMakesNoProgressIsGivenUpAndTriedAgain(Venue venue, String file) throws Exception {
    TestTable source = table("source");
    source.writeAs(FileFormat.PARQUET);
    source.upsert(row(1, "eu", "b"));
    AtomicBoolean first = new AtomicBoolean(true);
    HookedFileSystem.hook =
        path -> {
          boolean onWorker = Thread.currentThread().getName().contains("worker");
          if (path.endsWith(file)
              && onWorker == file.endsWith("parquet")
              && first.getAndSet(false)) {
            // Like a socket, it does not heed an interrupt.
            released.join();
          }
        };

    start(
            venue,
            one(
                "source",
                "target",
                FOLLOWING.with(ONCE, true).with(STALL_TIMEOUT, Duration.ofSeconds(1))))
        .await();

    assertThat(first).isFalse();
    assertThat(TestTable.load(folder.resolve("target")).rows()).isEqualTo(source.rows());
  }

  @Test
  void slowWorkIsNotGivenUp() throws Exception {
    table("source");
    AtomicInteger opened = new AtomicInteger();
    HookedFileSystem.hook =
        path -> {
          if (path.endsWith(".parquet") && opened.getAndIncrement() == 0) {
            await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .during(Duration.ofSeconds(2))
                .until(() -> Files.size(Path.of(path)) > 0);
          }
        };

    start(
            Venue.LOCAL,
            one(
                "source",
                "target",
                FOLLOWING.with(ONCE, true).with(STALL_TIMEOUT, Duration.ofSeconds(1))))
        .await();

    assertThat(opened).hasValue(1);
  }

  @Test
  void theFirstLookLeavesATableThatHangsToTheJob() {
    table("sound");
    table("stuck");
    HookedFileSystem.hook =
        path -> {
          if (path.contains("/stuck/")) {
            released.get();
          }
        };

    try (Preflight preflight =
        Preflight.of(List.of(one("stuck", "a", FOLLOWING), one("sound", "b", FOLLOWING)))) {
      assertThat(preflight.checked())
          .singleElement()
          .matches(table -> table.tables().source().name().endsWith("sound"));
    }
    assertThatThrownBy(
            () ->
                Preflight.of(
                    List.of(
                        one("stuck", "a", FOLLOWING.with(STALL_TIMEOUT, Duration.ofSeconds(1))))))
        .hasMessageContainingAll("stuck", "no progress for 1s");
  }

  @Test
  void aLargePlanWaitsForRoomWhileASmallOneGoesAhead() throws Exception {
    MemoryBudget budget = MemoryBudget.shared();
    TestTable small = table("small");
    TestTable large = table("large");
    DataFile real = large.dataFiles().get(0);
    AppendFiles append = large.table().newAppend();
    // Each takes at least a thousand bytes of a plan, so together they are more than a small one.
    for (long i = 0; i < budget.largestPlan() / 64 / 1000; i++) {
      append.appendFile(
          DataFiles.builder(large.table().spec()).copy(real).withPath(real.location() + i).build());
    }
    large.commit(append);
    Semaphore loading = new Semaphore(0);
    HookedFileSystem.hook =
        path -> {
          if (path.matches(".*large/data.*")) {
            loading.release();
            released.get();
          }
        };

    try (Lease unused = budget.forPlan(budget.largestPlan()).get()) {
      start(Venue.LOCAL, one("large", "a", FOLLOWING), one("small", "b", FOLLOWING));
      awaitEqual(small, folder.resolve("b"));
      soon().until(() -> budget.waitingLeases() == 1);
      assertThat(loading.availablePermits()).isZero();
    }

    loading.acquire();
    assertThat(trouble).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Venue.class)
  void aPatternCompactsALaterTableAndCreatesADroppedReplicaAgain(Venue venue) throws Exception {
    TestTable first = table("shop/first");
    TableSelection shop =
        new TableSelection.Matching(
            TableAddresses.folderOfTables(folder + "/shop"),
            "*",
            List.of(),
            TableAddresses.folderOfTables(folder + "/dr"));
    start(venue, new ReplicationSpec(shop, FOLLOWING.with(MODE, "rows").with(COMPACT_COMMITS, 1)));
    awaitEqual(first, folder.resolve("dr/first"));

    TestTable later = table("shop/later");
    awaitEqual(later, folder.resolve("dr/later"));
    later.upsert(row(1, "eu", "b"));
    awaitEqual(later, folder.resolve("dr/later"));
    soon()
        .untilAsserted(
            () -> assertThat(TestTable.load(folder.resolve("dr/later")).deleteFiles()).isEmpty());
    awaitEqual(later, folder.resolve("dr/later"));

    Files.move(folder.resolve("dr/first"), folder.resolve("dropped"));
    awaitEqual(first, folder.resolve("dr/first"));
    assertThat(trouble).anyMatch(line -> line.contains("was dropped"));
  }

  @ParameterizedTest
  @EnumSource(Venue.class)
  void closesItsCatalogWhenItEnds(Venue venue) throws Exception {
    table("shop/orders");
    CatalogLoader catalog =
        CatalogLoader.custom(
            "lake",
            Map.of("warehouse", folder.toString()),
            TestTable.hadoop(),
            CountedCatalog.class.getName());
    TablePair pair =
        new TablePair(
            TableAddresses.inCatalog(catalog, TableIdentifier.of("shop", "orders")),
            TableAddresses.inCatalog(catalog, TableIdentifier.of("dr", "orders")));
    start(venue, new ReplicationSpec(new TableSelection.One(pair), FOLLOWING));
    awaitEqual(TestTable.load(folder.resolve("shop/orders")), folder.resolve("dr/orders"));
    assertThat(CountedCatalog.OPEN).hasValue(1);

    job.stop().close();

    soon().untilAsserted(() -> assertThat(CountedCatalog.OPEN).hasValue(0));
  }

  @Override
  public void retrying(String table, Throwable failure, Duration patience) {
    failed(table, failure);
  }

  @Override
  public void failed(String table, Throwable failure) {
    trouble.add(Faults.describe(failure));
  }

  @Override
  public void stopped() {
    stops.release();
  }

  private Venue.Job start(Venue venue, ReplicationSpec... specs) throws Exception {
    job = venue.start(List.of(specs), this);
    return job;
  }

  private ReplicationSpec one(String source, String target, Options options) {
    TablePair pair =
        new TablePair(
            HookedFileSystem.address(folder.resolve(source)),
            HookedFileSystem.address(folder.resolve(target)));
    return new ReplicationSpec(new TableSelection.One(pair), options);
  }

  private TestTable table(String name) {
    TestTable table = TestTable.at(folder.resolve(name)).create();
    table.append(row(1, "eu", name));
    return table;
  }

  public static final class CountedCatalog extends HadoopCatalog {
    static final AtomicInteger OPEN = new AtomicInteger();

    public CountedCatalog() {
      OPEN.incrementAndGet();
    }

    @Override
    public void close() throws IOException {
      OPEN.decrementAndGet();
      super.close();
    }
  }
}
