package io.icewake.source.internal.changelog.planner;

import static io.icewake.source.internal.changelog.spec.ChangelogOptions.MONITOR_INTERVAL;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.NET_CHANGES;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.base.Durations;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.NoRoom;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Threads;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.PositionExpired;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a few windows planned, so that readers never wait between the commits of a backlog. The
 * table is touched on a thread of its own; all else happens on the coordinator's.
 *
 * <p>Each window has a lease from when it is planned until its splits are handed out. That needs no
 * further plan, so the planner never waits for ever on its own leases.
 */
public final class Lookahead implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lookahead.class);
  private static final int MAX_WINDOWS = 64;
  private static final long MAX_HEAP_BYTES = 40L << 20;
  private static final int MAX_UPCOMING_FILES = 100_000;

  private final ChangelogSpec spec;
  private final Executor coordinator;
  private final Supplier<Homes> readers;
  private final ChangelogPlanner planner;
  private final MemoryBudget memory;
  private final Runnable onProgress;
  private final Function<PositionExpired, RuntimeException> onExpiry;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Threads.named("icewake-planner"));
  private final AtomicReference<@Nullable Hold> wantedHold = new AtomicReference<>();
  private final Deque<Leased> windows = new ArrayDeque<>();
  private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
  private final PlanningRetries retries;
  private @Nullable Lease taken;
  private boolean planning;
  private boolean ended;

  /** The snapshots that the pin's tags are to be on. */
  public record Hold(@Nullable Long position, @Nullable Long reading) {}

  private record Leased(PlannedWindow window, Lease lease) {}

  public Lookahead(
      ChangelogSpec spec,
      Executor coordinator,
      Supplier<Homes> readers,
      ChangelogPlanner planner,
      MemoryBudget memory,
      Runnable onProgress,
      Function<PositionExpired, RuntimeException> onExpiry) {
    this.spec = spec;
    this.coordinator = coordinator;
    this.readers = readers;
    this.planner = planner;
    this.memory = memory;
    this.onProgress = onProgress;
    this.onExpiry = onExpiry;
    this.retries = PlanningRetries.of(spec);
  }

  public @Nullable PlannedWindow peek() {
    return windows.isEmpty() ? null : windows.peek().window;
  }

  /** The next window. The splits of the one before must have been handed out. */
  public PlannedWindow take() {
    handedOut();
    Leased next = windows.remove();
    taken = next.lease;
    fill();
    return next.window;
  }

  /** Gives back the memory of the window that was taken last. */
  public void handedOut() {
    if (taken != null) {
      release(taken);
      taken = null;
    }
  }

  /** The planned tasks on the kept files of these, in order, as many as fit a small message. */
  public List<DataChangeTask> upcoming(List<ChangeTask> tasks) {
    Set<String> locations = PlannedWindow.kept(tasks.stream()).keySet();
    List<DataChangeTask> upcoming = new ArrayList<>();
    int files = 0;
    for (Leased next : windows) {
      for (String location : locations) {
        for (DataChangeTask task : next.window.kept().getOrDefault(location, List.of())) {
          // A task and its file take the room of many references to a delete file.
          files += 20 + task.deletesBefore().size() + task.deletesAfter().size();
          if (files > MAX_UPCOMING_FILES) {
            return upcoming;
          }
          upcoming.add(task);
        }
      }
    }
    return upcoming;
  }

  /** Whether the last window of a bounded range has been taken. */
  public boolean isExhausted() {
    return ended && windows.isEmpty();
  }

  public void fill() {
    // Net changes are planned late, so that a slow job takes more commits together.
    int limit = spec.option(NET_CHANGES) ? 1 : MAX_WINDOWS;
    if (!planning
        && !ended
        && windows.size() < limit
        && windows.stream().mapToLong(next -> next.window.heapBytes()).sum() < MAX_HEAP_BYTES) {
      planAfter(Duration.ZERO);
    }
  }

  /** Moves the pin before anything more is planned. A fault counts as one of planning. */
  public void hold(Hold hold) {
    wantedHold.set(hold);
    thread.execute(this::tryToMovePin);
  }

  @Override
  public void close() throws IOException {
    thread.shutdownNow();
    leases.forEach(this::release);
    try (planner) {
      // A job that stops with a savepoint leaves its pin at that savepoint.
      if (thread.awaitTermination(10, TimeUnit.SECONDS)) {
        tryToMovePin();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own outcome.
  private void planAfter(Duration pause) {
    planning = true;
    Homes homes = readers.get();
    if (!thread.isShutdown()) {
      thread.schedule(() -> planWithRoom(0, homes), pause.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  /** The thread is free while this waits, so the pin still moves. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own outcome.
  private void planWithRoom(long bytes, Homes homes) {
    memory
        .forPlan(bytes)
        .thenAccept(
            lease -> {
              leases.add(lease);
              try {
                thread.execute(() -> plan(homes, lease));
              } catch (RejectedExecutionException closed) {
                release(lease);
              }
            });
  }

  private void plan(Homes homes, Lease lease) {
    try {
      movePin();
      Optional<PlannedWindow> window = planner.next(homes, lease);
      window.ifPresentOrElse(kept -> lease.trimTo(kept.heapBytes()), () -> release(lease));
      coordinator.execute(() -> planned(window.map(kept -> new Leased(kept, lease))));
    } catch (NoRoom noRoom) {
      release(lease);
      planWithRoom(noRoom.bytes(), homes);
    } catch (RuntimeException | Error e) {
      release(lease);
      if (!thread.isShutdown()) {
        coordinator.execute(() -> failed(e));
      }
    }
  }

  private void release(Lease lease) {
    leases.remove(lease);
    lease.close();
  }

  private void planned(Optional<Leased> window) {
    planning = false;
    retries.reset();
    if (window.isPresent()) {
      windows.add(window.get());
      fill();
    } else if (spec.range().bounded()) {
      ended = true;
    } else {
      planAfter(spec.option(MONITOR_INTERVAL));
    }
    onProgress.run();
  }

  private void failed(Throwable failure) {
    if (Faults.classify(failure) == Faults.Kind.REFUSAL) {
      throw spec.stop(ExceptionUtils.throwableOfType(failure, Refusal.class));
    }
    if (failure instanceof PositionExpired expired) {
      throw onExpiry.apply(expired);
    }
    Duration pause = failure instanceof Error ? null : retries.after(failure).orElse(null);
    if (pause == null) {
      throw new IllegalStateException("Cannot plan the changes of " + spec.tableName(), failure);
    }
    LOG.warn(
        "Cannot plan the changes of {}; trying again in {}",
        spec.tableName(),
        Durations.format(pause),
        failure);
    planAfter(pause);
  }

  private void tryToMovePin() {
    try {
      movePin();
    } catch (RuntimeException e) {
      LOG.warn("Cannot move the pin on {}", spec.tableName(), e);
    }
  }

  private void movePin() {
    Hold hold = wantedHold.get();
    if (hold != null) {
      planner.pin(hold.position, hold.reading);
      wantedHold.compareAndSet(hold, null);
    }
  }
}
