package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.Refresh;
import io.icewake.source.internal.store.Limits;
import io.icewake.source.internal.store.Renewal;
import io.icewake.source.internal.store.Store;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** Keeps a table loaded, and gives views of it that do not move. */
public final class TableHandle {
  private final TableAddress address;
  private final Limits limits;
  private @Nullable Table table;
  private @Nullable Table draft;

  public TableHandle(TableAddress address) {
    this(address, Limits.NONE);
  }

  public TableHandle(TableAddress address, Limits limits) {
    this.address = address;
    this.limits = limits;
  }

  /** Loads a table whose store keeps to the limits, and renews its credentials. */
  public static Table load(TableAddress address, Limits limits) {
    return Store.around(address.load(), address.renewal(), limits);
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
    return new TableHandle(address, limits);
  }

  /** The table as it is now, or nothing if there is none. */
  public Optional<Table> look() {
    if (table == null || draft != null || !Refresh.succeeds(table)) {
      table = null;
      try {
        table = load(address, limits);
        draft = null;
      } catch (NoSuchTableException e) {
        if (draft == null) {
          return Optional.empty();
        }
        table = draft;
      }
    }
    return Optional.of(view(table, metadata(table)));
  }

  /** As {@link TableAddress#draft}. Until there is a table, a look shows the draft. */
  public boolean draft(TableSeed seed) {
    Optional<Table> drafted = address.draft(seed);
    draft =
        drafted
            .filter(made -> CommitStyle.of(operations(made)) == CommitStyle.REGISTRATION)
            .map(made -> Store.around(made, draftRenewal(address, seed), limits))
            .orElse(null);
    return drafted.isPresent();
  }

  /** Of the table that was last looked at. */
  public CommitStyle commitStyle() {
    return table == null ? CommitStyle.SWAP : CommitStyle.of(operations(table));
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

  public TableAddress address() {
    return address;
  }

  /** A catalog hands out new credentials for a draft by staging it again, at the same place. */
  @SuppressWarnings("try") // The hold only has to be open.
  private static Renewal draftRenewal(TableAddress address, TableSeed seed) {
    return () -> {
      try {
        return address.renewal().load();
      } catch (NoSuchTableException stillADraft) {
        try (Hold catalog = address.hold()) {
          return Renewal.storeOf(address.draft(seed).orElseThrow());
        }
      }
    };
  }

  private Table view(Table loaded, TableMetadata metadata) {
    return new BaseTable(new StaticTableOperations(metadata, loaded.io()), name());
  }
}
