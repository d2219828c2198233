package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.replica.Replicator;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has a replica's leftovers removed, and reports that. It never fails: the next sweep catches up.
 */
final class Sweep {
  private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);

  private Sweep() {}

  static CompletableFuture<Boolean> of(
      Replicator replicator, TablePair tables, JobListener listener) {
    return replicator
        .sweep()
        .handle(
            (removed, failure) -> {
              if (failure != null) {
                LOG.warn("Cannot look for leftovers in {}", tables.target().name(), failure);
              } else if (removed > 0) {
                listener.noted(
                    tables.source().name(), "removed files that interrupted runs left: " + removed);
              }
              return true;
            });
  }
}
