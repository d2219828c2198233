package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.kind.TargetKind;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Refusal;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Says how far a replica is behind, whether or not a job is running. */
public final class StatusReader {
  private StatusReader() {}

  public static ReplicaStatus read(TableAddress sourceAddress, TableAddress targetAddress) {
    return report(sourceAddress, new TableHandle(targetAddress).require())
        .status()
        .orElseThrow(
            () -> new Refusal("%s was promoted, and follows no source", targetAddress.name()));
  }

  public static boolean isOrWasReplica(Table table) {
    return Promotion.of(table.properties()).isPresent() || Position.modeOf(table).isPresent();
  }

  /** The source is not read if it is null, or if the target was promoted. */
  public static ReplicaReport report(@Nullable TableAddress source, Table target) {
    Optional<Promotion> promotion = Promotion.of(target.properties());
    if (promotion.isPresent()) {
      return new ReplicaReport(
          promotion.get().mode(), promotion.get().holding(), false, promotion, Optional.empty());
    }
    Optional<Table> from =
        Optional.ofNullable(source).map(address -> new TableHandle(address).require());
    TargetKind kind =
        TargetKinds.create(Position.modeOf(target).orElseThrow(() -> Position.notAReplica(target)));
    Optional<ReplicaStatus> status = from.map(table -> kind.status(table, target));
    return new ReplicaReport(
        kind.mode().toString(),
        kind.holding(target),
        status.map(ReplicaStatus::targetChanged).orElseGet(() -> kind.wasChanged(target)),
        promotion,
        status);
  }
}
