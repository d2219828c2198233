package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.replica.Replicator;
import io.icewake.source.internal.base.Options;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;
import io.icewake.sink.internal.table.TableAddress;
import java.io.Serializable;

/** A table and its replica. */
public record TablePair(TableAddress source, TableAddress target) implements Serializable {

  /** Removes old leftovers from the target, if that is due. A failure is only logged. */
  public CompletableFuture<Void> sweep(Options options, JobListener listener) {
    return Replicator.sweep(target, options)
        .thenAccept(
            removed -> {
              if (removed > 0) {
                listener.noted(source.name(), "removed files that interrupted runs left: " + removed);
              }
            })
        .exceptionally(
            failure -> {
              LoggerFactory.getLogger(TablePair.class).warn("Cannot look for leftovers in {}", target.name(), failure);
              return null;
            });
  }
}
