package io.icewake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.cli.internal.CompletionCommand;
import io.icewake.cli.internal.Errors;
import io.icewake.cli.internal.Parsing;
import io.icewake.cli.internal.Version;
import io.icewake.cli.internal.changes.ChangesCommand;
import io.icewake.cli.internal.demo.CommandRunner;
import io.icewake.cli.internal.demo.DemoCommand;
import io.icewake.cli.internal.process.Flink;
import io.icewake.cli.internal.process.Logs;
import io.icewake.cli.internal.process.StandardOutput;
import io.icewake.cli.internal.promote.PromoteCommand;
import io.icewake.cli.internal.replicate.ReplicateCommand;
import io.icewake.cli.internal.status.StatusCommand;
import io.icewake.cli.internal.verify.VerifyCommand;
import io.icewake.source.internal.base.Jars;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
    name = "icewake",
    description = "Reads every change of an Iceberg table, and keeps a second table equal to it.",
    versionProvider = Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      ReplicateCommand.class,
      VerifyCommand.class,
      StatusCommand.class,
      PromoteCommand.class,
      ChangesCommand.class,
      DemoCommand.class,
      CompletionCommand.class,
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:done",
      "1:verify found differences, or status a table over --max-lag",
      "2:bad usage, or a stop that no retry can mend",
      "3:a failure at run time"
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  icewake demo",
      "  icewake replicate /data/orders /backup/orders --once",
      "  icewake replicate 'prod.shop.*' dr.shop",
      "  icewake replicate 'prod.**' dr --mode mirror --retain 30d",
      "  icewake promote 'dr.**'",
      "  icewake verify /data/orders /backup/orders",
      "  icewake changes prod.shop.orders --follow --format jsonl",
      "  source <(icewake completion)"
    })
public final class Icewake implements CommandRunner {
  @Option(
      names = "--debug",
      scope = ScopeType.INHERIT,
      description = "Print logs and stack traces.")
  boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Print the version.")
  boolean version;

  private Icewake() {}

  public static void main(String[] args) {
    Logs.configure(List.of(args).contains("--debug"));
    PrintWriter out = new StandardOutput();
    PrintWriter err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    int code = run(out, err, args);
    if (code == 0 && !Flink.isEmbedded()) {
      return;
    }
    if (Flink.isJobManager()) {
      throw new IllegalStateException("Icewake stopped with exit code " + code);
    }
    System.exit(code);
  }

  @Override
  public int runCommand(PrintWriter out, PrintWriter err, List<String> arguments) {
    return run(out, err, arguments.toArray(String[]::new));
  }

  /** Runs one command and returns its exit code. Interrupting the thread stops the command. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    // Before the commands are loaded, which needs Iceberg's classes.
    Optional<String> misfit = Jars.misfitForCommands();
    if (misfit.isPresent()) {
      err.println("icewake: " + misfit.get());
      err.flush();
      return Errors.REFUSED;
    }
    Icewake icewake = new Icewake();
    CommandLine line = Parsing.configure(new CommandLine(icewake));
    Errors errors = new Errors(line, () -> icewake.debug);
    line.setOut(out)
        .setErr(err)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(32)
        .setParameterExceptionHandler((e, arguments) -> errors.usage(e))
        .setExecutionExceptionHandler((e, command, parsed) -> errors.failure(e));
    try {
      return line.execute(Parsing.withHelp(args));
    } catch (LinkageError | VirtualMachineError | AssertionError e) {
      return errors.failure(e);
    } finally {
      out.flush();
      err.flush();
    }
  }
}
