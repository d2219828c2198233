package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.plan.FileChanges;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;

/** An update that adds a snapshot, staged on the newest metadata again if others come first. */
public interface StagedUpdate extends Update {
  int MAX_ATTEMPTS = 20;

  /**
   * The metadata to swap for the target's present one. Nothing if the target has changed too much.
   *
   * @param storage takes the manifests
   */
  Optional<TableMetadata> stage(Table target, TableOperations storage, FileChanges changes);

  @Override
  default Optional<TableMetadata> commit(TableHandle target, FileChanges changes) {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Table now = target.require();
      Promotion.fence(now);
      TableOperations operations = TableHandle.operations(target.live());
      Optional<TableMetadata> staged = stage(now, operations, changes);
      if (staged.isEmpty()
          || AtomicCommit.swap(operations, TableHandle.metadata(now), staged.get()).isPresent()) {
        return staged;
      }
    }
    throw new CommitFailedException(
        "Cannot commit to %s: others got in first %d times", target.name(), MAX_ATTEMPTS);
  }
}
