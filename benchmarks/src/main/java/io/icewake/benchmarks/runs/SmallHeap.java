package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.LargeRows;
import io.icewake.benchmarks.data.ManyColumns;
import io.icewake.benchmarks.data.ManyTables;
import io.icewake.benchmarks.data.Oracle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;

/** Commands that would need far more than their 1 GB of heap if they kept all they touch. */
public final class SmallHeap {
  private SmallHeap() {}

  /** Loads the wide table in four pieces at once. */
  public static Map<String, Double> partitions(Bench bench, String partitioning) throws Exception {
    Path target = bench.newFolder();
    Map<String, Double> figures =
        command(
            bench,
            "replicate",
            bench.source().toString(),
            target.toString(),
            "--once",
            "--key=id",
            "--partition-by=" + partitioning,
            "--parallelism=4");
    Table replica = Folders.load(target);
    ManyColumns.rows(replica).check("the rows of the replica", ManyColumns.rows(bench.table()));
    figures.put("files", (double) Oracle.plan(replica.newScan()).size());
    return figures;
  }

  /** Prints the table of large rows. */
  public static Map<String, Double> changes(Bench bench) throws Exception {
    Map<String, Double> figures =
        command(bench, "changes", bench.source().toString(), "--format=jsonl");
    LargeRows.inserted(output(bench)).check("the printed rows", LargeRows.rows(bench.table()));
    return figures;
  }

  /** Loads all tables of a folder in one job. */
  public static Map<String, Double> tables(Bench bench) throws Exception {
    Path target = Files.createDirectory(bench.newFolder());
    Map<String, Double> figures =
        command(
            bench,
            "replicate",
            ManyTables.namespace(bench.source()).resolve("*").toString(),
            target.toString(),
            "--once",
            "--mode=files",
            "--parallelism=" + bench.parallelism());
    ManyTables.check(bench.source(), target);
    return figures;
  }

  private static Map<String, Double> command(Bench bench, String... words) throws Exception {
    Path peak = bench.scratch().resolve("peak");
    List<String> arguments =
        new ArrayList<>(List.of("-Xmx1g", WatchedCommand.class.getName(), peak.toString()));
    arguments.addAll(List.of(words));
    Map<String, Double> figures =
        new HashMap<>(Bench.time(() -> Java.run(arguments, output(bench))));
    figures.put("peak", Double.parseDouble(Files.readString(peak)));
    return figures;
  }

  private static Path output(Bench bench) {
    return bench.scratch().resolve("output");
  }
}
