package io.icewake.sink.internal.metrics;

import io.icewake.sink.internal.replica.ReplicaCommit;
import io.icewake.sink.internal.replica.ReplicaStatus;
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
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;

/**
 * The figures of one replica, in Micrometer's global registry and, by the same names, in Flink's.
 */
public final class ReplicaMeters implements AutoCloseable {
  private final List<Meter> registered = new ArrayList<>();
  private final Tags tags;
  private final MetricGroup owned;
  private final MetricGroup flink;
  private final LagGauge lag;
  private final AtomicLong behind = new AtomicLong();
  private final Counter commits;
  private final Counter rows;
  private final Counter deletes;
  private final Counter files;
  private final Counter bytes;
  private final Counter failures;
  private final AtomicLong planNanos;
  private final AtomicLong writeNanos;
  private final AtomicLong commitNanos;

  public ReplicaMeters(String source, String target, Duration interval, MetricGroup parent) {
    tags = Tags.of("table", source, "target", target);
    owned = parent.addGroup("target", target);
    flink = owned.addGroup("table", source);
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
    planNanos = timer("planning", "Time spent planning commits");
    writeNanos = timer("write", "Time spent reading and writing files");
    commitNanos = timer("commit", "Time spent committing");
  }

  public Duration lag() {
    return lag.now();
  }

  public void observed(ReplicaStatus status) {
    behind.set(status.snapshotsBehind());
    lag.observed(status.lag(), status.snapshotsBehind() == 0 && !status.positionExpired());
  }

  public void committed(ReplicaCommit commit) {
    rows.inc(commit.rowsAdded());
    deletes.inc(commit.deletesAdded());
    files.inc(commit.filesAdded());
    bytes.inc(commit.bytes());
    planNanos.addAndGet(commit.planTime().toNanos());
    writeNanos.addAndGet(commit.writeTime().toNanos());
    commitNanos.addAndGet(commit.commitTime().toNanos());
    commits.inc();
  }

  public void failed() {
    failures.inc();
    lag.failed();
  }

  @Override
  public void close() {
    registered.forEach(Metrics.globalRegistry::remove);
    // The group outlives a failover, and would go on showing these figures instead of the new ones.
    if (owned instanceof AbstractMetricGroup<?> group) {
      group.close();
    }
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    registered.add(
        Gauge.builder("icewake." + name, value)
            .description(description)
            .tags(tags)
            .register(Metrics.globalRegistry));
    flink.gauge(flinkName(name), value::get);
  }

  private Counter counter(String name, String description) {
    Counter counter = flink.counter(flinkName(name + ".total"), new ThreadSafeSimpleCounter());
    registered.add(
        FunctionCounter.builder("icewake." + name, counter, Counter::getCount)
            .description(description)
            .tags(tags)
            .register(Metrics.globalRegistry));
    return counter;
  }

  private AtomicLong timer(String name, String description) {
    AtomicLong nanos = new AtomicLong();
    Counter count = commits;
    registered.add(
        FunctionTimer.builder(
                "icewake." + name,
                nanos,
                unused -> count.getCount(),
                AtomicLong::get,
                TimeUnit.NANOSECONDS)
            .description(description)
            .tags(tags)
            .register(Metrics.globalRegistry));
    flink.gauge(flinkName(name + ".seconds.sum"), () -> nanos.get() / 1e9);
    return nanos;
  }

  private static String flinkName(String name) {
    return "icewake_" + name.replace('.', '_');
  }
}
