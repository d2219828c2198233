package io.icewake.cli.internal.replicate;

import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_COMMITS;
import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_INTERVAL;
import static io.icewake.sink.internal.options.ReplicaOptions.KEEP_DIVERGED_AS;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;

import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.cli.internal.config.JobOptions;
import io.icewake.cli.internal.config.ListedReplication;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.replica.Rescue;
import io.icewake.sink.internal.replica.TargetKinds;
import io.icewake.sink.internal.schedule.Preflight;
import io.icewake.sink.internal.schedule.ReplicationSpec;
import io.icewake.sink.internal.schedule.TableSelection;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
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
    modelTransformer = Flags.class,
    footerHeading = "%nExamples:%n",
    footer = {
      "  icewake replicate /data/orders /backup/orders --once",
      "  icewake replicate prod.shop.orders dr.shop.orders --equality-deletes resolve",
      "  icewake replicate prod.shop.orders eu.shop.orders --key id --where \"region = 'eu'\"",
      "  icewake replicate 'prod.shop.*' dr.shop --exclude 'tmp_*' --metrics-port 9464",
      "  icewake replicate 'prod.**' dr --exclude staging"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class ReplicateCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "SOURCE",
      description =
          "A table's folder, catalog.namespace.table, or a pattern such as 'prod.shop.*' or 'prod.**'.")
  @Nullable String source;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TARGET",
      description = "The replica; for a pattern, a namespace, a catalog or a folder.")
  String target = "";

  @Parameters(index = "2..*", hidden = true)
  List<String> extra = new ArrayList<>();

  @Mixin ConfigFileFlag configFile;

  @Override
  public Integer call() throws Exception {
    Config config = configFile.load();
    List<ListedReplication> asked = asked(config, Flags.read(spec));
    Options job = JobOptions.shared(asked.stream().map(ListedReplication::options).toList());
    List<ReplicationSpec> specs =
        asked.stream().map(each -> each.options().spelling(() -> resolve(each, config))).toList();
    boolean dryRun = job.isOn(JobOptions.DRY_RUN);
    try (Preflight preflight = dryRun ? Preflight.ofAll(specs) : Preflight.of(specs)) {
      Report report = new Report(spec.commandLine(), config, preflight.isOneTable());
      if (dryRun) {
        preflight.checked().forEach(report::dryRun);
      } else if (preflight.needsJob()) {
        new JobLauncher(specs, job, report).run(preflight);
        return 0;
      } else {
        preflight.checked().forEach(report::upToDate);
        preflight.sweep(report);
      }
      preflight.trees().forEach(report::withoutJob);
      preflight.failures().forEach(failure -> report.failed(failure.name(), failure.cause()));
      preflight.throwFailures();
    } catch (InterruptedException stopped) {
      // That is how a program ends a command that it runs on a thread.
      Thread.currentThread().interrupt();
    }
    return 0;
  }

  /** An option on the command line applies to every listed replication, in place of its own. */
  private List<ListedReplication> asked(Config config, Options flags) {
    if (!extra.isEmpty()) {
      throw new Refusal(
          "Cannot use %d tables: give one SOURCE and one TARGET, and put a pattern or a value with spaces in quotes",
          extra.size() + 2);
    } else if (source != null) {
      return List.of(new ListedReplication(source, target, flags));
    }
    List<ListedReplication> listed = config.replications(flags);
    if (listed.isEmpty()) {
      throw new Refusal(
          "Cannot tell what to replicate: give SOURCE and TARGET, or list replications in the config file");
    }
    return listed;
  }

  private static ReplicationSpec resolve(ListedReplication asked, Config config) {
    Options options = asked.options();
    Optional<Mode> uncompacted =
        Mode.asked(options).filter(mode -> !TargetKinds.create(mode).compactsItsTarget());
    for (OptionDef<?> option : List.of(COMPACT_COMMITS, COMPACT_INTERVAL)) {
      if (uncompacted.isPresent() && options.has(option)) {
        throw new Refusal(
            "%s cannot honour %s, as it mirrors the source's compactions. Leave it out",
            MODE.as(uncompacted.get()), option);
      }
    }
    TableSelection tables = TableNames.resolve(asked, config);
    Optional<String> rescue = options.get(KEEP_DIVERGED_AS);
    if (rescue.isPresent()
        && (!(tables instanceof TableSelection.One) || config.pattern(rescue.get()).isPresent())) {
      throw new Refusal(
          "Cannot use %s with a pattern: fail each diverged table back on its own, with a name of its own",
          KEEP_DIVERGED_AS);
    }
    Optional<TableAddress> address = rescue.map(config::table);
    if (address.isPresent()
        && !rescue.orElseThrow().contains("/")
        && address.get().name().contains("/")) {
      throw new Refusal(
          "Cannot use %s: write catalog.namespace.table, or ./%s for a folder",
          KEEP_DIVERGED_AS.as(rescue.get()), rescue.get());
    }
    return new ReplicationSpec(tables, options.with(Rescue.TABLE, address.orElse(null)));
  }
}
