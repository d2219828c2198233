package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.store.Renewal;
import io.icewake.source.internal.table.CatalogService;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.flink.TableLoader;
import org.jspecify.annotations.Nullable;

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
  default Table create(Map<String, String> properties) {
    return create(new Schema(), properties);
  }

  /** The same with columns, which get new field ids. */
  Table create(Schema columns, Map<String, String> properties);

  /**
   * In a REST catalog, a table that its first commit registers with a whole history. Where the
   * catalog will not stage or register one, it is created from the seed. Nothing in other catalogs.
   */
  default Optional<Table> draft(TableSeed seed) {
    return Optional.empty();
  }

  /**
   * This address for a replica, which may take the name of a metadata table.
   *
   * @param location where to create it, as the user typed it
   */
  default TableAddress asTarget(@Nullable String location) {
    TargetLocations.refuseAny(location, name());
    return this;
  }

  /** The location that {@link #asTarget} was given. */
  default Optional<String> askedLocation() {
    return Optional.empty();
  }

  /**
   * Refuses a table that is known not to be creatable, and writes nothing. Gives the location that
   * it would get, unless its name or its catalog decides that.
   */
  default Optional<String> checkCreation() {
    return Optional.empty();
  }

  /** False if its catalog says that it takes none. */
  default boolean takesCommits() {
    return true;
  }

  default CatalogService service() {
    return CatalogService.OTHER;
  }

  /** Keeps its catalog open, which is closed when the last hold on it is. */
  default Hold hold() {
    return Hold.NONE;
  }

  /** Gets the table's store again, for its credentials. */
  @SuppressWarnings("try") // The hold only has to be open.
  default Renewal renewal() {
    return () -> {
      try (Hold catalog = hold()) {
        return Renewal.storeOf(load());
      }
    };
  }

  /** A new, unopened loader of the same table. */
  TableLoader loader();
}
