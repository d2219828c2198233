package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Orders;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.iceberg.Table;

/** What the other trials leave out: a whole {@code replicate --once}, from launch to exit. */
public final class Startup {
  private static final int ROUNDS = 5;

  private Startup() {}

  /** The peer. It has Icewake's Hadoop settings, without which it would be slower. */
  public static void main(String[] folders) {
    for (String folder : folders) {
      System.out.println(
          "snapshot=" + Folders.load(Path.of(folder)).currentSnapshot().snapshotId());
    }
  }

  /** The medians of some rounds, after one in which the launcher builds what it keeps. */
  public static Map<String, Double> measure(Bench bench) throws Exception {
    Path source = bench.newFolder();
    Table table = Folders.createOrders(source);
    Orders.load(table, 1, 1);
    Path log = bench.scratch().resolve("classes.log");
    replicate(source, bench.newFolder(), "-Xlog:class+load:file=" + log);
    boolean startedFlink = Files.readString(log).contains(MiniCluster.class.getName() + " ");
    List<Double> oneRow = new ArrayList<>();
    List<Double> idle = new ArrayList<>();
    List<Double> peer = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      Path target = bench.newFolder();
      oneRow.add(replicate(source, target, ""));
      idle.add(replicate(source, target, ""));
      List<String> loadBoth =
          List.of(
              "-Xmx1g",
              "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
              Startup.class.getName(),
              source.toString(),
              target.toString());
      peer.add(Bench.seconds(() -> Java.run(Java.CLASS_PATH, loadBoth)));
      Oracle.rows(Folders.load(target)).check("the rows of the replica", Oracle.rows(table));
    }
    return Map.of(
        "one-row",
        median(oneRow),
        "idle",
        median(idle),
        "peer",
        median(peer),
        "clusters",
        startedFlink ? 1.0 : 0.0);
  }

  private static double replicate(Path source, Path target, String option) throws Exception {
    ProcessBuilder launcher =
        new ProcessBuilder(
                Java.CHECKOUT.resolve("bin/icewake").toString(),
                "replicate",
                "--once",
                source.toString(),
                target.toString())
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT);
    launcher.environment().put("JAVA_OPTS", "-Xmx1g " + option);
    return Bench.seconds(() -> Java.await(launcher.start(), ""));
  }

  private static double median(List<Double> seconds) {
    return seconds.stream().sorted().toList().get(seconds.size() / 2);
  }
}
