package io.icewake.sink.internal.job;

import io.icewake.source.internal.base.Faults;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Repeats one chore, a step at a time: at once, after the interval, or after a back-off. */
final class Loop {
  private static final Duration LONGEST_REST = Duration.ofMinutes(5);

  /** Told when a loop has ended or was given up. */
  interface Owner {
    void finished();

    void gaveUp(Loop loop, Throwable failure);
  }

  private final String name;
  private final Chore chore;
  private final Route route;
  private final ScheduledExecutorService threads;
  private final JobListener listener;
  private final Owner owner;
  private final Retries retries;
  private boolean failing;
  private Duration rest = Duration.ZERO;
  private volatile boolean done;
  private volatile boolean cancelled;
  private volatile @Nullable Throwable failure;

  Loop(
      String name,
      Chore chore,
      Route route,
      ScheduledExecutorService threads,
      JobListener listener,
      Owner owner) {
    this.name = name;
    this.chore = chore;
    this.route = route;
    this.threads = threads;
    this.listener = listener;
    this.owner = owner;
    this.retries = Retries.of(route);
  }

  String name() {
    return name;
  }

  /** Why it was given up, unless it has recovered since. */
  Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  boolean isAlive() {
    return !done && failure == null;
  }

  void start() {
    schedule(Duration.ZERO);
  }

  /** A step that has begun runs to its end. */
  void cancel() {
    cancelled = true;
    chore.close();
  }

  private void run() {
    if (cancelled) {
      return;
    }
    long start = System.nanoTime();
    boolean caughtUp;
    try {
      caughtUp = chore.step();
    } catch (Throwable e) {
      if (!cancelled) {
        failed(e);
      }
      return;
    }
    succeeded();
    if (caughtUp && route.once()) {
      done = true;
      owner.finished();
    } else {
      Duration due =
          caughtUp ? route.interval().minusNanos(System.nanoTime() - start) : Duration.ZERO;
      schedule(ObjectUtils.max(due, chore.pause()));
    }
  }

  private void succeeded() {
    if (failing) {
      listener.noted(name, "recovered");
    }
    failing = false;
    failure = null;
    rest = Duration.ZERO;
    retries.reset();
  }

  private void failed(Throwable cause) {
    chore.failed();
    Throwable earlier = failure;
    Optional<Duration> pause = earlier == null ? retries.after(cause) : Optional.empty();
    if (pause.isPresent() && !failing) {
      listener.retrying(name, cause, retries.patience());
    }
    failing = true;
    if (pause.isPresent()) {
      schedule(pause.get());
      return;
    }
    failure = cause;
    if (earlier == null || !Faults.describe(earlier).equals(Faults.describe(cause))) {
      owner.gaveUp(this, cause);
    }
    // While other tables keep the job running, somebody may mend this one.
    if (!route.once()) {
      rest = ObjectUtils.max(route.interval(), ObjectUtils.min(rest.multipliedBy(2), LONGEST_REST));
      schedule(rest);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void schedule(Duration delay) {
    try {
      threads.schedule(this::run, delay.toNanos(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException stopping) {
      cancelled = true;
    }
  }
}
