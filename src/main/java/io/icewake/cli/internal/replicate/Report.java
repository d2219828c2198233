package io.icewake.cli.internal.replicate;

import static io.icewake.cli.internal.process.Terminal.count;

import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.process.Shutdown;
import io.icewake.cli.internal.process.Terminal;
import io.icewake.sink.internal.kind.Advance;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.replica.Preview;
import io.icewake.sink.internal.replica.ReplicaCommit;
import io.icewake.sink.internal.schedule.JobListener;
import io.icewake.sink.internal.schedule.Preflight;
import io.icewake.sink.internal.schedule.Preflight.Checked;
import io.icewake.sink.internal.schedule.ReplicationSpec;
import io.icewake.sink.internal.schedule.TablePair;
import io.icewake.sink.internal.schedule.TreePreview;
import io.icewake.source.internal.base.Durations;
import io.icewake.source.internal.base.Faults;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/** What {@code replicate} prints: commits on standard output, and trouble on standard error. */
final class Report implements JobListener {
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss");

  private final PrintWriter out;
  private final PrintWriter err;
  private final Config config;
  private final boolean oneTable;
  private final ProgressBar bar;
  private final Set<String> announced = new HashSet<>();
  private final Semaphore stops = new Semaphore(0);

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  Report(CommandLine line, Config config, boolean oneTable) {
    this.out = line.getOut();
    this.err = line.getErr();
    this.config = config;
    this.oneTable = oneTable;
    boolean terminal = System.console() != null && !"dumb".equals(System.getenv("TERM"));
    this.bar =
        new ProgressBar(terminal ? out : new PrintWriter(Writer.nullWriter()), System::nanoTime);
  }

  void announce(Preflight preflight) {
    preflight.checked().forEach(this::announce);
    if (preflight.checked().isEmpty()
        && preflight.failures().isEmpty()
        && !preflight.specs().stream().allMatch(ReplicationSpec::once)) {
      print("No table matches yet. Waiting for one.");
    }
  }

  void dryRun(Checked table) {
    Preview preview = table.preview();
    if (!preview.pending() && table.renames().isEmpty()) {
      upToDate(table);
      return;
    }
    announceWithoutJob(table);
    table
        .renames()
        .forEach(
            rename ->
                print(
                    prefix(table.tables().source().name())
                        + "Dry run: a run would rename %s to %s."
                            .formatted(rename.from(), rename.to())));
    if (!preview.pending()) {
      return;
    }
    preview.warnings().get().forEach(warning -> warned(table.tables().source().name(), warning));
    preview
        .location()
        .ifPresent(
            location ->
                print(
                    prefix(table.tables().source().name())
                        + "Dry run: the target would be created at %s.".formatted(location)));
    Advance.Size size = preview.size().get();
    print(
        prefix(table.tables().source().name())
            + "Dry run: the next commit would %s %s, %s."
                .formatted(
                    preview.mode().verb(),
                    count(size.files(), "file"),
                    Terminal.bytes(size.bytes())));
  }

  /** For a run that starts no job: a dry one, or one with nothing to do. */
  void withoutJob(TreePreview tree) {
    tree.changes()
        .forEach(
            change -> print(prefix(change.name()) + "Dry run: a run would " + change.text() + "."));
    tree.warnings().forEach(warning -> warned(warning.name(), warning.text()));
  }

  void upToDate(Checked table) {
    announceWithoutJob(table);
    print(prefix(table.tables().source().name()) + "Nothing to do: the replica is up to date.");
  }

  @Override
  public synchronized void started(TablePair tables, Mode mode, String reason) {
    if (announced.add(tables.target().name())) {
      print(
          "Replicating %s to %s in %s mode: %s."
              .formatted(tables.source().name(), tables.target().name(), mode, reason));
    }
  }

  @Override
  public synchronized void progressed(TablePair tables, long doneBytes, long totalBytes) {
    bar.update(tables.source().name(), doneBytes, totalBytes);
  }

  @Override
  public synchronized void committed(TablePair tables, ReplicaCommit commit) {
    bar.remove(tables.source().name());
    noted(
        tables.source().name(),
        "%s: %s, %s, %s%s, %s in %s"
            .formatted(
                commit.sourceSnapshotId() == null
                    ? "no snapshot"
                    : "snapshot " + commit.sourceSnapshotId(),
                count(commit.rowsAdded(), "row"),
                count(commit.deletesAdded(), "delete"),
                count(commit.filesAdded(), "file"),
                commit.filesRemoved() == 0 ? "" : " (" + commit.filesRemoved() + " removed)",
                Terminal.bytes(commit.bytes()),
                Durations.format(
                    commit.planTime().plus(commit.writeTime()).plus(commit.commitTime()))));
  }

  @Override
  public void retrying(String table, Throwable failure, Duration patience) {
    // Iceberg's own threads end with the process, and may fail the commit under way.
    if (!Shutdown.hasBegun()) {
      trouble(
          table,
          "Retrying for up to " + Durations.format(patience) + ". " + Faults.describe(failure));
    }
  }

  @Override
  public void failed(String table, Throwable failure) {
    trouble(table, Faults.describe(failure));
  }

  @Override
  public void warned(String table, String warning) {
    trouble(table, warning);
  }

  @Override
  public void noted(String table, String note) {
    print(TIME.format(LocalTime.now(ZoneId.systemDefault())) + " " + prefix(table) + note);
  }

  @Override
  public void stopped() {
    stops.release();
  }

  /** Gives a cancelled job a moment to end its commit, or to remove the files of its window. */
  void awaitStop() {
    try {
      boolean unused = stops.tryAcquire(3, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    close();
  }

  /** For trouble that is no one table's. */
  void warn(String warning) {
    write(err, "icewake: " + warning);
  }

  void print(String line) {
    write(out, line);
  }

  synchronized void close() {
    bar.erase();
  }

  private void announce(Checked table) {
    started(table.tables(), table.preview().mode(), table.preview().reason());
  }

  /** A job tells the caveats itself. */
  private void announceWithoutJob(Checked table) {
    announce(table);
    if (table.warning() != null) {
      warned(table.tables().source().name(), table.warning());
    }
    table.preview().caveats().forEach(caveat -> warned(table.tables().source().name(), caveat));
  }

  private synchronized void trouble(String table, String message) {
    bar.remove(table);
    write(err, "icewake: " + prefix(table) + message);
  }

  private String prefix(String table) {
    return oneTable ? "" : table + ": ";
  }

  private synchronized void write(PrintWriter stream, String line) {
    bar.erase();
    stream.println(Terminal.escape(config.redact(line)));
    stream.flush();
  }
}
