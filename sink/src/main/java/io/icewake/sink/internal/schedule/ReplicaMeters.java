package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.kind.ReplicaStatus;
import io.icewake.sink.internal.replica.ReplicaCommit;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * The figures of one replica, in Micrometer's global registry and, by the same names, in an export.
 */
public final class ReplicaMeters implements AutoCloseable {
  private final List<Meter> registered = new ArrayList<>();
  private final Tags tags;
  private final MeterExport export;
  private final LagGauge lag;
  private final AtomicLong behind = new AtomicLong();
  private final AtomicLong commits;
  private final AtomicLong rows;
  private final AtomicLong deletes;
  private final AtomicLong files;
  private final AtomicLong bytes;
  private final AtomicLong failures;
  private final AtomicLong compactionFailures;
  private final AtomicLong planNanos;
  private final AtomicLong writeNanos;
  private final AtomicLong commitNanos;

  public ReplicaMeters(String source, String target, Duration interval, MeterExport export) {
    tags = Tags.of("table", source, "target", target);
    this.export = export;
    lag = new LagGauge(interval, System::nanoTime);
    gauge(
        "lag.seconds",
        "Age of the oldest source commit that the replica lacks",
        () -> lag.now().toMillis() / 1e3);
    gauge("snapshots.behind", "Source snapshots that the replica lacks", behind::get);
    commits = counter("commits", "Commits on the replica");
    rows = counter("rows", "Rows in the data files added");
    deletes = counter("deletes", "Keys and positions in the delete files added");
    files = counter("files", "Files added");
    bytes = counter("bytes", "Size of the files added");
    failures = counter("failures", "Attempts that failed");
    compactionFailures = counter("compaction.failures", "Compactions that failed");
    export.compactionFailures(compactionFailures);
    planNanos = timer("planning", "Time spent planning commits");
    writeNanos = timer("write", "Time spent reading and writing files");
    commitNanos = timer("commit", "Time spent committing");
  }

  public Duration lag() {
    return lag.now();
  }

  public void observed(ReplicaStatus status) {
    behind.set(status.snapshotsBehind());
    lag.observed(status.lag(), status.isCaughtUp());
  }

  public void committed(ReplicaCommit commit) {
    rows.addAndGet(commit.rowsAdded());
    deletes.addAndGet(commit.deletesAdded());
    files.addAndGet(commit.filesAdded());
    bytes.addAndGet(commit.bytes());
    planNanos.addAndGet(commit.planTime().toNanos());
    writeNanos.addAndGet(commit.writeTime().toNanos());
    commitNanos.addAndGet(commit.commitTime().toNanos());
    commits.incrementAndGet();
  }

  public void failed() {
    failures.incrementAndGet();
    lag.failed();
  }

  public void compactionFailed() {
    compactionFailures.incrementAndGet();
  }

  @Override
  public void close() {
    registered.forEach(Metrics.globalRegistry::remove);
    export.close();
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    registered.add(
        Gauge.builder("icewake." + name, value)
            .description(description)
            .tags(tags)
            .register(Metrics.globalRegistry));
    export.gauge(exported(name), value);
  }

  private AtomicLong counter(String name, String description) {
    AtomicLong counter = new AtomicLong();
    export.counter(exported(name + ".total"), counter);
    registered.add(
        FunctionCounter.builder("icewake." + name, counter, AtomicLong::get)
            .description(description)
            .tags(tags)
            .register(Metrics.globalRegistry));
    return counter;
  }

  private AtomicLong timer(String name, String description) {
    AtomicLong nanos = new AtomicLong();
    AtomicLong count = commits;
    registered.add(
        FunctionTimer.builder(
                "icewake." + name,
                nanos,
                unused -> count.get(),
                AtomicLong::get,
                TimeUnit.NANOSECONDS)
            .description(description)
            .tags(tags)
            .register(Metrics.globalRegistry));
    export.gauge(exported(name + ".seconds.sum"), () -> nanos.get() / 1e9);
    return nanos;
  }

  private static String exported(String name) {
    return "icewake_" + name.replace('.', '_');
  }
}
