package io.icewake.source.internal.plan;

import java.util.regex.Pattern;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.slf4j.LoggerFactory;

/** Brings a loaded table up to date, where that can be done. */
public final class Refresh {
  private static final Pattern NUMBERED_ONLY = Pattern.compile("/v\\d+\\.[^/]*$");

  private Refresh() {}

  /**
   * False if the table must be loaded anew. A handle fails for good on a table that was dropped, or
   * whose old metadata was deleted. Loading tells that from a passing fault.
   */
  public static boolean succeeds(Table table) {
    try {
      table.refresh();
      return !mayBeCreatedAgain(table);
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Refresh.class).debug("Cannot refresh {}", table.name(), e);
      return false;
    }
  }

  /**
   * A Hadoop table's refresh takes another file of the same version number for no change. That is
   * another table, or what Paimon writes after a rollback.
   */
  private static boolean mayBeCreatedAgain(Table table) {
    if (!(table instanceof HasTableOperations owner)) {
      return false;
    }
    TableMetadata metadata = owner.operations().current();
    Snapshot head = metadata.currentSnapshot();
    return head != null
        && head.manifestListLocation() != null
        && NUMBERED_ONLY.matcher(String.valueOf(metadata.metadataFileLocation())).find()
        && (Snapshots.isCounted(head.snapshotId())
            || !table.io().newInputFile(head.manifestListLocation()).exists());
  }
}
