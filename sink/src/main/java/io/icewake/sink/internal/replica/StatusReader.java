package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableHandle;
import org.apache.iceberg.Table;

/** Says how far a replica is behind, whether or not a job is running. */
public final class StatusReader {
  private StatusReader() {}

  public static ReplicaStatus read(TableAddress sourceAddress, TableAddress targetAddress) {
    Table target = new TableHandle(targetAddress).require();
    Table source = new TableHandle(sourceAddress).require();
    Mode mode = Position.modeOf(target).orElseThrow(() -> Position.notAReplica(target));
    return TargetKinds.create(mode).status(source, target);
  }
}
