package io.icewake.cli.internal.demo;

import java.io.PrintWriter;
import java.util.List;

/** The root of the command line, as the demo needs it. */
public interface CommandRunner {
  /** Runs another command, and returns its exit code. */
  int runCommand(PrintWriter out, PrintWriter err, List<String> arguments);
}
