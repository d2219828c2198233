package io.icewake.sink.internal.work;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.plan.Homes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The work that waits for a worker. Lanes take turns. Where pieces keep the workers for long, as on
 * a store that hangs, a lane with nothing running gets a piece in beside them, as a guest.
 */
public final class WorkQueue {
  /** How often to ask for guests. */
  public static final Duration GUEST_INTERVAL = Duration.ofMillis(100);

  private static final long LONG_PIECE_NANOS = Duration.ofMillis(500).toNanos();

  /** A fault in one piece of a long load should not cost the whole window. */
  private static final int ATTEMPTS = 3;

  /** Each takes minutes, in which nobody is told. */
  private static final int STALLED_ATTEMPTS = 2;

  private final Map<Object, Deque<Work>> lanes = new LinkedHashMap<>();
  private final Set<Work> unfinished = new HashSet<>();
  private final Map<Work, Long> startNanos = new HashMap<>();
  private boolean closed;

  /** One piece, through all its attempts. */
  public static final class Work {
    private final byte[] bytes;
    private final CompletableFuture<byte[]> result = new CompletableFuture<>();
    private final Object lane;
    private final int home;
    private int failures;

    private Work(Object lane, byte[] bytes, int home) {
      this.home = home;
      this.lane = lane;
      this.bytes = bytes;
    }

    public byte[] bytes() {
      return bytes;
    }

    /** After a failure it has none, as the fault may lie with its worker. */
    public int home() {
      return failures == 0 ? home : Homes.ANYWHERE;
    }
  }

  /** A lane of its own, which tells the queue's owner of each new piece. */
  public Workers newLane(Supplier<Homes> homes, Runnable onWork) {
    return new Workers() {
      @Override
      public Homes homes() {
        return homes.get();
      }

      @Override
      public CompletableFuture<byte[]> submit(byte[] work, int home) {
        CompletableFuture<byte[]> result = add(new Work(this, work, home));
        onWork.run();
        return result;
      }
    };
  }

  /** The next piece for a worker that is free. */
  public synchronized Optional<Work> next(Predicate<Work> allowed) {
    return take(Set.of(), allowed);
  }

  /** The pieces to start now although no worker is free. */
  public synchronized List<Work> guests(int parallelism) {
    long now = System.nanoTime();
    long slow =
        startNanos.values().stream().filter(start -> now - start > LONG_PIECE_NANOS).count();
    // Each slow piece makes room for two, so that even hundreds of them are soon passed.
    long room = slow == 0 ? 0 : parallelism + 2 * slow - startNanos.size();
    return Stream.generate(
            () ->
                take(
                    startNanos.keySet().stream().map(work -> work.lane).collect(Collectors.toSet()),
                    work -> true))
        .limit(Math.max(0, room))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .toList();
  }

  public void finish(Work work, byte[] result) {
    synchronized (this) {
      startNanos.remove(work);
    }
    work.result.complete(result);
  }

  /** Takes back work that failed or whose worker was lost. */
  public void retry(Work work, Throwable failure) {
    synchronized (this) {
      startNanos.remove(work);
      int attempts = failure instanceof Watchdog.Stall ? STALLED_ATTEMPTS : ATTEMPTS;
      if (++work.failures < attempts && Faults.classify(failure) != Faults.Kind.REFUSAL) {
        lane(work).addFirst(work);
        return;
      }
    }
    work.result.completeExceptionally(failure);
  }

  public synchronized long size() {
    return lanes.values().stream().mapToLong(Deque::size).sum();
  }

  /** Cancels all work, also any that comes later. */
  public void close() {
    List<Work> open;
    synchronized (this) {
      closed = true;
      lanes.clear();
      open = new ArrayList<>(unfinished);
    }
    open.forEach(work -> work.result.cancel(false));
  }

  private synchronized CompletableFuture<byte[]> add(Work work) {
    if (closed) {
      work.result.cancel(false);
    } else {
      unfinished.add(work);
      Futures.always(work.result, () -> forget(work));
      lane(work).addLast(work);
    }
    return work.result;
  }

  private Optional<Work> take(Set<Object> passedOver, Predicate<Work> allowed) {
    while (true) {
      Optional<Work> first =
          lanes.entrySet().stream()
              .filter(lane -> !passedOver.contains(lane.getKey()))
              .flatMap(lane -> lane.getValue().stream())
              .filter(allowed.or(work -> work.result.isDone()))
              .findFirst();
      if (first.isEmpty()) {
        return Optional.empty();
      }
      Work work = first.get();
      Deque<Work> lane = Objects.requireNonNull(lanes.remove(work.lane));
      lane.remove(work);
      if (!lane.isEmpty()) {
        lanes.put(work.lane, lane);
      }
      if (!work.result.isDone()) {
        startNanos.put(work, System.nanoTime());
        return Optional.of(work);
      }
    }
  }

  private Deque<Work> lane(Work work) {
    return lanes.computeIfAbsent(work.lane, unused -> new ArrayDeque<>());
  }

  private synchronized void forget(Work work) {
    unfinished.remove(work);
  }
}
