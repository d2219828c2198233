package io.icewake.sink.internal.commit;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.source.internal.base.Refusal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a table that was a replica records of its promotion, in its properties.
 *
 * @param mode the kind of replica that it was
 * @param sourceUuid the table that it followed
 * @param holding what it held at that moment
 */
public record Promotion(Instant time, String mode, String sourceUuid, Holding holding) {
  /** Counts the promotions in a table's past. Of two tables, the higher is the primary. */
  public static final String EPOCH = "icewake.epoch";

  public static final String PREFIX = "icewake.promoted.";

  private static final String TIME = PREFIX + "at-ms";
  private static final String MODE = PREFIX + "mode";
  private static final String SOURCE_UUID = PREFIX + "source-uuid";
  private static final String SNAPSHOT_ID = PREFIX + "snapshot-id";
  private static final String SNAPSHOT_TIME = PREFIX + "snapshot-ms";
  private static final String SYNC_TIME = PREFIX + "synced-ms";

  public static Optional<Promotion> of(Map<String, String> properties) {
    return Optional.ofNullable(time(properties, TIME))
        .map(
            time ->
                new Promotion(
                    time,
                    properties.getOrDefault(MODE, ""),
                    properties.getOrDefault(SOURCE_UUID, ""),
                    new Holding(
                        PropertyUtil.propertyAsNullableLong(properties, SNAPSHOT_ID),
                        time(properties, SNAPSHOT_TIME),
                        time(properties, SYNC_TIME))));
  }

  public static long epoch(Map<String, String> properties) {
    return PropertyUtil.propertyAsLong(properties, EPOCH, 0);
  }

  /** Stops a job whose target has been promoted. */
  public static void fence(Table target) {
    Optional<Promotion> promotion = of(target.properties());
    if (promotion.isPresent()) {
      Refusal refusal =
          new Refusal(
              "%s was promoted at %s, and is no replica any more. To fail back, replicate the other way round with %s",
              target.name(),
              promotion.get().time.truncatedTo(ChronoUnit.SECONDS),
              ReplicaOptions.MODE.as(Mode.MIRROR));
      refusal.initCause(new Fenced());
      throw refusal;
    }
  }

  /** Whether a failure is that stop, which nobody will mend. */
  public static boolean isFence(Throwable failure) {
    return ExceptionUtils.indexOfType(failure, Fenced.class) >= 0;
  }

  private static final class Fenced extends Exception {
    private static final long serialVersionUID = 1L;
  }

  public Map<String, String> toProperties() {
    Map<String, String> properties = new HashMap<>(Map.of(MODE, mode, SOURCE_UUID, sourceUuid));
    Optional.ofNullable(holding.snapshotId())
        .ifPresent(id -> properties.put(SNAPSHOT_ID, id.toString()));
    put(properties, TIME, time);
    put(properties, SNAPSHOT_TIME, holding.snapshotTime());
    put(properties, SYNC_TIME, holding.syncTime());
    return properties;
  }

  private static void put(Map<String, String> properties, String name, @Nullable Instant time) {
    if (time != null) {
      properties.put(name, Long.toString(time.toEpochMilli()));
    }
  }

  private static @Nullable Instant time(Map<String, String> properties, String name) {
    Long millis = PropertyUtil.propertyAsNullableLong(properties, name);
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }
}
