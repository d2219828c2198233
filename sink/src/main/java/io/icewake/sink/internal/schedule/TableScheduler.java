package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.work.Watchdog;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.store.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Runs a loop for each table and each namespace of a job. The job goes on while any loop is alive,
 * so a broken table ends a job of one table, and is only reported in a job of many.
 */
public final class TableScheduler implements PollLoop.Owner {
  private static final Duration LAST_COMMIT = Duration.ofSeconds(2);

  private final List<ReplicationSpec> specs;
  private final JobContext job;
  private final SchedulerThreads threads = new SchedulerThreads("icewake-scheduler");
  private final Limits limits;
  private final Hold catalogs;
  private final Set<PollLoop> namespaces = new LinkedHashSet<>();
  private final Set<PollLoop> tables = new LinkedHashSet<>();
  private final List<Listing> listings = new ArrayList<>();
  private final List<TreePoller> trees = new ArrayList<>();
  private final TargetClaims targets = new TargetClaims();
  private final CompletableFuture<Void> end = new CompletableFuture<>();
  private boolean stopped;

  public TableScheduler(List<ReplicationSpec> specs, JobContext job) {
    this.specs = specs;
    this.job = job;
    this.limits = JobLimits.of(specs);
    this.catalogs = Hold.all(specs.stream().map(spec -> spec.tables().hold()).toList());
  }

  /** The future completes when no loop is alive, and fails if one was given up. */
  public synchronized CompletableFuture<Void> start() {
    for (ReplicationSpec spec : specs) {
      if (spec.tables() instanceof TableSelection.One one) {
        follow(spec, one);
      } else if (spec.tables() instanceof TableSelection.Matching matching) {
        follow(new PatternRun(spec, matching, specs));
      }
    }
    return end;
  }

  @Override
  public synchronized void finished() {
    if (namespaces.stream().anyMatch(PollLoop::isAlive)
        || tables.stream().anyMatch(PollLoop::isAlive)) {
      return;
    }
    List<TableFailure> failures = new ArrayList<>();
    for (Set<PollLoop> loops : List.of(namespaces, tables)) {
      loops.forEach(
          loop ->
              loop.failure()
                  .ifPresent(cause -> failures.add(new TableFailure(loop.name(), cause))));
    }
    trees.forEach(tree -> failures.addAll(tree.refusals()));
    if (failures.isEmpty()) {
      end.complete(null);
    } else {
      end.completeExceptionally(TableFailure.summary(failures, isAlone()));
    }
  }

  @Override
  public synchronized void gaveUp(PollLoop loop, Throwable failure) {
    if (!isAlone()) {
      job.listener().failed(loop.name(), failure);
    }
    listings.forEach(Listing::endIfFailedOver);
    finished();
  }

  /** Begins nothing more, and drops the windows under way. */
  public synchronized void stop() {
    stopped = true;
    namespaces.forEach(PollLoop::cancel);
    tables.forEach(PollLoop::cancel);
  }

  /** Gives a commit that is under way a moment to finish, before it is interrupted. */
  public void awaitStop() {
    threads.stop(LAST_COMMIT);
    catalogs.close();
    job.listener().stopped();
  }

  private boolean isAlone() {
    return namespaces.size() + tables.size() == 1;
  }

  private void follow(ReplicationSpec spec, TableSelection.One one) {
    try {
      targets.claim(one.only());
      tables.add(startLoop(one.name(), poller(spec, one.only()), spec));
    } catch (Refusal refusal) {
      tables.add(startLoop(one.name(), () -> CompletableFuture.failedFuture(refusal), spec));
    }
  }

  private void follow(PatternRun pattern) {
    ReplicationSpec spec = pattern.spec();
    Listing listing = new Listing(pattern);
    listings.add(listing);
    listing.own(startLoop(spec.tables().name(), listing, spec));
    if (pattern.isTree()) {
      TreePoller tree = new TreePoller(pattern, threads, job.listener());
      trees.add(tree);
      listing.own(startLoop("the namespaces and views of " + spec.tables().name(), tree, spec));
    }
  }

  private PollLoop follow(PatternRun pattern, String listed, long listedNanos) {
    ReplicationSpec spec = pattern.spec();
    PollLoop loop;
    try {
      TablePair pair = pattern.byName(listed);
      targets.claim(pair, pattern.claimKey(listed));
      PolledTask task =
          new PatternPoller(
              pattern, listed, listedNanos, threads, job.listener(), each -> poller(spec, each));
      loop = startLoop(pair.source().name(), task, spec);
    } catch (Refusal refusal) {
      loop = startLoop(listed, () -> CompletableFuture.failedFuture(refusal), spec);
    }
    tables.add(loop);
    return loop;
  }

  private PolledTask poller(ReplicationSpec spec, TablePair pair) {
    return new ReplicaPoller(pair, spec, job, threads, limits);
  }

  private PollLoop startLoop(String name, PolledTask task, ReplicationSpec spec) {
    PollLoop loop = new PollLoop(name, task, spec, threads, job.listener(), this);
    loop.start();
    return loop;
  }

  /** Starts a loop for each table that appears, and ends that of each table that is dropped. */
  private final class Listing implements PolledTask {
    private final PatternRun pattern;
    private final Map<String, PollLoop> followed = new HashMap<>();
    private final List<PollLoop> own = new ArrayList<>();

    Listing(PatternRun pattern) {
      this.pattern = pattern;
    }

    @Override
    public CompletableFuture<Boolean> step() {
      ReplicationSpec spec = pattern.spec();
      return Watchdog.run(
              "listing " + spec.tables().name(),
              ReplicaOptions.stallTimeout(spec.options()),
              threads,
              pattern::list)
          .thenApply(this::update);
    }

    void own(PollLoop loop) {
      own.add(loop);
      namespaces.add(loop);
    }

    /** Once its replicas are promoted, the pattern must not go on adding to their catalog. */
    void endIfFailedOver() {
      if (!pattern.spec().once()
          && followed.values().stream().anyMatch(PollLoop::isFenced)
          && followed.values().stream().noneMatch(PollLoop::isAlive)) {
        own.forEach(PollLoop::cancel);
        followed.values().forEach(PollLoop::cancel);
      }
    }

    private boolean update(List<String> names) {
      long listedNanos = System.nanoTime();
      Set<String> listed = new LinkedHashSet<>(names);
      synchronized (TableScheduler.this) {
        if (!stopped && own.stream().noneMatch(PollLoop::isCancelled)) {
          List.copyOf(followed.keySet()).stream()
              .filter(name -> !listed.contains(name))
              .forEach(this::drop);
          listed.forEach(
              name -> followed.computeIfAbsent(name, unused -> follow(pattern, name, listedNanos)));
        }
      }
      return true;
    }

    private void drop(String name) {
      PollLoop loop = followed.remove(name);
      if (loop != null) {
        loop.cancel();
        tables.remove(loop);
        targets.release(loop.name());
        job.listener().noted(loop.name(), "is gone; its replica is kept");
      }
    }
  }
}
