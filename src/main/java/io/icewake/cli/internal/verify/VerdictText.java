package io.icewake.cli.internal.verify;

import io.icewake.cli.internal.process.Terminal;
import io.icewake.sink.internal.verify.FileCheck;
import io.icewake.sink.internal.verify.HistoryCheck;
import io.icewake.sink.internal.verify.RowDifferences;
import io.icewake.sink.internal.verify.RowDifferences.Finding;
import io.icewake.sink.internal.verify.RowDifferences.Sample;
import io.icewake.sink.internal.verify.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Puts a verdict into lines. The first stands alone. */
final class VerdictText {
  private final List<String> lines = new ArrayList<>();

  private VerdictText() {}

  static List<String> of(String table, FileCheck files) {
    String all = Terminal.count(files.files(), "file");
    if (files.isWhole()) {
      return List.of("Whole: " + table + " has all of its " + all);
    }
    VerdictText text = new VerdictText();
    text.print(
        "Damaged: %s lacks, or has damaged, %d of the %s that it names"
            .formatted(table, files.faultCount(), all));
    files.faults().forEach(fault -> text.print("  " + fault));
    text.print(
        "Delete the damaged files, and run replicate with --resync. For a promoted table, restore them.");
    return text.lines;
  }

  static List<String> of(Verdict verdict, int samples) {
    FileCheck files = verdict.files();
    if (files != null && !files.isWhole()) {
      return of(verdict.targetName(), files);
    }
    VerdictText text = new VerdictText();
    text.print(verdict, samples);
    return text.lines;
  }

  static String line(Verdict verdict) {
    return of(verdict, 0).get(0)
        + (verdict.snapshotsBehind() > 0
            ? ". It is " + Terminal.count(verdict.snapshotsBehind(), "snapshot") + " behind"
            : "");
  }

  private void print(Verdict verdict, int samples) {
    HistoryCheck history = verdict.history();
    print(headline(verdict));
    if (history != null) {
      history.differences().stream().limit(samples).forEach(line -> print("  " + line));
      history.notes().forEach(line -> print(line + "."));
    }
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
    if (!verdict.isEqual() && history != null) {
      print(
          "Run replicate, which mends a mirror or says what changed it. For other rows under the same history, mirror to a new table.");
    } else if (!verdict.isEqual()) {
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
    lines.add(line);
  }

  private static String headline(Verdict verdict) {
    String claimed =
        (verdict.snapshotId() == null
                ? "the empty table "
                : "snapshot " + verdict.snapshotId() + " of ")
            + verdict.sourceName()
            + (verdict.filtered() ? " under the filter" : "");
    String held = Terminal.count(verdict.rows().target().rows(), "row");
    HistoryCheck history = verdict.history();
    if (history != null && !history.differences().isEmpty()) {
      return "Different: the history of %s departs from that of %s in %s"
          .formatted(
              verdict.targetName(),
              verdict.sourceName(),
              Terminal.count(history.differences().size(), "point"));
    }
    String shared =
        history == null
            ? ""
            : ", with %s and %s"
                .formatted(
                    Terminal.count(history.snapshots(), "snapshot"),
                    Terminal.count(history.refs(), "ref"));
    return verdict.isEqual()
        ? "Equal: " + verdict.targetName() + " holds the " + held + " of " + claimed + shared
        : "Different: %s has %s, and %s has %s"
            .formatted(
                verdict.targetName(),
                held,
                claimed,
                Terminal.count(verdict.rows().source().rows(), "row"));
  }
}
