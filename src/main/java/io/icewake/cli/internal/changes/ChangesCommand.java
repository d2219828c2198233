package io.icewake.cli.internal.changes;

import io.icewake.cli.internal.changes.format.Printer;
import io.icewake.cli.internal.changes.format.TableName;
import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.cli.internal.process.Flink;
import io.icewake.cli.internal.process.TemporaryFolder;
import io.icewake.cli.internal.process.Terminal;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Threads;
import io.icewake.source.internal.changelog.local.LocalChangelog;
import io.icewake.source.internal.changelog.planner.Origin;
import io.icewake.source.internal.changelog.spec.ChangelogOptions;
import io.icewake.source.internal.changelog.spec.ChangelogRequest;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.spec.Range;
import io.icewake.source.internal.file.ParquetWarmUp;
import io.icewake.source.internal.keys.IndexSettings;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.source.internal.plan.Pin;
import io.icewake.source.internal.table.CatalogService;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.flink.TableLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints a table's changelog. */
@Command(
    name = "changes",
    description = "Print a table's inserts, updates and deletes, commit by commit.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  icewake changes /data/orders",
      "  icewake changes /data/orders --from-snapshot 4358109269 --net",
      "  icewake changes prod.shop.orders --follow --where \"region = 'eu'\" --format jsonl",
      "  icewake changes prod.shop.orders --start current --state orders.state --follow \\",
      "      --format jsonl --commit-markers --pin search"
    })
@SuppressWarnings("NullAway.Init")
public final class ChangesCommand implements Callable<Integer> {
  private static final int MAX_PARALLELISM = 128;
  private static final int MAX_DEFAULT_PARALLELISM = 8;

  /** A row group of Iceberg's default size, and a decoded page, which large rows make as large. */
  private static final long READER_BYTES = 256L << 20;

  @Spec CommandSpec command;

  @Parameters(paramLabel = "SOURCE", description = "A table's folder, or catalog.namespace.table.")
  String source;

  @Mixin LineFlags lines;

  @Mixin RangeFlags range;

  @Option(names = "--follow", description = "Wait for new commits until Ctrl-C.")
  boolean follow;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      description = "The wait between looks for new commits. Default: 1s.")
  Duration interval = Duration.ofSeconds(1);

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "Keep the position here, and go on from it if the file exists.")
  @Nullable Path statePath;

  @Option(
      names = "--pin",
      paramLabel = "NAME",
      description = "Keep the position from expiry, by a tag of this name on the table.")
  @Nullable String pin;

  @Option(
      names = "--pin-max-age",
      paramLabel = "TIME",
      description = "Let expiry drop the pin this long after the last run. Default: never.")
  @Nullable Duration pinMaxAge;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description =
          "The number of readers. Default: one for each core and 512 MB of heap, up to 8.")
  int parallelism = defaultParallelism();

  @Option(names = "--index-dir", paramLabel = "FOLDER", description = IndexSettings.FOLDER_HELP)
  @Nullable String indexDir;

  @Option(names = "--index-size", paramLabel = "SIZE", description = IndexSettings.SIZE_HELP)
  @Nullable String indexSize;

  @Mixin ConfigFileFlag config;

  @Override
  public Integer call() throws IOException {
    check();
    Output output = new Output(command.commandLine().getOut());
    try (StateFile file = statePath == null ? null : StateFile.lock(statePath);
        FeedProgress progress = FeedProgress.on(command.commandLine().getErr(), output)) {
      print(file, output, progress);
      progress.finished();
    } catch (Output.ReaderGone e) {
      if (statePath != null) {
        throw new IOException(
            "Cannot write to standard output: its reader has gone. Run the command again to go on from "
                + statePath);
      }
    }
    return 0;
  }

  @SuppressWarnings("try") // The hold only has to be open.
  private void print(@Nullable StateFile file, Output output, FeedProgress progress)
      throws IOException {
    if (file != null) {
      TemporaryFolder.checkRoom();
    }
    TableAddress address = config.load().table(source);
    Table table = load(address);
    FeedState stored = file == null ? null : stored(file, table, address.name());
    Schema schema = stored == null ? table.schema() : stored.firstSchema();
    TableLoader loader = new ReportingLoader(address.loader(), notice -> warn(notice, progress));
    ChangelogRequest request =
        lines.request(loader, options(stored == null), schema, follow || file != null);
    ChangelogSpec spec = ChangelogSpec.of(request, unused -> schema, shape -> 1, false);
    ChangelogOptions.index(spec.options()).checkFolder("--index-dir");
    if (pin != null) {
      Pin.warning(table, "--pin").ifPresent(warning -> warn(warning.toString(), progress));
    }
    FeedState state = stored == null ? begin(spec, table, address.name(), progress) : stored;

    boolean remembered = file != null || pin != null;
    Feed.Manner manner =
        new Feed.Manner(lines.markers, follow || remembered || lines.markers, remembered);
    Consumer<byte[]> out =
        text -> {
          progress.writing();
          output.write(text);
        };
    if (follow) {
      Threads.io().execute(ParquetWarmUp::run);
    }
    try (Hold index =
            KeyIndexes.watch(
                ChangelogOptions.index(spec.options()), warning -> warn(warning, progress));
        Printer printer =
            lines.format.printer(TableName.of(address.name(), table), lines.isUpsert(), out);
        LocalChangelog changelog =
            new LocalChangelog(spec, lines.shapes(spec.shape()), state.origin())) {
      new Feed(printer, output, progress, manner, file, state).print(changelog);
      if (file == null) {
        printer.ended(spec.shape().columns());
      }
    }
  }

  private @Nullable FeedState stored(StateFile file, Table table, String name) throws IOException {
    if (CatalogService.isInNessie(table)) {
      throw new Refusal(
          "Cannot keep a position in %s: Nessie shows only a table's newest snapshot over REST. Leave --state out",
          name);
    }
    FeedState stored = file.read().orElse(null);
    if (stored != null) {
      stored.checkIsOf(file.path(), table, name, lines.typed(), range.typedStart());
      // Markers let a consumer leave out a commit that never came whole.
      if (!lines.markers) {
        stored.checkCanRepeat(file.path(), table);
      }
    }
    return stored;
  }

  private FeedState begin(ChangelogSpec spec, Table table, String name, FeedProgress progress) {
    Origin origin = Origin.of(spec.range(), table);
    Pin resumed = range.fromPin ? ChangelogOptions.pin(spec.options()).orElseThrow() : null;
    boolean printing = resumed != null && resumed.reading(table) != null;
    if (resumed != null && !resumed.isSet(table)) {
      warn(
          "Starting as a new feed: "
              + name
              + " has no pin '"
              + pin
              + "'. If it had one, commits may be missed",
          progress);
    }
    boolean loading = origin.position() == null && Range.head(table, lines.branch) != null;
    return new FeedState(
        name,
        spec.tableUuid(),
        lines.typed(),
        range.typedStart(),
        table.schema(),
        origin,
        loading,
        printing);
  }

  private void warn(String warning, FeedProgress progress) {
    progress.makeWay();
    PrintWriter err = command.commandLine().getErr();
    err.println("icewake: " + Terminal.escape(config.load().redact(warning)));
    err.flush();
  }

  private static int defaultParallelism() {
    int fitting = Math.round((float) MemoryBudget.shared().largestPlan() / READER_BYTES);
    int cores = Runtime.getRuntime().availableProcessors();
    return Math.max(1, Math.min(MAX_DEFAULT_PARALLELISM, Math.min(cores, fitting)));
  }

  private void check() {
    if (parallelism < 1 || parallelism > MAX_PARALLELISM) {
      throw new Refusal(
          "Cannot use --parallelism %d: give a number from 1 to %d", parallelism, MAX_PARALLELISM);
    }
    lines.check();
    range.check(follow);
    if (!Flink.isEmbedded()) {
      throw new Refusal(
          "Cannot print changes from a cluster: run icewake itself, or use the SQL connector");
    }
  }

  private static Table load(TableAddress address) {
    try {
      return address.load();
    } catch (NoSuchTableException e) {
      throw new Refusal(
          "Cannot find table %s. Check the folder, or the name and its catalog's settings",
          address.name());
    }
  }

  private Given options(boolean starting) {
    Given options =
        new Given()
            .put(ChangelogOptions.STREAMING, follow)
            .put(ChangelogOptions.MONITOR_INTERVAL, interval)
            .put(ChangelogOptions.PIN, pin)
            .put(ChangelogOptions.PIN_MAX_AGE, pinMaxAge)
            .put(ChangelogOptions.READ_PARALLELISM, parallelism)
            .put(ChangelogOptions.INDEX_DIR, indexDir)
            .put(ChangelogOptions.INDEX_SIZE, indexSize)
            .put(ChangelogOptions.MAX_ALLOWED_PLANNING_FAILURES, follow ? null : 3);
    if (starting) {
      range.addStart(options);
    }
    range.addEnd(options);
    return options;
  }
}
