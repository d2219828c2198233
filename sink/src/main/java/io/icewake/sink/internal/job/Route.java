package io.icewake.sink.internal.job;

import io.icewake.sink.internal.replica.ReplicaOptions;
import io.icewake.sink.internal.upkeep.Compaction;
import io.icewake.source.internal.base.Refusal;
import java.io.Serializable;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One replication of a job: its tables, what their replicas hold, and how they are followed.
 *
 * @param once whether to stop when caught up; a replica of a fixed snapshot always does
 * @param retryFor how long a fault may last; null leaves it to the kind of fault
 * @param compaction the upkeep of rows-mode replicas that are followed
 * @param compacted the targets, by name, that have compaction operators in the job
 */
public record Route(
    Tables tables,
    ReplicaOptions options,
    boolean once,
    Duration interval,
    @Nullable Duration retryFor,
    @Nullable Compaction compaction,
    Set<String> compacted)
    implements Serializable {
  public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(10);

  public Route {
    if (interval.toMillis() < 1) {
      throw new Refusal("Cannot poll without a pause: the interval must be 1ms or more");
    }
    once |= options.toSnapshotId() != null;
    compaction = once ? null : compaction;
  }

  public Route(
      Tables tables,
      ReplicaOptions options,
      boolean once,
      Duration interval,
      @Nullable Duration retryFor,
      @Nullable Compaction compaction) {
    this(tables, options, once, interval, retryFor, compaction, Set.of());
  }

  Route withCompacted(Set<String> targets) {
    return new Route(tables, options, once, interval, retryFor, compaction, Set.copyOf(targets));
  }
}
