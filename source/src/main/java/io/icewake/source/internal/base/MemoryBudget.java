package io.icewake.source.internal.base;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;

/**
 * The one owner of the heap. Plans and work lease from it, and the caches have what is left.
 *
 * <p>Nobody waits while holding a lease, except a plan for its work. A floor that plans cannot take
 * lets that work go on, so there is no deadlock. A reserve for small leases keeps a small commit
 * from waiting for the loads of other tables.
 */
public final class MemoryBudget {
  private static final MemoryBudget SHARED = new MemoryBudget(Runtime.getRuntime().maxMemory());
  private static final long GROWTH_BYTES = 64 << 10;

  private final long total;
  private final long leasable;
  private final long workFloor;
  private final long reserve;
  private final long smallLease;
  private final long mostCached;
  private final SharedCache caches;
  private final List<Request> waiting = new ArrayList<>();
  private long plans;
  private long work;

  private record Request(Use use, long least, long wanted, CompletableFuture<Lease> lease) {}

  private enum Use {
    PLAN,
    /** A plan that must not wait, as its caller may hold a lease. */
    BRIEF_PLAN,
    WORK
  }

  public MemoryBudget(long heap) {
    total = heap / 32 * 27;
    leasable = heap / 8 * 5;
    workFloor = heap / 8;
    reserve = heap / 32;
    smallLease = heap / 128;
    mostCached = heap / 2;
    caches = new SharedCache(mostCached);
  }

  public static MemoryBudget shared() {
    return SHARED;
  }

  /** The most that one plan can have. */
  public long largestPlan() {
    return leasable - workFloor;
  }

  /** The most that a piece of work can insist on. */
  public long largestWork() {
    return workFloor;
  }

  /** What the caches keep whatever is leased. */
  public long leastCached() {
    return total - leasable - reserve;
  }

  /** A new cache, whose entries compete with those of all others. */
  public <K, V> SharedCache.Section<K, V> cache(ToLongFunction<V> heapBytes) {
    return caches.section(heapBytes);
  }

  /** A lease that starts with so many bytes once there is room, and grows with the plan. */
  public CompletableFuture<Lease> forPlan(long bytes) {
    long capped = Math.min(bytes, largestPlan());
    return request(Use.PLAN, capped, capped);
  }

  /** A lease that never waits, for what is soon dropped or exists already. The caches make way. */
  public Lease forBriefPlan() {
    return new Lease(Use.BRIEF_PLAN);
  }

  /** A lease of the least, once there is room, and of as much of the wanted as others can spare. */
  public CompletableFuture<Lease> forWork(long least, long wanted) {
    return request(Use.WORK, Math.min(least, largestWork()), wanted);
  }

  public synchronized long leasedBytes() {
    return plans + work;
  }

  public synchronized long waitingLeases() {
    return waiting.stream().filter(request -> !request.lease.isDone()).count();
  }

  private CompletableFuture<Lease> request(Use use, long least, long wanted) {
    Request request = new Request(use, least, wanted, new CompletableFuture<>());
    synchronized (this) {
      waiting.add(request);
    }
    grant();
    return request.lease;
  }

  private void grant() {
    Map<Request, Lease> granted = new LinkedHashMap<>();
    synchronized (this) {
      waiting.removeIf(request -> request.lease.isDone());
      for (Request request : waiting) {
        long room = room(request.use, request.least);
        if (request.least <= room) {
          Lease lease = new Lease(request.use);
          lease.hold(Math.max(request.least, Math.min(request.wanted, room / 2)));
          granted.put(request, lease);
        }
      }
      waiting.removeIf(granted::containsKey);
    }
    // Outside the lock, since this runs the callers' code.
    granted.forEach(
        (request, lease) -> {
          if (!request.lease.complete(lease)) {
            lease.close();
          }
        });
  }

  /** The bytes that are free for a lease that would then have this size. */
  private long room(Use use, long size) {
    long limit = leasable + (size <= smallLease ? reserve : 0);
    return switch (use) {
      case PLAN -> Math.max(0, limit - plans - Math.max(work, workFloor));
      case BRIEF_PLAN -> Long.MAX_VALUE;
      // Large pieces that hang must not take all from those of an ordinary commit.
      case WORK -> Math.max(limit - plans - (size > reserve ? 2 * reserve : 0), workFloor) - work;
    };
  }

  /** A part of the budget, until it is closed. */
  public final class Lease implements AutoCloseable {
    private final Use use;
    private long held;
    private long used;
    private boolean closed;

    private Lease(Use use) {
      this.use = use;
    }

    public long bytes() {
      synchronized (MemoryBudget.this) {
        return held;
      }
    }

    /**
     * Counts what a plan is about to keep.
     *
     * @throws NoRoom if others hold the memory
     * @throws Refusal if no wait would give it that much
     */
    public void charge(long bytes, String table) {
      synchronized (MemoryBudget.this) {
        used += bytes;
        if (closed) {
          throw new CancellationException("The plan was given up");
        } else if (used > largestPlan()) {
          throw new Refusal(
              "Cannot plan %s: the files of one window take more than half the heap (%d MB). Give the JVM or the JobManager more heap, or compact the table",
              table, largestPlan() >> 20);
        } else if (used > held) {
          grow(used + GROWTH_BYTES);
        }
      }
    }

    /**
     * Makes sure of the room for an estimate, before anything is read.
     *
     * @throws NoRoom if others hold the memory
     */
    public void expect(long bytes) {
      synchronized (MemoryBudget.this) {
        if (!closed && used + bytes > held) {
          grow(used + bytes);
        }
      }
    }

    /** Gives back what the plan has not used. */
    public void trim() {
      synchronized (MemoryBudget.this) {
        hold(Math.min(held, used));
      }
      grant();
    }

    /** Gives back all but what is kept of the plan. */
    public void trimTo(long bytes) {
      synchronized (MemoryBudget.this) {
        used = Math.min(used, bytes);
      }
      trim();
    }

    @Override
    public void close() {
      synchronized (MemoryBudget.this) {
        closed = true;
        hold(0);
      }
      grant();
    }

    private void grow(long wanted) {
      long size = Math.min(largestPlan(), wanted);
      if (size - held > room(use, size)) {
        throw new NoRoom(size + Math.min(size / 2, reserve));
      }
      hold(size);
    }

    private void hold(long size) {
      if (use == Use.WORK) {
        work += size - held;
      } else {
        plans += size - held;
      }
      held = size;
      caches.limit(Math.max(0, Math.min(mostCached, total - plans - work)));
    }
  }
}
