package io.icewake.sink.internal.schedule;

import java.util.concurrent.CompletableFuture;

/** What the scheduler repeats: following a table, or listing a namespace. */
interface PolledTask extends AutoCloseable {

  /** Starts a part of it, which ends with whether nothing is left for now. It must not block. */
  CompletableFuture<Boolean> step();

  default void failed(Throwable failure) {}

  @Override
  default void close() {}
}
