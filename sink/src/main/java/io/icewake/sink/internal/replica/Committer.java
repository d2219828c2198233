package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.commit.AtomicCommit;
import io.icewake.sink.internal.kind.Update;
import io.icewake.sink.internal.table.TableHandle;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;

/** Commits an update, and deletes the files that nothing needs afterwards. */
final class Committer {
  private Committer() {}

  /** The metadata that was committed, or nothing if the update must be planned again. */
  static Optional<TableMetadata> commit(TableHandle target, Update update, FinishedWork work) {
    FileIO store = target.live().io();
    boolean mayHaveLanded = false;
    try {
      Optional<TableMetadata> committed = update.commit(target, work.changes());
      mayHaveLanded = committed.isPresent();
      if (mayHaveLanded) {
        AtomicCommit.deleteQuietly(store, work.receipts());
      }
      return committed;
    } catch (CommitStateUnknownException | Error e) {
      mayHaveLanded = true;
      throw e;
    } finally {
      if (!mayHaveLanded) {
        AtomicCommit.deleteQuietly(store, work.disposable());
      }
    }
  }
}
