package io.icewake.sink.internal.commit;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Expires a replica's snapshots by its own retention properties, a batch at a time. */
public final class Expiry {
  /** Iceberg's retention is by age alone, and each retained snapshot slows every commit. */
  public static final String MAX_SNAPSHOTS = "icewake.max-snapshots-to-keep";

  private static final Logger LOG = LoggerFactory.getLogger(Expiry.class);
  private static final int COMMITS_PER_RUN = 100;
  private static final long MILLIS_PER_RUN = Duration.ofMinutes(1).toMillis();

  private int commits;
  private long lastRunMillis;

  /**
   * Never fails: the commit is done, and the next run catches up.
   *
   * @param needed the oldest snapshot that must stay
   */
  public void afterCommit(Table target, Snapshot needed) {
    long now = System.currentTimeMillis();
    if (++commits < COMMITS_PER_RUN && now - lastRunMillis < MILLIS_PER_RUN) {
      return;
    }
    try {
      Map<String, String> properties = target.properties();
      long maxAge =
          PropertyUtil.propertyAsLong(
              properties,
              TableProperties.MAX_SNAPSHOT_AGE_MS,
              TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT);
      // A compaction may have become the head by now, and the marker must outlast it.
      long olderThan =
          Math.min(Math.max(now - maxAge, surplusBefore(target)), needed.timestampMillis());
      if (PropertyUtil.propertyAsBoolean(
              properties, TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)
          && target.snapshots().iterator().next().timestampMillis() < olderThan) {
        commits = 0;
        lastRunMillis = now;
        target
            .expireSnapshots()
            .planWith(AtomicCommit.onThisThread())
            .expireOlderThan(olderThan)
            .commit();
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot expire the snapshots of {}", target.name(), e);
    }
  }

  /** The time of the oldest snapshot that the limit on their number allows. */
  private static long surplusBefore(Table target) {
    List<HistoryEntry> history = target.history();
    int surplus =
        history.size()
            - Math.max(
                1,
                PropertyUtil.propertyAsInt(target.properties(), MAX_SNAPSHOTS, Integer.MAX_VALUE));
    return surplus > 0 ? history.get(surplus).timestampMillis() : Long.MIN_VALUE;
  }
}
