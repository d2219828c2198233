package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.kind.Definition;
import io.icewake.sink.internal.kind.FieldIds;
import io.icewake.sink.internal.kind.Marker;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.options.Mode;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * What a replica says that it equals.
 *
 * @param sourceProjection the target's columns, position by position, under the source's field ids
 * @param filter over the source's current schema
 */
public record Claim(Long snapshotId, Schema sourceProjection, Expression filter) {
  public static Claim of(Table source, Table target) {
    Optional<Position> position = Position.require(source, target);
    Optional<Marker> marker = position.map(Position::marker);

    Long snapshotId = marker.map(Marker::snapshotId).orElse(null);
    if (marker.isEmpty() || marker.get().definition().mode() == Mode.FILES) {
      return new Claim(snapshotId, target.schema(), Expressions.alwaysTrue());
    }
    Definition definition = marker.get().definition();
    FieldIds ids = FieldIds.of(target.properties());
    return new Claim(
        snapshotId,
        ids.inSourceIds(target.schema(), source.schema()),
        definition.filterOver(source.schema()));
  }
}
