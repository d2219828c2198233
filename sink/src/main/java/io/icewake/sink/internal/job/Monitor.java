package io.icewake.sink.internal.job;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Refusal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * Runs a loop for each table and each namespace of a job. The job goes on while any loop is alive,
 * so a broken table ends a job of one table, and is only reported in a job of many.
 */
final class Monitor implements Loop.Owner {
  /** How many tables can have a window open at once. */
  static final int THREADS = 16;

  private final List<Route> routes;
  private final Readers readers;
  private final MetricGroup metrics;
  private final JobListener listener;
  private final ScheduledThreadPoolExecutor threads =
      new ScheduledThreadPoolExecutor(THREADS, new ExecutorThreadFactory("icewake-monitor"));
  private final Set<Loop> namespaces = new LinkedHashSet<>();
  private final Set<Loop> tables = new LinkedHashSet<>();
  private final Targets targets = new Targets();
  private final CompletableFuture<Void> end = new CompletableFuture<>();

  Monitor(List<Route> routes, Readers readers, MetricGroup metrics, JobListener listener) {
    this.routes = routes;
    this.readers = readers;
    this.metrics = metrics;
    this.listener = listener;
    threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** The future completes when no loop is alive, and fails if one was given up. */
  synchronized CompletableFuture<Void> start() {
    for (Route route : routes) {
      if (route.tables() instanceof Tables.One one) {
        follow(route, one.name());
      } else {
        namespaces.add(startLoop(route.tables().name(), new Listing(route), route));
      }
    }
    return end;
  }

  @Override
  public synchronized void finished() {
    if (namespaces.stream().anyMatch(Loop::isAlive) || tables.stream().anyMatch(Loop::isAlive)) {
      return;
    }
    Map<String, Throwable> failures = new LinkedHashMap<>();
    for (Set<Loop> loops : List.of(namespaces, tables)) {
      loops.forEach(loop -> loop.failure().ifPresent(cause -> failures.put(loop.name(), cause)));
    }
    if (failures.isEmpty()) {
      end.complete(null);
    } else {
      end.completeExceptionally(Faults.summary(failures, isAlone()));
    }
  }

  @Override
  public synchronized void gaveUp(Loop loop, Throwable failure) {
    if (!isAlone()) {
      listener.failed(loop.name(), failure);
    }
    finished();
  }

  synchronized void stop() {
    threads.shutdown();
    namespaces.forEach(Loop::cancel);
    tables.forEach(Loop::cancel);
  }

  /** Gives a commit that is under way a moment to finish, before it is interrupted. */
  void awaitStop() {
    try {
      if (!threads.awaitTermination(2, TimeUnit.SECONDS)) {
        threads.shutdownNow();
        threads.awaitTermination(30, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      threads.shutdownNow();
      Thread.currentThread().interrupt();
    }
    listener.stopped();
  }

  private boolean isAlone() {
    return namespaces.size() + tables.size() == 1;
  }

  private Loop follow(Route route, String listed) {
    Loop loop;
    try {
      TablePair pair = route.tables().pair(listed);
      targets.claim(pair);
      Follower follower = new Follower(pair, route, readers, metrics, listener);
      loop = startLoop(pair.source().name(), follower, route);
    } catch (Refusal refusal) {
      Chore refused =
          () -> {
            throw refusal;
          };
      loop = startLoop(listed, refused, route);
    }
    tables.add(loop);
    return loop;
  }

  private Loop startLoop(String name, Chore chore, Route route) {
    Loop loop = new Loop(name, chore, route, threads, listener, this);
    loop.start();
    return loop;
  }

  /** Starts a loop for each table that appears, and ends that of each table that is dropped. */
  private final class Listing implements Chore {
    private final Route route;
    private final Map<String, Loop> followed = new HashMap<>();

    Listing(Route route) {
      this.route = route;
    }

    @Override
    public boolean step() {
      Set<String> listed = new LinkedHashSet<>(route.tables().list());
      synchronized (Monitor.this) {
        if (!threads.isShutdown()) {
          List.copyOf(followed.keySet()).stream()
              .filter(name -> !listed.contains(name))
              .forEach(this::drop);
          listed.forEach(name -> followed.computeIfAbsent(name, unused -> follow(route, name)));
        }
      }
      return true;
    }

    private void drop(String name) {
      Loop loop = followed.remove(name);
      if (loop != null) {
        loop.cancel();
        tables.remove(loop);
        targets.release(loop.name());
        listener.noted(loop.name(), "is gone; its replica is kept");
      }
    }
  }
}
