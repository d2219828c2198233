package io.icewake.sink.internal.job;

import io.icewake.source.internal.base.Faults;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The work that waits for a reader. Tables take turns, so that one's load starves no other. */
final class WorkQueue {
  /** A fault in one piece of a long load should not cost the whole window. */
  private static final int ATTEMPTS = 3;

  private final Map<Object, Deque<Work>> lanes = new LinkedHashMap<>();
  private final Set<Work> unfinished = new HashSet<>();
  private boolean closed;

  static final class Work {
    final byte[] bytes;
    final CompletableFuture<byte[]> result = new CompletableFuture<>();
    private final Object lane;
    private int failures;

    private Work(Object lane, byte[] bytes) {
      this.lane = lane;
      this.bytes = bytes;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  synchronized CompletableFuture<byte[]> add(Object lane, byte[] bytes) {
    Work work = new Work(lane, bytes);
    if (closed) {
      work.result.cancel(false);
    } else {
      unfinished.add(work);
      work.result.whenComplete((result, failure) -> forget(work));
      lane(work).addLast(work);
    }
    return work.result;
  }

  synchronized Optional<Work> next() {
    while (!lanes.isEmpty()) {
      Object first = lanes.keySet().iterator().next();
      Deque<Work> lane = lanes.remove(first);
      Work work = lane.removeFirst();
      if (!lane.isEmpty()) {
        lanes.put(first, lane);
      }
      if (!work.result.isDone()) {
        return Optional.of(work);
      }
    }
    return Optional.empty();
  }

  /** Takes back work that failed or whose reader was lost. */
  void retry(Work work, Throwable failure) {
    synchronized (this) {
      if (++work.failures < ATTEMPTS && Faults.refusal(failure).isEmpty()) {
        lane(work).addFirst(work);
        return;
      }
    }
    work.result.completeExceptionally(failure);
  }

  synchronized long size() {
    return lanes.values().stream().mapToLong(Deque::size).sum();
  }

  /** Cancels all work, also any that comes later. */
  void close() {
    List<Work> open;
    synchronized (this) {
      closed = true;
      lanes.clear();
      open = new ArrayList<>(unfinished);
    }
    open.forEach(work -> work.result.cancel(false));
  }

  private Deque<Work> lane(Work work) {
    return lanes.computeIfAbsent(work.lane, unused -> new ArrayDeque<>());
  }

  private synchronized void forget(Work work) {
    unfinished.remove(work);
  }
}
