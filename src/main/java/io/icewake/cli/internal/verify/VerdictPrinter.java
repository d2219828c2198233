package io.icewake.cli.internal.verify;

import io.icewake.cli.internal.process.Terminal;
import io.icewake.sink.internal.verify.RowDifferences;
import io.icewake.sink.internal.verify.RowDifferences.Finding;
import io.icewake.sink.internal.verify.RowDifferences.Sample;
import io.icewake.sink.internal.verify.Verdict;
import java.io.PrintWriter;

/** Puts a verdict into lines. */
record VerdictPrinter(PrintWriter out) {
  void print(Verdict verdict) {
    print(headline(verdict));
    RowDifferences rows = verdict.rows();
    String bound = rows.complete() ? "" : "at least ";
    print("Only in the source: " + bound, "row", rows.source().surplus());
    print("Only in the replica: " + bound, "row", rows.target().surplus());
    print("Duplicated in the source: ", "key", rows.source().duplicateKeys());
    print("Duplicated in the replica: ", "key", rows.target().duplicateKeys());
    if (verdict.snapshotsBehind() > 0) {
      print(
          "The replica is "
              + Terminal.count(verdict.snapshotsBehind(), "snapshot")
              + " behind the source.");
    }
    if (verdict.columnsBehind()) {
      print("The replica is behind a change to the source's columns.");
    }
    if (!verdict.isEqual()) {
      print(
          "To make them equal, run replicate with --resync."
              + (verdict.needsUniqueKey()
                  ? " Rows mode needs a unique key, and files mode needs none."
                  : ""));
    }
  }

  private void print(String heading, String noun, Finding finding) {
    if (finding.total() == 0) {
      return;
    }
    print(heading + Terminal.count(finding.total(), noun));
    for (Sample sample : finding.samples()) {
      print(
          "  "
              + sample.text()
              + (sample.times() == 1 ? "" : " (" + Terminal.count(sample.times(), "time") + ")"));
    }
  }

  private void print(String line) {
    out.println(Terminal.escape(line));
  }

  private static String headline(Verdict verdict) {
    String claimed =
        (verdict.snapshotId() == null
                ? "the empty table "
                : "snapshot " + verdict.snapshotId() + " of ")
            + verdict.sourceName()
            + (verdict.filtered() ? " under the filter" : "");
    String held = Terminal.count(verdict.rows().target().rows(), "row");
    return verdict.isEqual()
        ? "Equal: " + verdict.targetName() + " holds the " + held + " of " + claimed
        : "Different: %s has %s, and %s has %s"
            .formatted(
                verdict.targetName(),
                held,
                claimed,
                Terminal.count(verdict.rows().source().rows(), "row"));
  }
}
