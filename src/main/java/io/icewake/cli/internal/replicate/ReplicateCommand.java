package io.icewake.cli.internal.replicate;

import io.icewake.cli.internal.Parsing;
import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.sink.internal.job.Preflight;
import io.icewake.sink.internal.job.Route;
import io.icewake.sink.internal.job.Tables;
import io.icewake.sink.internal.replica.Mode;
import io.icewake.sink.internal.replica.ReplicaOptions;
import io.icewake.sink.internal.upkeep.Compaction;
import io.icewake.source.internal.base.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Keeps tables equal to their sources. */
@Command(
    name = "replicate",
    description = {
      "Load a table into another, then follow it until Ctrl-C.",
      "With no tables, run the replications in the config file."
    },
    customSynopsis = "icewake replicate [SOURCE TARGET] [OPTIONS]",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  icewake replicate /data/orders /backup/orders --once",
      "  icewake replicate prod.shop.orders dr.shop.orders --equality-deletes resolve",
      "  icewake replicate prod.shop.orders eu.shop.orders --key id --where \"region = 'eu'\"",
      "  icewake replicate 'prod.shop.*' dr.shop --exclude 'tmp_*' --metrics-port 9464"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class ReplicateCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin TableArguments tables;

  @Option(names = "--once", description = "Stop when the target has caught up.")
  boolean once;

  @Option(
      names = "--dry-run",
      description = "Print what the next commit would copy, and write nothing.")
  boolean dryRun;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      description = "How often to look for new commits. Default: 10s.")
  Duration interval = Route.DEFAULT_INTERVAL;

  @Mixin ReplicaArguments replica;

  @Option(
      names = "--compact-commits",
      paramLabel = "N",
      description = "Rows mode: compact the target after this many commits. Default: 100.")
  @Nullable Integer compactCommits;

  @Option(
      names = "--compact-interval",
      paramLabel = "TIME",
      description = "Rows mode: or after this long, whichever is first. Default: 1h.")
  @Nullable Duration compactInterval;

  @Option(names = "--no-compact", description = "Rows mode: leave compaction to someone else.")
  boolean noCompact;

  @Option(
      names = "--retry-for",
      paramLabel = "TIME",
      description =
          "How long a fault may last. Default: 20s, or 15m for a catalog or store that a following job cannot reach.")
  @Nullable Duration retryFor;

  @Mixin JobArguments job;
  @Mixin ConfigFileFlag configOption;

  @Override
  public Integer call() throws Exception {
    Config config = configOption.load();
    List<ReplicateCommand> replications = tables.isEmpty() ? listed(config) : List.of(this);
    JobArguments all = JobArguments.merge(replications.stream().map(each -> each.job).toList());
    Preflight preflight =
        Preflight.of(replications.stream().map(each -> each.route(config)).toList());
    Report report = new Report(spec.commandLine(), config, preflight.isOneTable());

    if (replications.stream().anyMatch(each -> each.dryRun)) {
      preflight.checked().forEach(report::dryRun);
    } else if (preflight.needsJob()) {
      try {
        all.run(preflight, report);
      } catch (InterruptedException stopped) {
        // That is how a program ends a command that it runs on a thread.
        Thread.currentThread().interrupt();
      }
      return 0;
    } else {
      preflight.checked().forEach(report::upToDate);
    }
    preflight.failures().forEach(report::failed);
    preflight.throwFailures();
    return 0;
  }

  private Route route(Config config) {
    Tables resolved = tables.resolve(config);
    ReplicaOptions options = replica.options();
    if (options.toSnapshotId() != null && resolved instanceof Tables.Matching) {
      throw new Refusal("Cannot use --to-snapshot with a pattern: a snapshot belongs to one table");
    }
    if (options.mode() == Mode.FILES && (compactCommits != null || compactInterval != null)) {
      throw new Refusal(
          "--mode files cannot honour %s, as it mirrors the source's compactions. Leave it out, or use --mode rows",
          compactCommits != null ? "--compact-commits" : "--compact-interval");
    }
    return new Route(resolved, options, once, interval, retryFor, compaction());
  }

  private @Nullable Compaction compaction() {
    return noCompact
        ? null
        : new Compaction(
            Objects.requireNonNullElse(compactCommits, Compaction.DEFAULT_COMMITS),
            Objects.requireNonNullElse(compactInterval, Compaction.DEFAULT_TIME));
  }

  private List<ReplicateCommand> listed(Config config) {
    List<ReplicateCommand> listed = config.replications().stream().map(this::parse).toList();
    if (listed.isEmpty()) {
      throw new Refusal(
          "Cannot tell what to replicate: give SOURCE and TARGET, or list replications in the config file");
    }
    return listed;
  }

  /** An option on the command line applies to every listed replication, in place of its own. */
  private ReplicateCommand parse(List<String> listed) {
    List<String> arguments = new ArrayList<>(listed);
    for (var option : spec.commandLine().getParseResult().matchedOptionsSet()) {
      String name = option.longestName();
      if (!option.inherited()) {
        arguments.removeIf(argument -> argument.equals(name) || argument.startsWith(name + "="));
        List<String> values =
            option.typeInfo().isBoolean()
                ? List.of(String.valueOf(option.<Boolean>getValue()))
                : option.originalStringValues();
        values.forEach(value -> arguments.add(0, name + "=" + value));
      }
    }
    ReplicateCommand command = new ReplicateCommand();
    try {
      Parsing.configure(new CommandLine(command)).parseArgs(arguments.toArray(String[]::new));
    } catch (CommandLine.ParameterException e) {
      throw new Refusal(
          "Cannot use the listed replication of %s: %s",
          listed.get(listed.size() - 2), e.getMessage());
    }
    return command;
  }
}
