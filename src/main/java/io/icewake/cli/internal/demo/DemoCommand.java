package io.icewake.cli.internal.demo;

import io.icewake.cli.internal.process.Terminal;
import io.icewake.sink.internal.table.TableAddresses;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.DataFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** Replicates small tables while they change, and runs a drill. */
@Command(
    name = "demo",
    description = "Replicate temporary tables live, verify them, and fail over and back.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class DemoCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @ParentCommand CommandRunner root;

  @Option(names = "--keep", description = "Keep the tables, to try the other commands on them.")
  boolean keep;

  @Override
  public Integer call() throws Exception {
    Path folder = Files.createTempDirectory("icewake-demo-");
    Thread cleaner = new Thread(() -> FileUtils.deleteDirectoryQuietly(folder.toFile()));
    if (!keep) {
      // A hook, so that Ctrl-C leaves nothing behind either.
      Runtime.getRuntime().addShutdownHook(cleaner);
    }
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    Stage stage = new Stage(out, arguments -> root.runCommand(out, err, arguments));
    int code =
        NumberUtils.max(upserts(stage, folder), mergeOnRead(stage, folder), drill(stage, folder));
    if (keep) {
      stage.say("\nThe tables are in " + Terminal.escape(folder.toString()));
    }
    return code;
  }

  private static int upserts(Stage stage, Path folder) throws Exception {
    stage.say(
        "1. Orders, written by Flink's upsert sink. Stock Iceberg streams none of these commits.\n");
    DemoOrders orders = new DemoOrders(folder.resolve("orders"));
    stage.say("Insert orders 1, 2 and 3.");
    orders.write(
        Row.ofKind(RowKind.INSERT, 1, "tea", "placed"),
        Row.ofKind(RowKind.INSERT, 2, "coffee", "placed"),
        Row.ofKind(RowKind.INSERT, 3, "cocoa", "placed"));
    try (Stage.Replica replica = stage.replicate(orders.address(), "--mode", "rows")) {
      stage.say("Ship order 1, and insert order 4.");
      orders.write(
          Row.ofKind(RowKind.UPDATE_AFTER, 1, "tea", "shipped"),
          Row.ofKind(RowKind.INSERT, 4, "juice", "placed"));
      replica.catchUp();
      stage.say("Delete order 2.");
      orders.write(Row.ofKind(RowKind.DELETE, 2, "coffee", "placed"));
      return replica.showAndVerify();
    }
  }

  private static int mergeOnRead(Stage stage, Path folder) throws Exception {
    stage.say(
        "\n2. Visits, with no key and with duplicates, changed by position as Spark's MERGE does.\n");
    DemoVisits visits = DemoVisits.create(folder.resolve("visits"));
    stage.say("Insert four visits, three of them alike.");
    DataFile first = visits.insert("/home", "/home", "/home", "/cart");
    try (Stage.Replica replica = stage.replicate(visits.address())) {
      stage.say("Update just one of the three.");
      visits.update(first.location(), 1, "/search");
      return replica.showAndVerify();
    }
  }

  private static int drill(Stage stage, Path folder) throws Exception {
    stage.say("\n3. A mirror with the whole history. The primary is lost, and comes back.\n");
    DemoVisits primary = DemoVisits.create(folder.resolve("primary"));
    String from = primary.address().name();
    String to = TableAddresses.folder(folder.resolve("standby").toString()).name();
    stage.say("Insert two visits, and tag them.");
    DataFile first = primary.insert("/home", "/cart");
    primary.tag("monday");
    stage.succeed("replicate", from, to, "--mode", "mirror", "--once");

    stage.say("\nThe primary goes away. Fail over, and update a visit on the standby.");
    Path away = Files.move(folder.resolve("primary"), folder.resolve("away"));
    stage.succeed("promote", to);
    DemoVisits standby = new DemoVisits(TableAddresses.folder(to));
    standby.update(first.location().replace(from, to), 1, "/checkout");

    stage.say("\nThe primary is back. Fail back, which copies only the update.");
    Files.move(away, folder.resolve("primary"));
    stage.succeed("replicate", to, from, "--mode", "mirror", "--once");
    stage.show("primary", primary.address().load());
    stage.say("");
    stage.succeed("verify", to, from);
    return stage.run(List.of("promote", from));
  }
}
