package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.table.TableAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a table of a pattern has its replica.
 *
 * @param target the replica once the renames are made
 * @param current the same table until then, or a free name if there is no replica yet
 * @param sourceUuid null if the source is gone
 * @param warning why the replica does not have the name of its source
 */
public record Placement(
    TableAddress target,
    TableAddress current,
    @Nullable String sourceUuid,
    List<Rename> renames,
    @Nullable String warning) {

  /** Of a replica, by full names. */
  public record Rename(String from, String to) {}

  static Placement at(TableAddress target, @Nullable String sourceUuid) {
    return new Placement(target, target, sourceUuid, List.of(), null);
  }
}
