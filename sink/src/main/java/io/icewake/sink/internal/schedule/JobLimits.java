package io.icewake.sink.internal.schedule;

import static io.icewake.sink.internal.options.ReplicaOptions.MAX_BANDWIDTH;
import static io.icewake.sink.internal.options.ReplicaOptions.MAX_REQUESTS;

import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.keys.IndexSettings;
import io.icewake.source.internal.store.Limits;
import java.util.List;

/**
 * A job's limits on its stores, and their division among its processes. The parts are fixed, so
 * that no process has to ask another. Those that lie in one process add up.
 */
public final class JobLimits {
  /** It reads only metadata and footers. */
  private static final double PLANNERS_PART = 0.1;

  private JobLimits() {}

  /** From whichever replication gives them. */
  public static Limits of(List<ReplicationSpec> specs) {
    return specs.stream()
        .map(ReplicationSpec::options)
        .reduce(Options::over)
        .map(
            all ->
                new Limits(
                    all.submission(),
                    all.get(MAX_REQUESTS).orElse(0),
                    all.get(MAX_BANDWIDTH).orElse(0L)))
        .orElse(Limits.NONE);
  }

  /** Likewise. */
  public static IndexSettings index(List<ReplicationSpec> specs) {
    return specs.stream()
        .map(ReplicationSpec::options)
        .reduce(Options::over)
        .map(ReplicaOptions::index)
        .orElseThrow();
  }

  public static Hold forPlanner(List<ReplicationSpec> specs) {
    return of(specs).share(PLANNERS_PART);
  }

  public static Hold forWorker(List<ReplicationSpec> specs, int workers) {
    return of(specs).share((1 - PLANNERS_PART) / workers);
  }
}
