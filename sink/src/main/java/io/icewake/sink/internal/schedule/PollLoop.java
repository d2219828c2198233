package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.work.Futures;
import io.icewake.source.internal.base.Backoff;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Threads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Repeats one task, a step at a time: at once, after the interval, or after a back-off. */
final class PollLoop {
  private static final Duration LONGEST_REST = Duration.ofMinutes(5);

  /** Told when a loop has ended or was given up. */
  interface Owner {
    void finished();

    void gaveUp(PollLoop loop, Throwable failure);
  }

  private final String name;
  private final PolledTask task;
  private final ReplicationSpec spec;
  private final Executor threads;
  private final JobListener listener;
  private final Owner owner;
  private final Retries retries;
  private final Backoff rests;
  private boolean failing;
  private volatile @Nullable Future<?> next;
  private volatile boolean done;
  private volatile boolean fenced;
  private volatile boolean cancelled;
  private volatile @Nullable Throwable failure;

  PollLoop(
      String name,
      PolledTask task,
      ReplicationSpec spec,
      Executor threads,
      JobListener listener,
      Owner owner) {
    this.name = name;
    this.task = task;
    this.spec = spec;
    this.threads = threads;
    this.listener = listener;
    this.owner = owner;
    this.retries = Retries.of(spec);
    this.rests = new Backoff(spec.interval(), LONGEST_REST);
  }

  String name() {
    return name;
  }

  /** Why it was given up, unless it has recovered since. */
  Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  boolean isAlive() {
    return !done && !cancelled && failure == null;
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** Whether its target was promoted, which ends it for good. */
  boolean isFenced() {
    return fenced;
  }

  void start() {
    onThread(this::run);
  }

  void cancel() {
    cancelled = true;
    Optional.ofNullable(next).ifPresent(timer -> timer.cancel(false));
    task.close();
  }

  private void run() {
    long start = System.nanoTime();
    Futures.whenDone(
        task.step(),
        (caughtUp, cause) ->
            onThread(
                () -> {
                  if (cause == null) {
                    succeeded(caughtUp, Duration.ofNanos(System.nanoTime() - start));
                  } else {
                    fenced = Promotion.isFence(cause);
                    failed(spec.options().spell(cause));
                  }
                }));
  }

  private void succeeded(boolean caughtUp, Duration took) {
    if (failing) {
      listener.noted(name, "recovered");
    }
    failing = false;
    failure = null;
    rests.reset();
    retries.reset();
    if (!caughtUp) {
      run();
    } else if (spec.once()) {
      done = true;
      owner.finished();
    } else {
      runAfter(spec.interval().minus(took));
    }
  }

  private void failed(Throwable cause) {
    task.failed(cause);
    Throwable earlier = failure;
    Optional<Duration> pause = earlier == null ? retries.after(cause) : Optional.empty();
    if (pause.isPresent() && !failing) {
      listener.retrying(name, cause, retries.patience());
    }
    failing = true;
    if (pause.isPresent()) {
      runAfter(pause.get());
      return;
    }
    failure = cause;
    if (earlier == null || !Faults.describe(earlier).equals(Faults.describe(cause))) {
      owner.gaveUp(this, cause);
    }
    // While other tables keep the job running, somebody may mend this one.
    if (!spec.once() && !fenced) {
      runAfter(rests.next());
    }
  }

  private void runAfter(Duration delay) {
    next = Threads.timer().schedule(this::start, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  private void onThread(Runnable action) {
    try {
      threads.execute(
          () -> {
            if (!cancelled) {
              action.run();
            }
          });
    } catch (RejectedExecutionException stopping) {
      cancelled = true;
    }
  }
}
