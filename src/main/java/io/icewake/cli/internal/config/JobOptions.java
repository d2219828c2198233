package io.icewake.cli.internal.config;

import static io.icewake.sink.internal.options.ReplicaOptions.MAX_BANDWIDTH;
import static io.icewake.sink.internal.options.ReplicaOptions.MAX_REQUESTS;
import static io.icewake.sink.internal.options.ReplicaOptions.PARALLELISM;

import io.icewake.cli.internal.process.Flink;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.OptionType;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.stream.Stream;

/** The options of {@code replicate} that the Java builder has no use for. */
public final class JobOptions {
  public static final OptionDef<List<String>> EXCLUDE =
      OptionDef.of(
          "exclude",
          OptionType.names("GLOB"),
          "Leave these tables, or under ** these paths, out of a pattern, as in 'tmp_*,audit'.");
  public static final OptionDef<Boolean> DRY_RUN =
      OptionDef.of(
          "dry-run",
          OptionType.SWITCH,
          "Print what the next commit would copy, and write nothing.");
  public static final OptionDef<Integer> METRICS_PORT =
      OptionDef.of(
          "metrics-port",
          OptionType.of("PORT", OptionType.NUMBER.parser()),
          "Serve Prometheus metrics at /metrics.");
  public static final OptionDef<String> METRICS_HOST =
      OptionDef.of(
          "metrics-host",
          OptionType.name("ADDRESS"),
          "The address to serve them on. Default: 127.0.0.1.");
  public static final OptionDef<Boolean> WEB_UI =
      OptionDef.of(
          "web-ui", OptionType.SWITCH, "Serve Flink's web interface, and print its address.");

  private static final int MAX_PARALLELISM = 1024;
  private static final int MAX_PORT = 65_535;

  private JobOptions() {}

  /** Every option of the command and of a listed replication. */
  public static List<OptionDef<?>> all() {
    return Stream.of(
            List.of(EXCLUDE, DRY_RUN),
            ReplicaOptions.all(),
            List.of(METRICS_PORT, METRICS_HOST, WEB_UI))
        .<OptionDef<?>>flatMap(List::stream)
        .toList();
  }

  /** The options that all replications of a job share, from whichever of them gives one. */
  public static Options shared(List<Options> each) {
    Options all = each.stream().reduce(Options::over).orElseThrow();
    for (OptionDef<Boolean> option : List.of(DRY_RUN, WEB_UI)) {
      all = all.with(option, each.stream().anyMatch(options -> options.isOn(option)));
    }
    Options shared = all;
    return shared.spelling(() -> checked(shared, each));
  }

  private static Options checked(Options all, List<Options> each) {
    for (OptionDef<?> option :
        List.of(
            PARALLELISM,
            MAX_REQUESTS,
            MAX_BANDWIDTH,
            ReplicaOptions.INDEX_DIR,
            ReplicaOptions.INDEX_SIZE,
            METRICS_PORT,
            METRICS_HOST)) {
      List<?> values =
          each.stream().flatMap(options -> options.get(option).stream()).distinct().toList();
      if (values.size() > 1) {
        throw new Refusal(
            "Cannot use %s: the replications are one job, so give it once", option.as(values));
      }
    }
    int parallelism = all.get(PARALLELISM).orElse(1);
    if (parallelism < 1 || parallelism > MAX_PARALLELISM) {
      throw new Refusal(
          "Cannot use %s: give 1 to %d", PARALLELISM.as(parallelism), MAX_PARALLELISM);
    }
    int port = all.get(METRICS_PORT).orElse(0);
    if (port < 0 || port > MAX_PORT) {
      throw new Refusal(
          "Cannot use %s: give 1 to %d, or 0 for any", METRICS_PORT.as(port), MAX_PORT);
    }
    if (all.has(METRICS_HOST) && !all.has(METRICS_PORT)) {
      throw new Refusal("Cannot use %s alone: add %s", METRICS_HOST, METRICS_PORT);
    }
    if ((all.isOn(WEB_UI) || all.has(METRICS_PORT)) && !Flink.isEmbedded()) {
      throw new Refusal(
          "Cannot use %s on a cluster: its own web interface and metric reporters show the job",
          all.isOn(WEB_UI) ? WEB_UI : METRICS_PORT);
    }
    if (Flink.isEmbedded() && !all.isOn(DRY_RUN)) {
      ReplicaOptions.index(all).checkFolder(ReplicaOptions.INDEX_DIR);
    }
    return all;
  }
}
