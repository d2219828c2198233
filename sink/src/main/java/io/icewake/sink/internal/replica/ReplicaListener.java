package io.icewake.sink.internal.replica;

/** Hears what one replicator does, on the thread that advances it. */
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
}
