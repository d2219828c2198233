package io.icewake.cli.internal.demo;

import io.icewake.cli.internal.process.Terminal;
import io.icewake.sink.internal.replica.StatusReader;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;

/** Runs the real commands for the demo, and shows each as a user would type it. */
final class Stage {
  private static final long POLL_MILLIS = 100;

  private final PrintWriter out;
  private final ToIntFunction<List<String>> commands;

  /** The function runs one command, and returns its exit code. */
  Stage(PrintWriter out, ToIntFunction<List<String>> commands) {
    this.out = out;
    this.commands = commands;
  }

  void say(String line) {
    out.println(line);
  }

  /** Starts a following job, and returns once it has loaded the table. */
  Replica replicate(TableAddress source, String... options) throws Exception {
    Replica replica = new Replica(source, options);
    replica.catchUp();
    return replica;
  }

  void succeed(String... arguments) {
    if (run(List.of(arguments)) != 0) {
      throw new IllegalStateException("Cannot finish the demo: " + arguments[0] + " has failed");
    }
  }

  int run(List<String> arguments) {
    say(Terminal.escape("$ icewake " + String.join(" ", arguments)));
    return commands.applyAsInt(arguments);
  }

  void show(String title, Table table) throws IOException {
    List<NestedField> columns = table.schema().columns();
    say("\n" + title + line(columns.stream().map(NestedField::name)));
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      StreamSupport.stream(rows.spliterator(), false)
          .map(
              row ->
                  " ".repeat(title.length())
                      + line(columns.stream().map(column -> row.getField(column.name()))))
          .sorted()
          .forEach(this::say);
    }
  }

  private static String line(Stream<?> cells) {
    return cells.map("  %-7s"::formatted).collect(Collectors.joining()).stripTrailing();
  }

  /** A running {@code replicate}. */
  final class Replica implements AutoCloseable {
    private final TableAddress source;
    private final TableAddress target;
    private final Thread job;

    private Replica(TableAddress source, String... options) {
      this.source = source;
      this.target = TableAddresses.folder(source.name() + "-replica");
      List<String> arguments =
          new ArrayList<>(
              List.of("replicate", source.name(), target.name(), "--interval", "200ms"));
      arguments.addAll(List.of(options));
      job = new Thread(() -> run(arguments), "icewake-demo");
      job.start();
    }

    void catchUp() throws InterruptedException {
      boolean caughtUp = false;
      while (!caughtUp) {
        caughtUp = isCaughtUp();
        // Also after the commit, so that the job's own line comes first.
        job.join(POLL_MILLIS);
        if (!job.isAlive()) {
          throw new IllegalStateException("Cannot finish the demo: its replication has stopped");
        }
      }
    }

    /** Returns the exit code of {@code verify}. */
    int showAndVerify() throws IOException, InterruptedException {
      catchUp();
      show("source ", source.load());
      show("replica", target.load());
      say("");
      return run(List.of("verify", source.name(), target.name()));
    }

    private boolean isCaughtUp() {
      try {
        return StatusReader.read(source, target).snapshotsBehind() == 0;
      } catch (Refusal notCreatedYet) {
        return false;
      }
    }

    @Override
    public void close() {
      job.interrupt();
      try {
        job.join();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
