package io.icewake.cli.internal.verify;

import io.icewake.cli.internal.process.Terminal;
import io.icewake.cli.internal.verify.Verdict.Finding;
import io.icewake.cli.internal.verify.Verdict.Sample;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.io.PrintWriter;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** Compares a replica with the source snapshot that it claims to equal, and prints the result. */
public final class Verifier {
  private final PrintWriter out;
  private final ScanLimits budget;
  private final int sampleCount;

  public Verifier(PrintWriter out, ScanLimits budget, int sampleCount) {
    this.out = out;
    this.budget = budget;
    this.sampleCount = sampleCount;
  }

  /** Whether the two are equal. */
  public boolean verify(TableAddress sourceAddress, TableAddress targetAddress) throws IOException {
    // The target first: while a job runs, it may claim a snapshot that an earlier look would lack.
    Table target = load(targetAddress, "Check the name, or replicate to it first");
    Table source = load(sourceAddress, "Check the name");
    ExpectedRows claim = ExpectedRows.of(source, target);
    Snapshot snapshot = claim.snapshot();
    ColumnMatch columns = ColumnMatch.of(claim);
    TypedFilter filter = TypedFilter.of(claim);
    Verdict verdict =
        new Comparison(target.schema(), columns.keyIds(), budget, sampleCount)
            .run(new Scan(source, snapshot, columns.projection(), filter), Scan.of(target));
    String claimed =
        (snapshot == null ? "the empty table " : "snapshot " + snapshot.snapshotId() + " of ")
            + sourceAddress.name()
            + (filter.keepsAll() ? "" : " under the filter");
    print(verdict, claimed, targetAddress.name());
    long behind = claim.snapshotsBehind();
    if (behind > 0) {
      print("The replica is " + Terminal.count(behind, "snapshot") + " behind the source.");
    }
    if (columns.isOutdated()) {
      print("The replica is behind a change to the source's columns.");
    }
    if (!verdict.isEqual()) {
      print(
          "To make them equal, run replicate with --resync."
              + (claim.isOfRowsMode() && verdict.source().duplicateKeys().total() > 0
                  ? " Rows mode needs a unique key, and files mode needs none."
                  : ""));
    }
    return verdict.isEqual();
  }

  private void print(Verdict verdict, String claimed, String target) {
    String rows = Terminal.count(verdict.target().rows(), "row");
    if (verdict.isEqual()) {
      print("Equal: " + target + " holds the " + rows + " of " + claimed);
    } else {
      print(
          "Different: %s has %s, and %s has %s"
              .formatted(target, rows, claimed, Terminal.count(verdict.source().rows(), "row")));
    }
    String bound = verdict.complete() ? "" : "at least ";
    print("Only in the source: " + bound, "row", verdict.source().surplus());
    print("Only in the replica: " + bound, "row", verdict.target().surplus());
    print("Duplicated in the source: ", "key", verdict.source().duplicateKeys());
    print("Duplicated in the replica: ", "key", verdict.target().duplicateKeys());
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

  private static Table load(TableAddress address, String remedy) {
    try {
      return address.load();
    } catch (NoSuchTableException e) {
      throw new Refusal("Cannot find table %s. %s", address.name(), remedy);
    }
  }
}
