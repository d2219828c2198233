package io.icewake.cli.internal.status;

import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.cli.internal.replicas.ExcludeFlag;
import io.icewake.cli.internal.replicas.NamedReplicas;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.OptionType;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Reads replicas' positions from the tables alone. */
@Command(
    name = "status",
    description = {
      "Show how far replicas are behind their sources. No job needs to run.",
      "With TARGET alone, no source is read. With no tables, show the replications in the config file."
    },
    customSynopsis = "icewake status [[SOURCE] TARGET] [OPTIONS]",
    footerHeading = "%nExamples:%n",
    footer = {
      "  icewake status /data/orders /backup/orders",
      "  icewake status dr.shop.orders --json",
      "  icewake status 'prod.**' dr --max-lag 5m"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class StatusCommand implements Callable<Integer> {
  private static final OptionDef<Duration> MAX_LAG = OptionDef.of("max-lag", OptionType.TIME, "");

  @Spec CommandSpec spec;

  @Mixin ConfigFileFlag configOption;

  @Parameters(
      arity = "0..2",
      paramLabel = "[SOURCE] TARGET",
      description =
          "Each a table's folder, catalog.namespace.table, or as for replicate a pattern.")
  List<String> tables = new ArrayList<>();

  @Option(names = "--json", description = "Print one JSON object for each table.")
  boolean json;

  @Option(
      names = "--max-lag",
      paramLabel = "TIME",
      description =
          "Exit with 1 if any table is further behind. Without a source: if it was last synced longer ago.")
  @Nullable String maxLag;

  @Mixin ExcludeFlag exclude;

  @Override
  public Integer call() throws IOException {
    Optional<Duration> limit = Optional.ofNullable(maxLag).map(MAX_LAG::parse);
    NamedReplicas replicas = NamedReplicas.of(configOption.load(), tables, exclude.globs());
    return replicas.visit(
        new StatusLines(spec.commandLine().getOut(), json, replicas.isOne(), limit));
  }
}
