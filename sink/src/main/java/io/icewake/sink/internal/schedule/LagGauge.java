package io.icewake.sink.internal.schedule;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * The age of the oldest source commit that a replica lacks, or may lack. It is worked out when it
 * is read, so it keeps rising while a table is stuck or cannot be seen.
 */
final class LagGauge {
  /** How late a poll may be before its silence counts. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private final Duration trusted;
  private final LongSupplier nanoTime;
  private long seenAt;
  private Duration seen = Duration.ZERO;
  private boolean current;

  LagGauge(Duration interval, LongSupplier nanoTime) {
    this.trusted = interval.plus(GRACE);
    this.nanoTime = nanoTime;
    this.seenAt = nanoTime.getAsLong();
  }

  synchronized void observed(Duration lag, boolean caughtUp) {
    seenAt = nanoTime.getAsLong();
    seen = lag;
    current = caughtUp;
  }

  synchronized void failed() {
    current = false;
  }

  synchronized Duration now() {
    Duration since = Duration.ofNanos(nanoTime.getAsLong() - seenAt);
    return current && since.compareTo(trusted) <= 0 ? Duration.ZERO : seen.plus(since);
  }
}
