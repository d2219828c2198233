package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.commit.Holding;
import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.kind.ReplicaStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * What can be said of a replica, with or without its source.
 *
 * @param targetChanged whether it holds something that is not from its source
 * @param promotion if it is no replica any more
 * @param status against the source, if that was read
 */
public record ReplicaReport(
    String mode,
    Holding holding,
    boolean targetChanged,
    Optional<Promotion> promotion,
    Optional<ReplicaStatus> status) {
  /**
   * True also if it cannot go on. Without the source, a quiet one cannot be told from a job that
   * has stopped.
   */
  public boolean mayLagMoreThan(Duration limit) {
    Instant synced = holding.syncTime();
    return promotion.isPresent()
        || targetChanged
        || status
            .map(known -> known.lag().compareTo(limit) > 0 || known.positionExpired())
            .orElse(synced == null || synced.plus(limit).isBefore(Instant.now()));
  }
}
