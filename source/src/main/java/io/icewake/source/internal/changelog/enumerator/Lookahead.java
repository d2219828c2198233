package io.icewake.source.internal.changelog.enumerator;

import static io.icewake.source.internal.changelog.spec.ChangelogOptions.MAX_ALLOWED_PLANNING_FAILURES;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.MONITOR_INTERVAL;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.NET_CHANGES;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.spec.Stop;
import io.icewake.source.internal.plan.PositionExpired;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a few windows planned, so that readers never wait between the commits of a backlog. The
 * table is touched on a thread of its own; all else happens on the coordinator's.
 */
final class Lookahead implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lookahead.class);
  private static final int MAX_WINDOWS = 64;
  private static final long MAX_HEAP_BYTES = 40L << 20;
  private static final int MAX_UPCOMING_FILES = 100_000;
  private static final long FIRST_BACK_OFF_MILLIS = 200;
  private static final long MAX_BACK_OFF_MILLIS = 30_000;

  private final ChangelogSpec spec;
  private final SplitEnumeratorContext<?> context;
  private final ChangelogPlanner follower;
  private final Runnable onProgress;
  private final Function<PositionExpired, RuntimeException> onExpiry;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("icewake-planner"));
  private final AtomicReference<@Nullable Hold> wantedHold = new AtomicReference<>();
  private final Deque<PlannedWindow> windows = new ArrayDeque<>();
  private boolean planning;
  private boolean ended;
  private int failures;

  /** The snapshots that the pin's tags are to be on. */
  record Hold(@Nullable Long position, @Nullable Long reading) {}

  Lookahead(
      ChangelogSpec spec,
      SplitEnumeratorContext<?> context,
      ChangelogPlanner follower,
      Runnable onProgress,
      Function<PositionExpired, RuntimeException> onExpiry) {
    this.spec = spec;
    this.context = context;
    this.follower = follower;
    this.onProgress = onProgress;
    this.onExpiry = onExpiry;
  }

  @Nullable PlannedWindow peek() {
    return windows.peek();
  }

  PlannedWindow take() {
    PlannedWindow window = windows.remove();
    fill();
    return window;
  }

  /** The planned tasks on the kept files of these, in order, as many as fit a small message. */
  List<DataChangeTask> upcoming(List<ChangeTask> tasks) {
    Set<String> locations = PlannedWindow.kept(tasks.stream()).keySet();
    List<DataChangeTask> upcoming = new ArrayList<>();
    int files = 0;
    for (PlannedWindow window : windows) {
      for (String location : locations) {
        for (DataChangeTask task : window.kept().getOrDefault(location, List.of())) {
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
  boolean isExhausted() {
    return ended && windows.isEmpty();
  }

  void fill() {
    // Net changes are planned late, so that a slow job takes more commits together.
    int limit = spec.option(NET_CHANGES) ? 1 : MAX_WINDOWS;
    if (!planning
        && !ended
        && windows.size() < limit
        && windows.stream().mapToLong(PlannedWindow::heapBytes).sum() < MAX_HEAP_BYTES) {
      planAfter(0);
    }
  }

  /** Moves the pin before anything more is planned. A fault counts as one of planning. */
  void hold(Hold hold) {
    wantedHold.set(hold);
    thread.execute(this::tryToMovePin);
  }

  @Override
  public void close() throws IOException {
    thread.shutdownNow();
    try (follower) {
      // A job that stops with a savepoint leaves its pin at that savepoint.
      if (thread.awaitTermination(10, TimeUnit.SECONDS)) {
        tryToMovePin();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own outcome.
  private void planAfter(long millis) {
    planning = true;
    int parallelism = context.currentParallelism();
    if (!thread.isShutdown()) {
      thread.schedule(() -> plan(parallelism), millis, TimeUnit.MILLISECONDS);
    }
  }

  private void plan(int parallelism) {
    try {
      movePin();
      Optional<PlannedWindow> window = follower.next(parallelism);
      context.runInCoordinatorThread(() -> planned(window));
    } catch (RuntimeException | Error e) {
      if (!thread.isShutdown()) {
        context.runInCoordinatorThread(() -> failed(e));
      }
    }
  }

  private void planned(Optional<PlannedWindow> window) {
    planning = false;
    failures = 0;
    if (window.isPresent()) {
      windows.add(window.get());
      fill();
    } else if (spec.range().bounded()) {
      ended = true;
    } else {
      planAfter(spec.option(MONITOR_INTERVAL).toMillis());
    }
    onProgress.run();
  }

  private void failed(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      throw Stop.because(refusal);
    }
    if (failure instanceof PositionExpired expired) {
      throw onExpiry.apply(expired);
    }
    int allowed = spec.option(MAX_ALLOWED_PLANNING_FAILURES);
    if (failure instanceof Error || (allowed >= 0 && failures >= allowed)) {
      throw new IllegalStateException("Cannot plan the changes of " + spec.tableName(), failure);
    }
    long pause = Math.min(MAX_BACK_OFF_MILLIS, FIRST_BACK_OFF_MILLIS << Math.min(failures++, 20));
    LOG.warn(
        "Cannot plan the changes of {}; trying again in {} ms", spec.tableName(), pause, failure);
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
      follower.pin(hold.position, hold.reading);
      wantedHold.compareAndSet(hold, null);
    }
  }
}
