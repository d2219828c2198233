package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Orders;
import io.icewake.cli.Icewake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.iceberg.Table;

/** What the other trials leave out: a whole {@code replicate --once}, from launch to exit. */
public final class Startup {
  private Startup() {}

  public static Map<String, Double> measure(Bench bench) throws Exception {
    Path source = bench.newFolder();
    Path target = bench.newFolder();
    Table table = Folders.createOrders(source);
    Orders.load(table, 1, 1);

    double oneRow = replicate(source, target);
    double idle = replicate(source, target);
    Path log = bench.scratch().resolve("classes.log");
    replicate(source, bench.newFolder(), "-Xlog:class+load:file=" + log);

    Oracle.rows(Folders.load(target)).check("the rows of the replica", Oracle.rows(table));
    boolean startedFlink = Files.readString(log).contains(MiniCluster.class.getName() + " ");
    return Map.of("one-row", oneRow, "idle", idle, "clusters", startedFlink ? 1.0 : 0.0);
  }

  private static double replicate(Path source, Path target, String... options) throws Exception {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-Xmx1g", Icewake.class.getName(), "replicate", "--once"));
    arguments.addAll(List.of(source.toString(), target.toString()));
    long start = System.nanoTime();
    Java.run(Java.CLASS_PATH, arguments);
    return (System.nanoTime() - start) / 1e9;
  }
}
