package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.ManyColumns;
import io.icewake.benchmarks.data.ManyTables;
import io.icewake.benchmarks.data.Oracle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.iceberg.Table;

/** Commands that would need far more than their 1 GB of heap if they kept all they touch. */
public final class SmallHeap {
  private SmallHeap() {}

  /** Loads the wide table in four pieces at once. */
  public static Map<String, Double> partitions(Bench bench, String partitioning) throws Exception {
    Path target = bench.newFolder();
    Properties figures =
        replicate(
            bench.source(),
            target,
            "--key",
            "id",
            "--partition-by",
            partitioning,
            "--parallelism",
            "4");
    Table replica = Folders.load(target);
    ManyColumns.rows(replica).check("the rows of the replica", ManyColumns.rows(bench.table()));

    return Map.of(
        "seconds",
        number(figures, "seconds"),
        "peak",
        number(figures, "peak"),
        "files",
        (double) Oracle.plan(replica.newScan()).size());
  }

  /** Loads all tables of a folder in one job. */
  public static Map<String, Double> tables(Bench bench) throws Exception {
    Path target = Files.createDirectory(bench.newFolder());
    Properties figures =
        replicate(
            ManyTables.namespace(bench.source()).resolve("*"),
            target,
            "--mode",
            "files",
            "--parallelism",
            String.valueOf(bench.parallelism()));
    ManyTables.check(bench.source(), target);
    return Map.of("seconds", number(figures, "seconds"), "peak", number(figures, "peak"));
  }

  private static Properties replicate(Path source, Path target, String... options)
      throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-Xmx1g", WatchedCommand.class.getName()));
    arguments.addAll(List.of("replicate", source.toString(), target.toString(), "--once"));
    arguments.addAll(List.of(options));
    long start = System.nanoTime();
    Properties figures = Java.run(Java.CLASS_PATH, arguments);
    figures.setProperty("seconds", String.valueOf((System.nanoTime() - start) / 1e9));
    return figures;
  }

  private static double number(Properties figures, String name) {
    return Double.parseDouble(figures.getProperty(name));
  }
}
