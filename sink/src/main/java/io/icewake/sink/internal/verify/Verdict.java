package io.icewake.sink.internal.verify;

import org.jspecify.annotations.Nullable;

/**
 * How a replica compares with the source snapshot that it claims to equal.
 *
 * @param snapshotId null if the replica claims to equal the empty table
 * @param filtered whether only the source's rows under the replica's filter were compared
 * @param snapshotsBehind the source's commits after that snapshot
 * @param columnsBehind whether the source has since changed the columns that the replica is to hold
 * @param needsUniqueKey whether the replica is written by key, and the source holds a key twice
 * @param files of a mirror. Unless they are whole, no rows were read.
 * @param history of a mirror
 */
public record Verdict(
    String sourceName,
    String targetName,
    @Nullable Long snapshotId,
    boolean filtered,
    RowDifferences rows,
    long snapshotsBehind,
    boolean columnsBehind,
    boolean needsUniqueKey,
    @Nullable FileCheck files,
    @Nullable HistoryCheck history) {
  public boolean isEqual() {
    return rows.isEqual() && (history == null || history.differences().isEmpty());
  }
}
