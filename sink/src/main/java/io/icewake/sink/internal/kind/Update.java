package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.Receipts;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.NoRoom;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;

/** One commit on a target: files for the workers to write, and then a change of its metadata. */
public interface Update {

  /** The store that the workers read. */
  FileIO input();

  /** The target's columns, specs and properties as the workers are to see them. */
  TableMetadata layout();

  /**
   * Plans the work, and charges the plan to the lease. It may be called again after {@link NoRoom}.
   *
   * @param homes the workers that its pieces are cut for
   */
  WindowWork work(Homes homes, Lease lease);

  /** Where finished pieces are to be recorded, if they are to outlast a failure. */
  default Optional<Receipts> receipts(int parallelism) {
    return Optional.empty();
  }

  /**
   * Returns the metadata that it committed. Nothing if the target has changed too much since the
   * plan, which is then dropped.
   *
   * @throws CommitStateUnknownException if the commit may yet take effect
   */
  Optional<TableMetadata> commit(TableHandle target, FileChanges changes);
}
