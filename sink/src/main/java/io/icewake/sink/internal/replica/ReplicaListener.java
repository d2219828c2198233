package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.plan.FileChanges;

/** Hears what one replicator does, on any thread. */
public interface ReplicaListener {
  /** Called once, before anything is written. */
  default void started(Mode mode, String reason) {}

  /** Called after each look at the two tables and after each commit. */
  default void observed(ReplicaStatus status) {}

  /** Called before a resync, with each line of what it will discard. */
  default void warned(String warning) {}

  /** Called as the open window's work completes, in bytes of source files. */
  default void progressed(long doneBytes, long totalBytes) {}

  default void committed(ReplicaCommit commit) {}

  default void compacted(FileChanges changes) {}

  /** The replica is exact without its upkeep, which is tried again when it is next due. */
  default void compactionFailed(Throwable failure) {}
}
