package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.sink.internal.kind.Update;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.plan.FileChanges;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;

/** Stages an update on the target's newest metadata and swaps it in, again if others come first. */
final class Committer {
  private static final int MAX_ATTEMPTS = 20;

  private final TableHandle target;

  Committer(TableHandle target) {
    this.target = target;
  }

  /** The new snapshot, or nothing if the update must be planned again. */
  Optional<Snapshot> commit(Update update, FinishedWork work) {
    FileIO store = target.live().io();
    boolean mayHaveLanded = false;
    try {
      Optional<Snapshot> snapshot = commit(update, work.changes());
      mayHaveLanded = snapshot.isPresent();
      if (mayHaveLanded) {
        AtomicCommit.deleteQuietly(store, work.receipts());
      }
      return snapshot;
    } catch (CommitStateUnknownException | Error e) {
      mayHaveLanded = true;
      throw e;
    } finally {
      if (!mayHaveLanded) {
        AtomicCommit.deleteQuietly(store, work.disposable());
      }
    }
  }

  private Optional<Snapshot> commit(Update update, FileChanges changes) {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Table now = target.require();
      TableOperations operations = TableHandle.operations(target.live());
      Optional<TableMetadata> staged = update.stage(now, operations, changes);
      if (staged.isEmpty()) {
        return Optional.empty();
      }
      Optional<Snapshot> snapshot =
          AtomicCommit.swap(operations, TableHandle.metadata(now), staged.get());
      if (snapshot.isPresent()) {
        return snapshot;
      }
    }
    throw new CommitFailedException(
        "Cannot commit to %s: others got in first %d times", target.name(), MAX_ATTEMPTS);
  }
}
