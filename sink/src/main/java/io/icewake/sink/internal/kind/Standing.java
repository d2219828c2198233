package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.table.TableSeed;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Where a target stands against its source at one look, and what is to be done about it. */
public interface Standing {

  /** The source snapshot that the target equals. */
  @Nullable Long positionId();

  ReplicaStatus status();

  /** What a missing target is created with. */
  Map<String, String> initialProperties();

  /** The target's metadata with the columns, specs and properties that it should have. */
  TableMetadata wantedMetadata();

  /** Nothing if the target is where it should be, or if there is no snapshot on either side. */
  Optional<Advance> next();

  /** Work that is due and changes no row. It runs beside the advances, one at a time. */
  Optional<Upkeep> upkeep();

  /** For a target that takes the source's whole history: how a REST catalog must begin it. */
  default Optional<TableSeed> seed() {
    return Optional.empty();
  }

  /** Whether the target's own history must be saved as another table before the next advance. */
  default boolean awaitsRescue() {
    return false;
  }

  /** Called when there is no advance, for what an earlier one left to do. It never fails. */
  default void tidy() {}
}
