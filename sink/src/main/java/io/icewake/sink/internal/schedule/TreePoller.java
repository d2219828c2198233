package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.catalog.TreeListener;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.work.Watchdog;
import io.icewake.source.internal.base.Faults;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Keeps the namespaces and views of a tree up, and says each trouble once. */
final class TreePoller implements PolledTask, TreeListener {
  private final PatternRun pattern;
  private final Executor threads;
  private final JobListener listener;
  private final Set<String> warned = new HashSet<>();
  private final Map<String, Throwable> failures = new LinkedHashMap<>();
  private Map<String, String> reported = Map.of();

  TreePoller(PatternRun pattern, Executor threads, JobListener listener) {
    this.pattern = pattern;
    this.threads = threads;
    this.listener = listener;
  }

  @Override
  public CompletableFuture<Boolean> step() {
    return Watchdog.run(
        "following the namespaces and views of " + pattern.spec().tables().name(),
        ReplicaOptions.stallTimeout(pattern.spec().options()),
        threads,
        () -> {
          begin();
          pattern.applyTree(this);
          end();
          return true;
        });
  }

  @Override
  public void changed(String name, String change, String done) {
    listener.noted(name, done);
  }

  @Override
  public synchronized void warned(String name, String warning) {
    if (warned.add(name + warning)) {
      listener.warned(name, warning);
    }
  }

  @Override
  public synchronized void failed(String name, RuntimeException failure) {
    failures.put(name, pattern.spec().options().spell(failure));
  }

  /** The namespaces and views that the last pass has refused. */
  synchronized List<TableFailure> refusals() {
    return failures.entrySet().stream()
        .filter(failure -> Faults.refusal(failure.getValue()).isPresent())
        .map(failure -> new TableFailure(failure.getKey(), failure.getValue()))
        .toList();
  }

  private synchronized void begin() {
    failures.clear();
  }

  /** A job that follows tries again at its next poll, and one view must not slow the others. */
  private synchronized void end() {
    Map<String, String> said = new HashMap<>();
    RuntimeException toRetry = null;
    for (Map.Entry<String, Throwable> failure : failures.entrySet()) {
      String name = failure.getKey();
      String cause = Faults.describe(failure.getValue());
      if (pattern.spec().once() && Faults.refusal(failure.getValue()).isEmpty()) {
        toRetry = new IllegalStateException("Cannot copy " + name + ": " + cause);
      } else {
        said.put(name, cause);
        if (!cause.equals(reported.get(name))) {
          listener.failed(name, failure.getValue());
        }
      }
    }
    reported = said;
    if (toRetry != null) {
      throw toRetry;
    }
  }
}
