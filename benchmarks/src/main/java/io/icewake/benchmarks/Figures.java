package io.icewake.benchmarks;

import static io.icewake.benchmarks.Line.faster;
import static io.icewake.benchmarks.Line.growth;
import static io.icewake.benchmarks.Line.smaller;
import static io.icewake.benchmarks.Line.time;
import static io.icewake.benchmarks.Line.verdict;

import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** Turns the results of trials into the lines of the report. */
final class Figures {
  private static final String STOCK_COPY = "`IcebergSource` into `IcebergSink`";

  private final Trials trials;

  Figures(Trials trials) {
    this.trials = trials;
  }

  List<Line> planAppend() {
    double ours = trials.figure(Trial.PLAN_APPEND, "append");
    double stock = trials.figure(Trial.PLAN_APPEND, "stockAppend");
    double next = trials.figure(Trial.PLAN_APPEND, "nextAppend");
    String peer = "`newIncrementalAppendScan`";
    return List.of(
        faster("Plan one append on 100,000 files, as a job's first", ours, peer, stock, 1),
        faster("The same in a running monitor", next, peer, stock, 1));
  }

  List<Line> planUpsert() {
    String peer = "`planFiles` of both snapshots";
    double stock = trials.figure(Trial.STOCK_PLAN_UPSERT, "stockUpsert");
    double median = trials.figure(Trial.PLAN_UPSERT, "upsert");
    double mean = trials.figure(Trial.PLAN_UPSERT, "upsert-mean");
    double large = trials.figure(Trial.PLAN_UPSERT, "upsert", 10);
    return List.of(
        faster("Plan one upsert commit on 100,000 files, median", median, peer, stock, 50),
        faster("The same, mean with manifest merges", mean, peer, stock, 0),
        growth("The same on 1M files, median", large, "100,000 files", median, 2));
  }

  List<Line> serialization() {
    String form = serialized("kryo") < serialized("json") ? "kryo" : "json";
    return List.of(
        faster("Write and read one task", serialized("icewake"), name(form), serialized(form), 3),
        size("Bytes of one task", "stats-each", 1000, "stats-each", 2),
        size("1,000 tasks as a group, the peer's one by one", "plain-group", 1, "plain-each", 20),
        size("The same, the peer's as a group too", "plain-group", 1, "plain-group", 0),
        size("With column statistics, the peer's one by one", "stats-group", 1, "stats-each", 20),
        size("The same, the peer's as a group too", "stats-group", 1, "stats-group", 0));
  }

  private Line size(String work, String ours, int divisor, String theirs, double target) {
    String form = serialized(theirs + "-kryo") < serialized(theirs + "-json") ? "kryo" : "json";
    double peer = serialized(theirs + "-" + form);
    return smaller(
        work, serialized(ours + "-icewake") / divisor, name(form), peer / divisor, target);
  }

  private double serialized(String figure) {
    return trials.figure(Trial.SERIALIZE, figure);
  }

  private static String name(String form) {
    return form.equals("kryo") ? "Flink's Kryo" : "the JSON split form";
  }

  List<Line> hugeLoad() {
    return List.of(
        faster(
            "Initial load, 2 GB, files mode",
            trials.figure(Trial.COPY_FILES, "seconds", 10),
            "a byte copy through `FileIO`",
            trials.figure(Trial.BYTE_COPY, "seconds", 10),
            0.8));
  }

  List<Line> upsertLag(Trial trial, String keys) {
    return lagGrowth(
        "Lag of 1,000 random upserts on 20M rows, `resolve`, " + keys, trial, 1, "2M rows", 1.5);
  }

  List<Line> hugeLag() {
    return lagGrowth(
        "Lag of 1,000 random upserts on 200M rows, `resolve`, v3",
        Trial.UPSERT_LAG_V3,
        10,
        "20M rows",
        3);
  }

  private List<Line> lagGrowth(String work, Trial trial, double size, String peer, double limit) {
    BiFunction<String, String, Line> line =
        (name, figure) ->
            growth(
                name,
                trials.figure(trial, figure, size),
                peer,
                trials.figure(trial, figure, size / 10),
                figure.equals("p50") ? limit : 0);
    return List.of(
        line.apply(work, "p50"),
        line.apply("Of that, from the look to the commit", "work"),
        line.apply("The slowest commit, which builds the indexes", "slowest"),
        new Line(
            "The indexes on disk", Line.bytes(trials.figure(trial, "disk", size)), "", "", ""));
  }

  List<Line> fewUpserts() {
    return List.of(
        growth(
            "`full` changelog of 10 random upserts on 20M rows",
            trials.figure(Trial.FEW_UPSERTS, "p50"),
            "2M rows",
            trials.figure(Trial.FEW_UPSERTS, "p50", 0.1),
            2));
  }

  List<Line> verify() {
    return List.of(
        race(
            "`verify` of 10M rows",
            Trial.VERIFY,
            "a stock batch read of both tables",
            Trial.STOCK_READ_BOTH,
            1));
  }

  List<Line> compactionLag() {
    return List.of(
        lag(Trial.LAG_COMPACTING, "rows mode, over 2,000 commits with compaction").get(0),
        new Line(
            "The slowest of them",
            time(trials.figure(Trial.LAG_COMPACTING, "slowest")),
            "",
            "",
            ""));
  }

  List<Line> idleTables() {
    double heap = trials.figure(Trial.IDLE_TABLES, "heap");
    double smallHeap = trials.figure(Trial.IDLE_TABLES, "heap", 0.1);
    double requests = trials.figure(Trial.IDLE_TABLES, "requests");
    double fewRequests = trials.figure(Trial.IDLE_TABLES, "requests", 0.1);
    double more =
        trials.figure(Trial.IDLE_TABLES, "tables")
            - trials.figure(Trial.IDLE_TABLES, "tables", 0.1);
    return List.of(
        Line.grows(
            "Heap of an idle job for 2,000 tables", heap, "200 tables", smallHeap, Line::bytes, 10),
        Line.grows(
            "Its requests in one interval", requests, "200 tables", fewRequests, Line::count, 10),
        new Line(
            "Each further table",
            Line.bytes((heap - smallHeap) / more),
            "",
            Line.count((requests - fewRequests) / more) + " requests an interval",
            ""));
  }

  List<Line> load(Trial trial, String mode, double target) {
    String work = "Initial load, 10M rows, " + mode + " mode";
    return List.of(race(work, trial, STOCK_COPY, Trial.STOCK_COPY, target));
  }

  List<Line> share(String work, Trial ours, Trial stock, double target) {
    return List.of(race(work, ours, "the stock source and sink", stock, target));
  }

  List<Line> mirrorLoad(String table, Trial mirror, Trial files, Trial spark) {
    return List.of(
        growth(
            "Load a mirror of " + table,
            trials.seconds(mirror),
            "files mode",
            trials.seconds(files),
            1.2),
        race("The same", mirror, "Spark's `rewrite_table_path` and a copy", spark, 0));
  }

  List<Line> mirrorCommit() {
    double small = trials.figure(Trial.MIRROR_COMMITS, "seconds", 0.1);
    return List.of(
        growth(
            "Mirror one append to 100,000 files",
            trials.seconds(Trial.MIRROR_COMMITS),
            "10,000 files",
            small,
            2));
  }

  List<Line> catchUp(Trial trial, String mode, double target) {
    String work = "Catch up on 50 commits of 10,000 upserts to 5M rows, " + mode;
    return List.of(race(work, trial, "a stock re-copy", Trial.STOCK_RECOPY, target));
  }

  List<Line> firstRead() {
    String work = "First read of the upsert table as a changelog";
    return List.of(race(work, Trial.FIRST_READ, "the stock batch read", Trial.STOCK_READ, 2));
  }

  List<Line> feed() {
    String work = "`changes --format jsonl` of 10M rows, launch to exit";
    return List.of(
        race(work, Trial.FEED, "the generic reader with Jackson", Trial.GENERIC_JSON, 1));
  }

  List<Line> changelog() {
    String work = "`full` changelog of the 50 commits";
    return List.of(againstBeam(work, 1), againstBeam("The same at a tenth of the rows", 0.1));
  }

  private Line againstBeam(String work, double size) {
    double ours = trials.figure(Trial.CHANGELOG, "seconds", size);
    double beam = trials.figure(Trial.BEAM_CHANGELOG, "seconds", size);
    Line line = faster(work, ours, "Beam, direct runner", beam, 3);
    return trials.figure(Trial.BEAM_CHANGELOG, "stopped", size) > 0
        ? new Line(
            work,
            line.icewake(),
            line.peer() + ", stopped unfinished",
            "over " + line.result(),
            line.target())
        : line;
  }

  private Line race(String work, Trial ours, String peer, Trial theirs, double target) {
    return faster(work, trials.seconds(ours), peer, trials.seconds(theirs), target);
  }

  List<Line> lag(Trial trial, String follower) {
    double p99 = trials.figure(trial, "p99");
    return List.of(
        new Line(
            "Lag of 1,000-row commits, " + follower,
            "median " + time(trials.figure(trial, "p50")),
            "the poll interval: 200 ms",
            "p99 " + time(p99),
            verdict("p99 under 1 s", p99 < 1)));
  }

  List<Line> endurance(Trial trial, String mode) {
    return List.of(
        growth(
            "The last 1,000 of 10,000 commits, each, " + mode + " mode",
            trials.figure(trial, "late"),
            "the second 1,000",
            trials.figure(trial, "early"),
            1.25));
  }

  List<Line> startup() {
    double oneRow = trials.figure(Trial.STARTUP, "one-row");
    double idle = trials.figure(Trial.STARTUP, "idle");
    boolean noFlink = trials.figure(Trial.STARTUP, "clusters") == 0;
    return List.of(
        growth(
            "`replicate --once` of one row, launch to exit",
            oneRow,
            "a program that loads both tables",
            trials.figure(Trial.STARTUP, "peer"),
            1.5),
        new Line(
            "The same",
            time(oneRow),
            "nothing to do: " + time(idle),
            String.format(Locale.ROOT, "%.2fx the time", oneRow / idle),
            verdict("at most 2x, and no Flink start", noFlink && oneRow <= 2 * idle)));
  }

  List<Line> slower(Trial trial, String work, String peer, double limit) {
    return List.of(growth(work, trials.seconds(trial), peer, trials.figure(trial, "peer"), limit));
  }

  List<Line> oneStore() {
    double bytes = trials.figure(Trial.S3_ONE_STORE, "bytes");
    // Four footers of 64 KB, and the tables' metadata.
    return List.of(
        new Line(
            "Load four files of 500 MB, within one store",
            time(trials.seconds(Trial.S3_ONE_STORE)),
            "",
            Line.bytes(bytes) + " through the proxy",
            verdict("no data passes through", bytes < 1e6)));
  }

  List<Line> rewrite() {
    double seconds = trials.seconds(Trial.ONE_ROW_REWRITE);
    return List.of(
        new Line(
            "Copy-on-write update of one row in a 5M-row file, on RocksDB",
            time(seconds),
            "",
            "",
            verdict("exactly its two events", Double.isFinite(seconds))));
  }

  List<Line> partitions(Trial trial, String partitioning) {
    return finishes(
        trial,
        "120,000 rows of 103 columns into 1,000 partitions by `" + partitioning + "`",
        String.format(Locale.ROOT, ", %,.0f files", trials.figure(trial, "files")));
  }

  List<Line> finishes(Trial trial, String work, String remark) {
    double seconds = trials.seconds(trial);
    String peak = Line.bytes(trials.figure(trial, "peak"));
    return List.of(
        new Line(
            work,
            time(seconds),
            "",
            "at most " + peak + " of heap after a collection" + remark,
            verdict("finishes", Double.isFinite(seconds))));
  }

  List<Line> scalingFiles() {
    double small = trials.figure(Trial.PLAN_LOAD, "load", 0.1);
    double large = trials.figure(Trial.PLAN_LOAD, "load");
    return List.of(
        growth("Ten times the files: plan a load of 100,000", large, "a tenth", small, 10));
  }

  List<Line> scaling(Trial trial, String work) {
    double small = trials.figure(trial, "seconds", 0.1);
    return List.of(
        growth("Ten times the " + work, trials.seconds(trial), "a tenth", small, 10),
        new Line(
            "Heap in use after it",
            Line.bytes(trials.figure(trial, "retained")),
            "a tenth: " + Line.bytes(trials.figure(trial, "retained", 0.1)),
            "",
            ""));
  }
}
