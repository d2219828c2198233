package io.icewake.sink.internal.job;

import io.icewake.source.internal.base.Faults;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a fault may still pass, and how long to wait for that. A missing or corrupt file
 * seldom mends itself, but a catalog or a store that is down comes back, so a job that follows its
 * source waits far longer for those.
 */
final class Retries {
  static final Duration FOR_FAULTS = Duration.ofSeconds(20);
  static final Duration FOR_OUTAGES = Duration.ofMinutes(15);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

  private final Duration forFaults;
  private final Duration forOutages;
  private final LongSupplier nanoTime;
  private Duration pause = FIRST_PAUSE;
  private @Nullable Long since;
  private boolean inOutage;

  Retries(Duration forFaults, Duration forOutages, LongSupplier nanoTime) {
    this.forFaults = forFaults;
    this.forOutages = forOutages;
    this.nanoTime = nanoTime;
  }

  static Retries of(Route route) {
    Duration asked = route.retryFor();
    return asked != null
        ? new Retries(asked, asked, System::nanoTime)
        : new Retries(FOR_FAULTS, route.once() ? FOR_FAULTS : FOR_OUTAGES, System::nanoTime);
  }

  /** The pause before the next attempt, or nothing if it is time to give up. */
  Optional<Duration> after(Throwable failure) {
    if (Faults.refusal(failure).isPresent()) {
      return Optional.empty();
    }
    boolean outage = isOutage(failure);
    long now = nanoTime.getAsLong();
    // A server that is coming back may fail in other ways at first.
    if (since == null || (inOutage && !outage)) {
      since = now;
    }
    inOutage = outage;
    Duration left = patience().minusNanos(now - since);
    if (left.isNegative() || left.isZero()) {
      return Optional.empty();
    }
    Duration next = min(pause, left);
    pause = min(pause.multipliedBy(2), LONGEST_PAUSE);
    return Optional.of(next);
  }

  /** How long the latest fault may last. */
  Duration patience() {
    return inOutage ? forOutages : forFaults;
  }

  void reset() {
    since = null;
    pause = FIRST_PAUSE;
  }

  private static boolean isOutage(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof SocketException
                    || cause instanceof SocketTimeoutException
                    || cause instanceof UnknownHostException
                    || cause instanceof ServiceUnavailableException
                    || cause instanceof ServiceFailureException);
  }

  private static Duration min(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }
}
