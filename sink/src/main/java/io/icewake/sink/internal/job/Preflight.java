package io.icewake.sink.internal.job;

import io.icewake.sink.internal.replica.Preview;
import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/** A look at every table of a job before Flink starts. It writes nothing. */
public final class Preflight {
  /** Somebody is waiting for the answer, so only the briefest faults are sat out. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final List<Route> routes;
  private final List<Checked> checked = new ArrayList<>();
  private final Map<String, Throwable> failures = new LinkedHashMap<>();

  /** A table that can be replicated. */
  public record Checked(Route route, TablePair tables, Preview preview) {}

  private Preflight(List<Route> routes) {
    this.routes = List.copyOf(routes);
  }

  /** Throws what is wrong with the job as a whole, which includes a fault of its only table. */
  public static Preflight of(List<Route> routes) {
    Preflight preflight = new Preflight(routes);
    ExecutorService threads =
        Executors.newFixedThreadPool(Monitor.THREADS, new ExecutorThreadFactory("icewake-check"));
    try {
      preflight.check(threads);
    } finally {
      threads.shutdownNow();
    }
    if (preflight.isOneTable()) {
      preflight.throwFailures();
    }
    return preflight;
  }

  public List<Route> routes() {
    return routes;
  }

  public List<Checked> checked() {
    return Collections.unmodifiableList(checked);
  }

  /** The tables that cannot be replicated at the moment, by name. */
  public Map<String, Throwable> failures() {
    return Collections.unmodifiableMap(failures);
  }

  public boolean isOneTable() {
    return routes.size() == 1 && routes.get(0).tables() instanceof Tables.One;
  }

  /** Whether a job would do more than report the failures. */
  public boolean needsJob() {
    return routes.stream().anyMatch(route -> !route.once())
        || checked.stream().anyMatch(table -> table.preview().pending())
        || failures.values().stream().anyMatch(failure -> Faults.refusal(failure).isEmpty());
  }

  public void throwFailures() {
    if (!failures.isEmpty()) {
      ExceptionUtils.rethrow(Faults.summary(failures, isOneTable()));
    }
  }

  private void check(ExecutorService threads) {
    Targets targets = new Targets();
    Map<TablePair, CompletableFuture<Checked>> checks = new LinkedHashMap<>();
    for (Route route : routes) {
      for (TablePair pair : pairs(route)) {
        targets.claim(pair);
        checks.put(pair, CompletableFuture.supplyAsync(() -> check(route, pair), threads));
      }
    }
    checks.forEach(
        (pair, check) -> {
          try {
            checked.add(check.join());
          } catch (CompletionException e) {
            failures.put(pair.source().name(), ExceptionUtils.stripCompletionException(e));
          }
        });
  }

  private List<TablePair> pairs(Route route) {
    List<String> listed = patiently(route.tables()::list);
    if (listed.isEmpty() && route.once()) {
      throw new Refusal(
          "Cannot find a table that matches %s and is not excluded", route.tables().name());
    }
    List<TablePair> pairs = new ArrayList<>();
    for (String name : listed) {
      try {
        pairs.add(route.tables().pair(name));
      } catch (Refusal refusal) {
        failures.put(name, refusal);
      }
    }
    return pairs;
  }

  private static Checked check(Route route, TablePair pair) {
    return new Checked(route, pair, patiently(replicator(route, pair)::preview));
  }

  static Replicator replicator(Route route, TablePair pair) {
    return new Replicator(pair.source(), pair.target(), route.options(), new ReplicaListener() {});
  }

  private static <T> T patiently(Supplier<T> action) {
    Retries retries = new Retries(PATIENCE, PATIENCE, System::nanoTime);
    while (true) {
      try {
        return action.get();
      } catch (RuntimeException failure) {
        Optional<Duration> pause = retries.after(failure);
        try {
          Thread.sleep(pause.orElseThrow(() -> failure).toMillis());
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw failure;
        }
      }
    }
  }
}
