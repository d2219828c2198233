package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableHandle;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/**
 * What tells a table from others, whatever it is called.
 *
 * @param replicaOf the uuid of its source
 * @param promotedFrom the uuid of the source that it had until it was promoted
 */
record TableIdentity(
    String uuid,
    @Nullable String replicaOf,
    @Nullable String promotedFrom,
    long epoch,
    String location) {
  /** What a table of the target is to a table of the source. */
  enum Kinship {
    NONE,
    /** It was its replica, and has been promoted. */
    FORMER,
    REPLICA
  }

  /** Loads the table, if there is one. */
  static Optional<TableIdentity> of(TableAddress address) {
    Table table;
    try {
      table = address.load();
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
    Optional<Promotion> promotion = Promotion.of(table.properties());
    return Optional.of(
        new TableIdentity(
            Objects.requireNonNullElse(TableHandle.metadata(table).uuid(), ""),
            promotion.isPresent() ? null : Position.followedBy(table).orElse(null),
            promotion.map(Promotion::sourceUuid).orElse(null),
            Promotion.epoch(table.properties()),
            table.location()));
  }

  /**
   * @param failsBack whether the table that a source was promoted from counts as its replica
   */
  Kinship kinshipTo(TableIdentity source, boolean failsBack) {
    if (source.uuid.isEmpty()) {
      return Kinship.NONE; // A v1 table need not have one.
    }
    boolean oldPrimary = failsBack && uuid.equals(source.promotedFrom);
    if (source.uuid.equals(promotedFrom)) {
      return oldPrimary && source.epoch > epoch ? Kinship.REPLICA : Kinship.FORMER;
    }
    return oldPrimary || (isReplica() && source.uuid.equals(replicaOf))
        ? Kinship.REPLICA
        : Kinship.NONE;
  }

  boolean isReplica() {
    return replicaOf != null;
  }
}
