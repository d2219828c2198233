package io.icewake.sink.internal.mirror;

import io.icewake.sink.internal.commit.Histories;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * A moment in a table's history, by which later commits are told from expiry.
 *
 * @param digest as {@link Histories#digest}; empty if the moment is not exactly known
 * @param newestMillis the time of the newest snapshot, since v1 has no sequence numbers
 */
record HistoryPoint(String digest, long sequenceNumber, long newestMillis) {
  /** Before every commit. */
  static final HistoryPoint START = new HistoryPoint("", -1, -1);

  static HistoryPoint of(TableMetadata table) {
    return new HistoryPoint(
        Histories.digest(table),
        table.lastSequenceNumber(),
        table.snapshots().stream().mapToLong(Snapshot::timestampMillis).max().orElse(-1));
  }

  boolean precedes(Snapshot snapshot) {
    return snapshot.sequenceNumber() > sequenceNumber
        || (snapshot.sequenceNumber() == 0 && snapshot.timestampMillis() > newestMillis);
  }

  /** Whether nothing but expiry has happened to the table since. */
  boolean isStill(TableMetadata table) {
    return digest.equals(Histories.digest(table))
        && table.snapshots().stream().noneMatch(this::precedes);
  }

  HistoryPoint withDigest(String other) {
    return new HistoryPoint(other, sequenceNumber, newestMillis);
  }
}
