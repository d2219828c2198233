package io.icewake.sink.internal.commit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a replica's data goes, as it says itself.
 *
 * @param snapshotId the source's snapshot that it equals, if any
 * @param snapshotTime when the source committed that; release 0.1.0 did not record it
 * @param syncTime when the replica last changed; null until its first load is done
 */
public record Holding(
    @Nullable Long snapshotId, @Nullable Instant snapshotTime, @Nullable Instant syncTime) {
  public static final Holding NOTHING = new Holding(null, null, null);
}
