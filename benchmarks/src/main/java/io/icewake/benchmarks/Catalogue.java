package io.icewake.benchmarks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The benchmarks by name: which trials each one compares, and its targets. */
final class Catalogue {
  static final Map<String, Function<Figures, List<Line>>> BENCHMARKS = new LinkedHashMap<>();

  /** These take long or need servers, and run only when they are named. */
  static final String ON_REQUEST = "(huge|memory|s3|mirror|tables)-.*";

  static {
    BENCHMARKS.put("plan-append", Figures::planAppend);
    BENCHMARKS.put("plan-upsert", Figures::planUpsert);
    BENCHMARKS.put("serialization", Figures::serialization);
    BENCHMARKS.put("load-files", r -> r.load(Trial.LOAD_FILES, "files", 30));
    BENCHMARKS.put("load-rows", r -> r.load(Trial.LOAD_ROWS, "rows", 3));
    BENCHMARKS.put("catch-up-rows", r -> r.catchUp(Trial.CATCH_UP_ROWS, "rows mode", 20));
    BENCHMARKS.put("catch-up-keep", r -> r.catchUp(Trial.CATCH_UP_KEEP, "`keep`", 20));
    BENCHMARKS.put("catch-up-resolve", r -> r.catchUp(Trial.CATCH_UP_RESOLVE, "`resolve`", 20));
    BENCHMARKS.put("index-long", r -> r.upsertLag(Trial.UPSERT_LAG, "`long` keys"));
    BENCHMARKS.put("index-string", r -> r.upsertLag(Trial.UPSERT_LAG_STRINGS, "string keys"));
    BENCHMARKS.put("index-changelog", Figures::fewUpserts);
    BENCHMARKS.put("huge-lag", Figures::hugeLag);
    BENCHMARKS.put("huge-load", Figures::hugeLoad);
    BENCHMARKS.put(
        "share-columns",
        r ->
            r.share(
                "Load four of six columns of 10M rows, one renamed",
                Trial.SHARE_COLUMNS,
                Trial.STOCK_COLUMNS,
                10));
    BENCHMARKS.put(
        "share-partitions",
        r ->
            r.share(
                "Load two of four partitions of 10M rows",
                Trial.SHARE_PARTITIONS,
                Trial.STOCK_PARTITIONS,
                10));
    BENCHMARKS.put(
        "share-half",
        r -> r.share("Load half of every file of 10M rows", Trial.SHARE_HALF, Trial.STOCK_HALF, 2));
    BENCHMARKS.put(
        "share-mask",
        r ->
            r.share(
                "Load 10M rows with one column under `sha256`",
                Trial.SHARE_MASK,
                Trial.STOCK_MASK,
                2));
    BENCHMARKS.put(
        "share-catch-up",
        r ->
            r.share(
                "Catch up on 50 commits of 10,000 upserts to 5M rows, halved and masked",
                Trial.SHARE_CATCH_UP,
                Trial.STOCK_RESHARE,
                8));
    BENCHMARKS.put("first-read", Figures::firstRead);
    BENCHMARKS.put("changelog", Figures::changelog);
    BENCHMARKS.put("lag-files", r -> r.lag(Trial.LAG_FILES, "files mode"));
    BENCHMARKS.put("lag-rows", r -> r.lag(Trial.LAG_ROWS, "rows mode"));
    BENCHMARKS.put("feed-lag", r -> r.lag(Trial.LAG_FEED, "`changes --follow`"));
    BENCHMARKS.put("feed-print", Figures::feed);
    BENCHMARKS.put("endurance-files", r -> r.endurance(Trial.ENDURANCE_FILES, "files"));
    BENCHMARKS.put("endurance-rows", r -> r.endurance(Trial.ENDURANCE_ROWS, "rows"));
    BENCHMARKS.put("compaction-lag", Figures::compactionLag);
    BENCHMARKS.put("verify", Figures::verify);
    BENCHMARKS.put("tables-idle", Figures::idleTables);
    BENCHMARKS.put("startup", Figures::startup);
    BENCHMARKS.put("rewrite", Figures::rewrite);
    BENCHMARKS.put("scaling-rows", r -> r.scaling(Trial.LOAD_ROWS, "rows: load in rows mode"));
    BENCHMARKS.put("scaling-files", Figures::scalingFiles);
    BENCHMARKS.put(
        "scaling-keys", r -> r.scaling(Trial.CATCH_UP_RESOLVE, "delete keys and rows: `resolve`"));
    BENCHMARKS.put(
        "scaling-snapshots", r -> r.scaling(Trial.MANY_COMMITS, "snapshots: changelog of 500"));
    BENCHMARKS.put(
        "s3-small",
        r ->
            r.slower(
                Trial.S3_SMALL_FILES, "Load 1,000 small files, between two stores", "rclone", 1.5));
    BENCHMARKS.put(
        "s3-large",
        r ->
            r.slower(
                Trial.S3_LARGE_FILES,
                "Load four files of 500 MB, between two stores",
                "rclone",
                1.2));
    BENCHMARKS.put("s3-one-store", Figures::oneStore);
    BENCHMARKS.put(
        "s3-catch-up",
        r -> r.slower(Trial.S3_CATCH_UP, "Catch up on 100 small commits", "no delay", 3));
    BENCHMARKS.put(
        "s3-plan", r -> r.slower(Trial.S3_PLAN, "Plan a table of 500 manifests", "no delay", 3));
    BENCHMARKS.put(
        "mirror-load",
        r ->
            r.mirrorLoad(
                "10M rows in 20 files", Trial.LOAD_MIRROR, Trial.LOAD_FILES, Trial.SPARK_COPY));
    BENCHMARKS.put(
        "mirror-small",
        r ->
            r.mirrorLoad(
                "10,000 one-row files",
                Trial.SMALL_LOAD_MIRROR,
                Trial.SMALL_LOAD_FILES,
                Trial.SMALL_SPARK_COPY));
    BENCHMARKS.put("mirror-commit", Figures::mirrorCommit);
    BENCHMARKS.put("memory-partitions", r -> r.partitions(Trial.MEMORY_VALUES, "p"));
    BENCHMARKS.put("memory-buckets", r -> r.partitions(Trial.MEMORY_BUCKETS, "bucket(1000, id)"));
    BENCHMARKS.put(
        "memory-changes",
        r -> r.finishes(Trial.MEMORY_CHANGES, "`changes` on 600 rows of 1 MB", ""));
    BENCHMARKS.put(
        "memory-tables",
        r ->
            r.finishes(
                Trial.MEMORY_TABLES, "16 tables of 100,000 files each in one job, files mode", ""));
  }

  private Catalogue() {}
}
