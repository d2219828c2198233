package io.icewake.cli.internal.replicas;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The mixin that gives a command on replicas its {@code --exclude}. */
public final class ExcludeFlag {
  @Option(
      names = "--exclude",
      paramLabel = "GLOB",
      split = ",",
      description = "Leave these tables out of a pattern.")
  private List<String> globs = new ArrayList<>();

  public List<String> globs() {
    return globs;
  }
}
