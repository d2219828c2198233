package io.icewake.benchmarks.runs;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for a job, but not for ever. */
final class Patience {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private Patience() {}

  static void await(Callable<Boolean> done) throws Exception {
    await(Duration.ofMillis(1), done);
  }

  static void await(Duration pause, Callable<Boolean> done) throws Exception {
    long start = System.nanoTime();
    while (!done.call()) {
      if (System.nanoTime() - start > LIMIT.toNanos()) {
        throw new IllegalStateException(
            "The job has not caught up in " + LIMIT.toMinutes() + " minutes");
      }
      Thread.sleep(pause.toMillis());
    }
  }
}
