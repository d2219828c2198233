package io.icewake.cli.internal.changes;

import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes into lines, a page at a time. Each change has the table's columns and then its
 * snapshot's id.
 */
interface Printer {
  /**
   * Adds a change to the page, without keeping the row. Returns about how many characters that
   * took.
   */
  int add(RowData change);

  /** The lines of the page. The next one starts empty. */
  String takePage();

  /** The snapshot's id, or null for a change that left the table with no snapshot. */
  static @Nullable String snapshotId(RowData change) {
    int last = change.getArity() - 1;
    return change.isNullAt(last) ? null : Long.toString(change.getLong(last));
  }
}
