package io.icewake.cli.internal.verify;

import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.sink.internal.verify.Verdict;
import io.icewake.sink.internal.verify.Verifier;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code icewake verify}. */
@Command(
    name = "verify",
    description = {
      "Compare a replica with the source snapshot that it claims.",
      "Reads both tables in full with Iceberg's own readers, under the replica's filter and"
          + " columns, and writes to neither. Exits with 1 if they differ."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  icewake verify /data/orders /backup/orders",
      "  icewake verify prod.shop.orders dr.shop.orders --samples 50"
    })
@SuppressWarnings("NullAway.Init")
public final class VerifyCommand implements Callable<Integer> {
  private static final int MOST_THREADS = 1_024;
  private static final int MOST_SAMPLES = 10_000;

  @Spec private CommandSpec spec;

  @Mixin private ConfigFileFlag config;

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description = "A table's folder, or catalog.namespace.table.")
  private String source;

  @Parameters(index = "1", paramLabel = "TARGET", description = "Its replica.")
  private String target;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "How many files to read at once. Default: the number of processors.")
  private int parallelism = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--samples",
      paramLabel = "N",
      description = "How many rows or keys to show of each kind of difference. Default: 10.")
  private int samples = 10;

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkRange("--parallelism", parallelism, 1, MOST_THREADS);
    checkRange("--samples", samples, 0, MOST_SAMPLES);
    Config names = config.load();
    if (names.pattern(source).isPresent()) {
      throw new Refusal("Cannot verify %s: name one table, without a wildcard", source);
    }
    Verdict verdict =
        Verifier.verify(names.table(source), names.table(target), parallelism, samples);
    new VerdictPrinter(spec.commandLine().getOut()).print(verdict);
    return verdict.isEqual() ? 0 : 1;
  }

  private static void checkRange(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new Refusal(
          "Cannot use %s %d: give a number from %d to %d", option, value, least, most);
    }
  }
}
