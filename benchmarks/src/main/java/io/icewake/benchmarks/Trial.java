package io.icewake.benchmarks;

import static io.icewake.benchmarks.data.Dataset.COMMITS;
import static io.icewake.benchmarks.data.Dataset.FILES;
import static io.icewake.benchmarks.data.Dataset.LOAD;
import static io.icewake.benchmarks.data.Dataset.REWRITE;
import static io.icewake.benchmarks.data.Dataset.UPSERTS;
import static io.icewake.benchmarks.data.Dataset.WIDE;

import io.icewake.benchmarks.data.Dataset;
import io.icewake.benchmarks.micro.Planning;
import io.icewake.benchmarks.micro.Serialization;
import io.icewake.benchmarks.runs.Beam;
import io.icewake.benchmarks.runs.Bench;
import io.icewake.benchmarks.runs.Changelogs;
import io.icewake.benchmarks.runs.CommitLag;
import io.icewake.benchmarks.runs.Endurance;
import io.icewake.benchmarks.runs.FeedRuns;
import io.icewake.benchmarks.runs.IdleTables;
import io.icewake.benchmarks.runs.MirrorRuns;
import io.icewake.benchmarks.runs.ObjectStores;
import io.icewake.benchmarks.runs.Replicas;
import io.icewake.benchmarks.runs.Share;
import io.icewake.benchmarks.runs.SmallHeap;
import io.icewake.benchmarks.runs.Startup;
import io.icewake.benchmarks.runs.Stock;
import io.icewake.benchmarks.runs.UpsertLag;
import io.icewake.benchmarks.runs.Verification;
import io.icewake.sink.Replication;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.util.function.FunctionWithException;
import org.jspecify.annotations.Nullable;

/**
 * One measurement, of Icewake or of a peer. Each has a JVM to itself, so that none finds another's
 * caches filled, and each fails if its result is not what Iceberg's reader says.
 */
@SuppressWarnings("ImmutableEnumChecker") // The bodies hold no state.
enum Trial {
  PLAN_APPEND(FILES, (b, unused) -> Planning.measure(b.source(), "append|nextAppend|stockAppend")),
  PLAN_UPSERT(FILES, (b, unused) -> Planning.measure(b.source(), "upsert")),
  PLAN_LOAD(FILES, (b, unused) -> Planning.measure(b.source(), "load")),
  STOCK_PLAN_UPSERT(FILES, (b, unused) -> Planning.measure(b.source(), "stockUpsert")),
  SERIALIZE(WIDE, (b, unused) -> Serialization.measure(b.source())),
  LOAD_FILES(LOAD, warm(b -> Replicas.load(b, Replication::filesMode))),
  LOAD_ROWS(LOAD, warm(b -> Replicas.load(b, Replication::rowsMode))),
  STOCK_COPY(LOAD, warm(Stock::copy)),
  BYTE_COPY(LOAD, warm(Stock::copyBytes)),
  COPY_FILES(LOAD, warm(Replicas::copyFiles)),
  LOAD_MIRROR(LOAD, warm(b -> Replicas.load(b, Replication::mirrorMode))),
  SPARK_COPY(LOAD, MirrorRuns::spark),
  SMALL_LOAD_FILES(
      Dataset.SMALL_FILES, warm(b -> MirrorRuns.loadSmallFiles(b, Replication::filesMode))),
  SMALL_LOAD_MIRROR(
      Dataset.SMALL_FILES, warm(b -> MirrorRuns.loadSmallFiles(b, Replication::mirrorMode))),
  SMALL_SPARK_COPY(Dataset.SMALL_FILES, MirrorRuns::spark),
  MIRROR_COMMITS(null, (b, unused) -> MirrorRuns.commits(b)),
  SHARE_COLUMNS(LOAD, warm(Share.COLUMNS::load)),
  STOCK_COLUMNS(LOAD, warm(Share.COLUMNS::stock)),
  SHARE_PARTITIONS(Dataset.PARTITIONED, warm(Share.PARTITIONS::load)),
  STOCK_PARTITIONS(Dataset.PARTITIONED, warm(Share.PARTITIONS::stock)),
  SHARE_HALF(LOAD, warm(Share.HALF::load)),
  STOCK_HALF(LOAD, warm(Share.HALF::stock)),
  SHARE_MASK(LOAD, warm(Share.MASK::load)),
  STOCK_MASK(LOAD, warm(Share.MASK::stock)),
  SHARE_CATCH_UP(UPSERTS, warm(Share.HALF_MASKED::catchUp)),
  STOCK_RESHARE(UPSERTS, warm(Share.HALF_MASKED::stock)),
  CATCH_UP_ROWS(UPSERTS, warm(b -> Replicas.catchUp(b, Replication::rowsMode))),
  CATCH_UP_KEEP(UPSERTS, warm(b -> Replicas.catchUp(b, Replication::filesMode))),
  CATCH_UP_RESOLVE(
      UPSERTS, warm(b -> Replicas.catchUp(b, r -> r.filesMode().resolveEqualityDeletes()))),
  STOCK_RECOPY(UPSERTS, warm(Stock::copy)),
  FIRST_READ(UPSERTS, warm(Changelogs::firstRead)),
  STOCK_READ(UPSERTS, warm(Stock::read)),
  CHANGELOG(UPSERTS, warm(Changelogs::commits)),
  BEAM_CHANGELOG(UPSERTS, Beam::commits),
  MANY_COMMITS(COMMITS, warm(Changelogs::commits)),
  ONE_ROW_REWRITE(REWRITE, (b, unused) -> Changelogs.commitsOnRocksDb(b)),
  LAG_FILES(null, warm(b -> CommitLag.measure(b, Replication::filesMode, 100))),
  LAG_ROWS(null, warm(b -> CommitLag.measure(b, Replication::rowsMode, 100))),
  LAG_COMPACTING(null, (b, unused) -> CommitLag.measure(b, Replication::rowsMode, 2000)),
  UPSERT_LAG(Dataset.SCATTERED, warm(b -> UpsertLag.resolve(b, 2))),
  UPSERT_LAG_STRINGS(Dataset.SCATTERED_STRINGS, warm(b -> UpsertLag.resolve(b, 2))),
  UPSERT_LAG_V3(Dataset.SCATTERED, warm(b -> UpsertLag.resolve(b, 3))),
  FEW_UPSERTS(Dataset.SCATTERED_FEW, warm(UpsertLag::changelog)),
  VERIFY(LOAD, warm(Verification::verify)),
  STOCK_READ_BOTH(LOAD, warm(Verification::readBoth)),
  IDLE_TABLES(null, (b, unused) -> IdleTables.measure(b)),
  LAG_FEED(null, (b, unused) -> FeedRuns.lag(b)),
  FEED(LOAD, (b, unused) -> FeedRuns.print(b)),
  GENERIC_JSON(LOAD, (b, unused) -> FeedRuns.printGenerically(b)),
  ENDURANCE_FILES(null, (b, unused) -> Endurance.measure(b, Replication::filesMode)),
  ENDURANCE_ROWS(null, (b, unused) -> Endurance.measure(b, Replication::rowsMode)),
  STARTUP(null, (b, unused) -> Startup.measure(b)),
  S3_SMALL_FILES(null, (b, unused) -> ObjectStores.smallFiles(b)),
  S3_LARGE_FILES(null, (b, unused) -> ObjectStores.largeFiles(b, 2)),
  S3_ONE_STORE(null, (b, unused) -> ObjectStores.largeFiles(b, 1)),
  S3_CATCH_UP(null, (b, unused) -> ObjectStores.catchUp(b)),
  S3_PLAN(null, (b, unused) -> ObjectStores.plan(b)),
  MEMORY_VALUES(Dataset.COLUMNS, (b, unused) -> SmallHeap.partitions(b, "p")),
  MEMORY_BUCKETS(Dataset.COLUMNS, (b, unused) -> SmallHeap.partitions(b, "bucket(1000, id)")),
  MEMORY_CHANGES(Dataset.LARGE, (b, unused) -> SmallHeap.changes(b)),
  MEMORY_TABLES(Dataset.TABLES, (b, unused) -> SmallHeap.tables(b));

  private static final int WARM_UP_ROUNDS = 3;

  /** Returns figures by name. */
  private interface Body {
    Map<String, Double> run(Bench bench, Bench warmUp) throws Exception;
  }

  final @Nullable Dataset dataset;
  private final Body body;

  Trial(@Nullable Dataset dataset, Body body) {
    this.dataset = dataset;
    this.body = body;
  }

  /** The trial's JVM. {@link Trials} gives the arguments and reads the output. */
  public static void main(String[] arguments) {
    try {
      valueOf(arguments[0])
          .body
          .run(bench(arguments, 3), bench(arguments, 5))
          .forEach((name, value) -> System.out.println(name + "=" + value));
      System.exit(0);
    } catch (Exception e) {
      e.printStackTrace(System.err);
      System.exit(1);
    }
  }

  private static Bench bench(String[] arguments, int position) {
    return new Bench(
        Path.of(arguments[position]),
        Path.of(arguments[1]),
        Double.parseDouble(arguments[position + 1]),
        Integer.parseInt(arguments[2]));
  }

  /** First does the same on a small table, which loads the classes and starts the cluster. */
  private static Body warm(FunctionWithException<Bench, Map<String, Double>, Exception> run) {
    return (bench, warmUp) -> {
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        run.apply(warmUp);
      }
      return run.apply(bench);
    };
  }
}
