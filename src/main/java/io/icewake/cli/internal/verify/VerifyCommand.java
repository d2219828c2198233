package io.icewake.cli.internal.verify;

import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.cli.internal.replicas.ExcludeFlag;
import io.icewake.cli.internal.replicas.NamedReplicas;
import io.icewake.cli.internal.replicas.ReplicaLines;
import io.icewake.sink.internal.replica.StatusReader;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.verify.FileCheck;
import io.icewake.sink.internal.verify.Verdict;
import io.icewake.sink.internal.verify.Verifier;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
          + " columns, and writes to neither. Of a mirror, it compares the history and refs too."
          + " Exits with 1 if they differ. With no tables, verify the replications in the config file."
    },
    customSynopsis = "icewake verify [[SOURCE] TARGET] [OPTIONS]",
    footerHeading = "%nExamples:%n",
    footer = {
      "  icewake verify /data/orders /backup/orders",
      "  icewake verify prod.shop.orders dr.shop.orders --samples 50",
      "  icewake verify 'dr.**' --quick --json"
    })
@SuppressWarnings("NullAway.Init")
public final class VerifyCommand implements Callable<Integer> {
  private static final int MOST_THREADS = 1_024;
  private static final int MOST_SAMPLES = 10_000;

  @Spec private CommandSpec spec;

  @Mixin private ConfigFileFlag config;

  @Parameters(
      arity = "0..2",
      paramLabel = "[SOURCE] TARGET",
      description =
          "Each a table's folder, catalog.namespace.table, or as for replicate a pattern.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--quick",
      description =
          "Read no rows and no source: check that every file that the replica names is there, with its length.")
  private boolean quick;

  @Option(names = "--json", description = "Print one JSON object for each table.")
  private boolean json;

  @Mixin ExcludeFlag exclude;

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
    if (tables.size() == 1 && !quick) {
      throw new Refusal(
          "Cannot compare %s with nothing: give SOURCE and TARGET, or --quick to check its files",
          tables.get(0));
    }
    NamedReplicas replicas = NamedReplicas.of(config.load(), tables, exclude.globs());
    return replicas.visit(new Lines(replicas.isOne()));
  }

  private final class Lines extends ReplicaLines {
    private final boolean isOne;

    Lines(boolean isOne) {
      super(spec.commandLine().getOut(), json);
      this.isOne = isOne;
    }

    @Override
    public int visit(NamedReplicas.Replica replica) throws IOException {
      TableAddress source = replica.source();
      String name = replica.target().name();
      if (quick || source == null) {
        if (!isOne
            && source == null
            && !StatusReader.isOrWasReplica(new TableHandle(replica.target()).require())) {
          return passOver(replica);
        }
        FileCheck files = Verifier.checkFiles(replica.target(), samples);
        print(VerdictJson.of(object(replica), files), shown(VerdictText.of(name, files)));
        return files.isWhole() ? 0 : 1;
      }
      Verdict verdict = Verifier.verify(source, replica.target(), parallelism, samples);
      print(
          VerdictJson.of(object(replica), verdict),
          isOne ? VerdictText.of(verdict, samples) : List.of(VerdictText.line(verdict)));
      return verdict.isEqual() ? 0 : 1;
    }

    private List<String> shown(List<String> lines) {
      return isOne ? lines : lines.subList(0, 1);
    }
  }

  private static void checkRange(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new Refusal(
          "Cannot use %s %d: give a number from %d to %d", option, value, least, most);
    }
  }
}
