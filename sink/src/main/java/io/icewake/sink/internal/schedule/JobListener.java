package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.replica.ReplicaCommit;
import java.time.Duration;

/** Hears what a job does, from many threads at once. */
public interface JobListener {
  default void started(TablePair tables, Mode mode, String reason) {}

  default void progressed(TablePair tables, long doneBytes, long totalBytes) {}

  default void committed(TablePair tables, ReplicaCommit commit) {}

  /** Called for the first of a run of failures. */
  default void retrying(String table, Throwable failure, Duration patience) {}

  /** A table was given up, and the job goes on with the others. */
  default void failed(String table, Throwable failure) {}

  /** Data is about to be discarded. */
  default void warned(String table, String warning) {}

  /** Anything else worth a line, as a phrase. */
  default void noted(String table, String note) {}

  /** Nothing more is written, until a failover starts the job again. */
  default void stopped() {}
}
