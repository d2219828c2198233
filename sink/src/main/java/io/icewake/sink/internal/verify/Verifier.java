package io.icewake.sink.internal.verify;

import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.store.Limits;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** Compares a replica with the source snapshot that it claims to equal. It writes to neither. */
public final class Verifier {
  private Verifier() {}

  /**
   * Reads both tables in full.
   *
   * @param threads how many files to read at once
   * @param samples how many rows or keys to keep of each kind of difference
   * @throws Refusal if there is nothing to compare the replica with
   */
  public static Verdict verify(
      TableAddress sourceAddress, TableAddress targetAddress, int threads, int samples)
      throws IOException {
    // The target first: while a job runs, it may claim a snapshot that an earlier look would lack.
    Table target = load(targetAddress, "Check the name, or replicate to it first");
    Promotion.of(target.properties())
        .ifPresent(
            promotion -> {
              throw new Refusal(
                  "Cannot verify %s against a source: it was promoted. Check its files with --quick",
                  target.name());
            });
    Table source = load(sourceAddress, "Check the name");
    ExpectedRows expected = ExpectedRows.of(source, target);
    if (HistoryCheck.isMirror(target)) {
      return verifyMirror(expected, sourceAddress.name(), targetAddress.name(), threads, samples);
    }
    Snapshot snapshot = expected.snapshot();
    ColumnMatch columns = ColumnMatch.of(expected);
    columns.checkKey();
    TypedFilter filter = TypedFilter.of(expected);
    RowDifferences rows =
        new Comparison(target.schema(), columns.keyIds(), ScanLimits.of(threads), samples)
            .run(
                new Scan(source, snapshot, columns.projection(), filter, columns::completion),
                Scan.of(target));
    return new Verdict(
        sourceAddress.name(),
        targetAddress.name(),
        snapshot == null ? null : snapshot.snapshotId(),
        !filter.keepsAll(),
        rows,
        expected.snapshotsBehind(),
        columns.isOutdated(),
        expected.isOfRowsMode() && rows.source().duplicateKeys().total() > 0,
        null,
        null);
  }

  /** Reads no rows and no source. A promoted replica is checked too. */
  public static FileCheck checkFiles(TableAddress address, int samples) {
    Table target = load(address, "Check the name, or replicate to it first");
    if (!target.properties().containsKey("icewake.mode")
        && Promotion.of(target.properties()).isEmpty()
        && !ExpectedRows.hasMarker(target)) {
      throw new Refusal(
          "%s is not a replica. Check the order of the tables, or run replicate first",
          target.name());
    }
    if (HistoryCheck.isUnloaded(target)) {
      throw new Refusal(
          "%s holds no snapshot yet. Let replicate finish its first load", target.name());
    }
    return FileCheck.of(target, samples);
  }

  /** The mirror has the source's field ids, so its schema reads both. Rows need all their files. */
  private static Verdict verifyMirror(
      ExpectedRows expected, String sourceName, String targetName, int threads, int samples)
      throws IOException {
    Table mirror = expected.target();
    Snapshot snapshot = expected.snapshot();
    FileCheck files = FileCheck.of(mirror, samples);
    HistoryCheck history = HistoryCheck.of(expected.source(), mirror, files.isWhole());
    Scan ours = Scan.of(mirror);
    RowDifferences rows =
        files.isWhole()
            ? new Comparison(mirror.schema(), List.of(), ScanLimits.of(threads), samples)
                .run(new Scan(expected.source(), snapshot, ours.schema(), ours.filter()), ours)
            : RowDifferences.UNREAD;
    return new Verdict(
        sourceName,
        targetName,
        snapshot == null ? null : snapshot.snapshotId(),
        false,
        rows,
        history.behind(),
        false,
        false,
        files,
        history);
  }

  private static Table load(TableAddress address, String remedy) {
    try {
      return TableHandle.load(address, Limits.NONE);
    } catch (NoSuchTableException e) {
      throw new Refusal("Cannot find table %s. %s", address.name(), remedy);
    }
  }
}
