package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Hold;
import java.io.Serializable;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.flink.TableLoader;

/** Where a table is or is to be. Unlike a {@link TableLoader}, it can create the table. */
public interface TableAddress extends Serializable {
  /** The name for messages and metrics. It holds no secret. */
  String name();

  /**
   * Loads the table afresh.
   *
   * @throws NoSuchTableException if there is none
   */
  Table load();

  /** Creates the table, and its namespace if need be, with no columns. */
  Table create(Map<String, String> properties);

  /** Keeps its catalog open, which is closed when the last hold on it is. */
  default Hold hold() {
    return Hold.NONE;
  }

  /** A new, unopened loader of the same table. */
  TableLoader loader();
}
