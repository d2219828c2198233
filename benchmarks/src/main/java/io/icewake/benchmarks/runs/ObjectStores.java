package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Dataset;
import io.icewake.benchmarks.data.Digest;
import io.icewake.benchmarks.data.LargeRows;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Orders;
import io.icewake.cli.Icewake;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Whole commands on S3, from launch to exit, with default options. Each figure is less the time of
 * the same command on a table of one file.
 */
public final class ObjectStores implements AutoCloseable {
  private static final int ROWS_PER_FILE = 1000;
  private static final List<String> SMALL_FILES = List.of("--transfers=64");
  private static final List<String> LARGE_FILES =
      List.of(
          "--transfers=4",
          "--s3-upload-concurrency=8",
          "--s3-chunk-size=16M",
          "--s3-disable-checksum",
          "--ignore-checksum");

  private final Bench bench;
  private final DistantStore from;
  private final DistantStore to;
  private final Catalog sources;
  private final Catalog targets;
  private final Path config;
  private final Path remotes;
  private int copies;

  private ObjectStores(Bench bench, int stores) throws Exception {
    this.bench = bench;
    from = new DistantStore(bench.scratch().resolve("first"));
    to = stores == 1 ? from : new DistantStore(bench.scratch().resolve("second"));
    sources = from.catalog("source");
    targets = to.catalog("target");
    config =
        Files.writeString(
            bench.scratch().resolve("icewake.yaml"),
            "catalog:\n" + from.yaml("source") + to.yaml("target"));
    remotes =
        Files.writeString(
            bench.scratch().resolve("rclone.conf"), from.remote("source") + to.remote("target"));
    Orders.load(create("one", Orders.SCHEMA), ROWS_PER_FILE, 1);
    // The servers and the proxy start cold, which must not count against whoever is first.
    Orders.load(create("warm", Orders.SCHEMA), 200, 200);
    rclone("warm", SMALL_FILES);
  }

  public static Map<String, Double> smallFiles(Bench bench) throws Exception {
    try (ObjectStores stores = new ObjectStores(bench, 2)) {
      int files = Dataset.scaled(1000, bench.scale());
      Orders.load(stores.create("small", Orders.SCHEMA), (long) files * ROWS_PER_FILE, files);
      return Map.of(
          "peer", stores.rclone("small", SMALL_FILES) - stores.rclone("one", SMALL_FILES),
          "seconds", stores.load("small", Oracle::rows) - stores.load("one", Oracle::rows));
    }
  }

  public static Map<String, Double> largeFiles(Bench bench, int storeCount) throws Exception {
    try (ObjectStores stores = new ObjectStores(bench, storeCount)) {
      LargeRows.appendFiles(
          stores.create("large", LargeRows.SCHEMA), 4, Dataset.scaled(500_000_000, bench.scale()));
      double one = stores.load("one", Oracle::rows);
      stores.from.proxy().reset();
      double seconds = stores.load("large", LargeRows::rows) - one;
      double bytes = (double) stores.from.proxy().bodyBytes();
      return storeCount == 1
          ? Map.of("seconds", seconds, "bytes", bytes)
          : Map.of(
              "seconds",
              seconds,
              "peer",
              stores.rclone("large", LARGE_FILES) - stores.rclone("one", LARGE_FILES));
    }
  }

  /** The peer is the same with no delay. */
  public static Map<String, Double> catchUp(Bench bench) throws Exception {
    try (ObjectStores stores = new ObjectStores(bench, 2)) {
      stores.commits("many", 1 + Dataset.scaled(100, bench.scale()));
      stores.commits("few", 2);
      return stores.nearAndFar(() -> stores.catchUp("many") - stores.catchUp("few"));
    }
  }

  public static Map<String, Double> plan(Bench bench) throws Exception {
    try (ObjectStores stores = new ObjectStores(bench, 2)) {
      long manifests = Dataset.scaled(500, bench.scale());
      stores.commits("many", manifests);
      return stores.nearAndFar(() -> stores.dryRun("many", manifests) - stores.dryRun("one", 1));
    }
  }

  @Override
  public void close() throws IOException {
    from.close();
    to.close();
  }

  private Map<String, Double> nearAndFar(Callable<Double> work) throws Exception {
    double far = work.call();
    from.proxy().delay(Duration.ZERO);
    to.proxy().delay(Duration.ZERO);
    return Map.of("seconds", far, "peer", work.call());
  }

  private Table create(String name, Schema schema) {
    return sources
        .buildTable(TableIdentifier.of("db", name), schema)
        .withProperty(TableProperties.MANIFEST_MERGE_ENABLED, "false")
        .create();
  }

  /** Each has a file and a manifest of its own. */
  private void commits(String name, long count) {
    Transaction all = create(name, Orders.SCHEMA).newTransaction();
    for (long commit = 0; commit < count; commit++) {
      Orders.append(
          all.table(), LongStream.range(commit * ROWS_PER_FILE, (commit + 1) * ROWS_PER_FILE));
    }
    all.commitTransaction();
  }

  private double load(String name, Function<Table, Digest> reader) throws Exception {
    return replicate(name, "copy" + ++copies, reader);
  }

  private double catchUp(String name) throws Exception {
    String replica = "copy" + ++copies;
    long first = SnapshotUtil.oldestAncestor(source(name)).snapshotId();
    icewake(name, replica, "--to-snapshot=" + first);
    return replicate(name, replica, Oracle::rows);
  }

  private double dryRun(String name, long files) throws Exception {
    double seconds = icewake(name, "never", "--dry-run");
    String output = Files.readString(bench.scratch().resolve("output"));
    if (!output.contains(" " + files + " file")) {
      throw new IllegalStateException(
          "Wrong result: " + files + " files were planned as " + output);
    }
    return seconds;
  }

  private double replicate(String name, String replica, Function<Table, Digest> reader)
      throws Exception {
    double seconds = icewake(name, replica, "--once");
    reader
        .apply(targets.loadTable(TableIdentifier.of("db", replica)))
        .check("the rows of the replica", reader.apply(source(name)));
    return seconds;
  }

  private Table source(String name) {
    return sources.loadTable(TableIdentifier.of("db", name));
  }

  private double icewake(String name, String replica, String option) throws Exception {
    List<String> arguments =
        List.of(
            "-Xmx1g",
            Icewake.class.getName(),
            "replicate",
            "source.db." + name,
            "target.db." + replica,
            "--config=" + config,
            option);
    return Bench.seconds(() -> Java.run(arguments, bench.scratch().resolve("output")));
  }

  /** It copies only the data files. */
  private double rclone(String name, List<String> tuning) throws Exception {
    String folder = "db/" + name + "/data";
    String copy = "copy" + ++copies + "/";
    List<String> command =
        new ArrayList<>(
            List.of(
                DistantStore.INSTALLED.resolve("peers/bin/rclone").toString(),
                "copy",
                "source:source/" + folder,
                "target:target/" + copy,
                "--config=" + remotes,
                "--no-check-dest",
                "--s3-no-head",
                "--s3-no-check-bucket",
                "--use-server-modtime"));
    command.addAll(tuning);
    ProcessBuilder rclone =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT);

    double seconds = Bench.seconds(() -> rclone.start().waitFor());
    if (to.bytesBelow("target", copy) != from.bytesBelow("source", folder)) {
      throw new IllegalStateException("Wrong result: rclone did not copy all of " + name);
    }
    return seconds;
  }
}
