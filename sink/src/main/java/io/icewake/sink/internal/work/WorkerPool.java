package io.icewake.sink.internal.work;

/** The workers of a job, which all its tables share. */
public interface WorkerPool {

  /** Workers for one table's windows or upkeep, which take turns with those of the others. */
  Workers newLane();

  /** Lets the workers show a commit in metrics of their own. */
  default void committed(long targetSnapshotId, long rows, long bytes, long sourceTimeMillis) {}
}
