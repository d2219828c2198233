package io.icewake.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "benchmarks/run",
    description = "Measures Icewake beside its peers, and prints a Markdown table.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class Benchmarks implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "NAME",
      completionCandidates = Names.class,
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "Runs only those whose names start so: ${COMPLETION-CANDIDATES}. Without a name, all but `huge`, `memory`, `mirror`, `s3` and `tables` run.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--scale", description = "The tables' size. Targets apply at 1.")
  private double scale = 1;

  @Option(names = "--runs", description = "Reports the median of this many runs.")
  private int runs = 1;

  @Option(names = "--parallelism", description = "Of Icewake and its peers alike.")
  private int parallelism = Runtime.getRuntime().availableProcessors();

  @Option(names = "--data", description = "Where generated tables are kept between runs.")
  private Path data = Path.of(System.getProperty("benchmarks.data", "target/data"));

  @Option(
      names = "--jvm",
      paramLabel = "OPTION",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "For each trial's JVM, such as --jvm=-XX:StartFlightRecording=filename=/tmp.")
  private List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmarks()).execute(arguments));
  }

  /** Exits with 1 if a trial failed or gave a wrong result. A missed target is only printed. */
  @Override
  public Integer call() {
    checkArguments();
    Trials trials =
        new Trials(data.toAbsolutePath().normalize(), scale, parallelism, runs, jvmOptions);
    Figures report = new Figures(trials);
    System.out.printf(
        "Scale %s, parallelism %d, %d cores, Java %s, 1 GB heap%s%n%n%s%n",
        scale,
        parallelism,
        Runtime.getRuntime().availableProcessors(),
        Runtime.version(),
        scale == 1 ? "" : ". The sizes and targets below are those of scale 1",
        Line.HEADER);
    Catalogue.BENCHMARKS.forEach(
        (name, benchmark) -> {
          if (names.isEmpty()
              ? !name.matches(Catalogue.ON_REQUEST)
              : names.stream().anyMatch(name::startsWith)) {
            benchmark.apply(report).forEach(System.out::println);
          }
        });
    return trials.anyFailed() ? 1 : 0;
  }

  private void checkArguments() {
    if (!(scale > 0) || runs < 1 || parallelism < 1) {
      throw new ParameterException(
          spec.commandLine(), "--scale, --runs and --parallelism must be above zero");
    }
    for (String name : names) {
      if (Catalogue.BENCHMARKS.keySet().stream().noneMatch(known -> known.startsWith(name))) {
        throw new ParameterException(spec.commandLine(), "No benchmark starts with '" + name + "'");
      }
    }
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Catalogue.BENCHMARKS.keySet().iterator();
    }
  }
}
