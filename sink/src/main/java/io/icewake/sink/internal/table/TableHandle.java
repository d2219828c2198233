package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.Refresh;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** Keeps a table loaded, and gives views of it that do not move. */
public final class TableHandle {
  private final TableAddress address;
  private @Nullable Table table;

  public TableHandle(TableAddress address) {
    this.address = address;
  }

  public static TableMetadata metadata(Table table) {
    return operations(table).current();
  }

  public static TableOperations operations(Table table) {
    return ((HasTableOperations) table).operations();
  }

  public String name() {
    return address.name();
  }

  /** A handle for another thread. */
  public TableHandle another() {
    return new TableHandle(address);
  }

  /** The table as it is now, or nothing if there is none. */
  public Optional<Table> look() {
    if (table == null || !Refresh.succeeds(table)) {
      table = null;
      try {
        table = address.load();
      } catch (NoSuchTableException e) {
        return Optional.empty();
      }
    }
    return Optional.of(view(table, metadata(table)));
  }

  public Table require() {
    return look()
        .orElseThrow(
            () ->
                new Refusal(
                    "Cannot find table %s. Check the name, and that it has not been dropped",
                    name()));
  }

  /** The table that was last looked at, for commits. */
  public Table live() {
    return Objects.requireNonNull(table);
  }

  public void create(Map<String, String> properties) {
    try {
      address.create(properties);
    } catch (AlreadyExistsException | CommitFailedException e) {
      if (look().isEmpty()) {
        throw e;
      }
    }
  }

  private Table view(Table loaded, TableMetadata metadata) {
    return new BaseTable(new StaticTableOperations(metadata, loaded.io()), name());
  }
}
