package io.icewake.sink.internal.mirror;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.icewake.sink.internal.commit.Histories;
import io.icewake.source.internal.plan.Pin;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Which snapshots a mirror keeps after its source has expired them. Their time runs from when they
 * were superseded: a table that is wiped after a quiet month has its only good snapshot from then.
 *
 * @param released when each snapshot lost its ref without a child to date that by
 */
record Retention(Duration time, SortedMap<Long, Long> released) {
  private static final String TIME = MirrorMarker.PREFIX + "retain-ms";
  private static final String RELEASED = MirrorMarker.PREFIX + "released";

  static final Retention NONE = new Retention(Duration.ZERO, new TreeMap<>());

  /** What a mirror remembers. */
  static Retention of(Map<String, String> properties) {
    SortedMap<Long, Long> released = new TreeMap<>();
    for (String entry : StringUtils.split(properties.getOrDefault(RELEASED, ""), ',')) {
      released.put(
          Long.valueOf(StringUtils.substringBefore(entry, ":")),
          Long.valueOf(StringUtils.substringAfter(entry, ":")));
    }
    return new Retention(
        Duration.ofMillis(PropertyUtil.propertyAsLong(properties, TIME, 0)), released);
  }

  Retention lasting(Duration other) {
    return new Retention(other, released);
  }

  /** Notes the refs that the target is about to lose. */
  Retention following(
      TableMetadata source, TableMetadata target, LastingTags lasting, long nowMillis) {
    if (time.isZero()) {
      return NONE;
    }
    Map<String, SnapshotRef> wanted = Histories.refs(source);
    Map<Long, Long> childTimes = childTimes(source, target);
    SortedMap<Long, Long> next = new TreeMap<>(released);
    Histories.refs(target)
        .forEach(
            (name, ref) -> {
              SnapshotRef later = wanted.get(name);
              if (later == null
                  || (later.snapshotId() != ref.snapshotId()
                      && (ref.isTag() || !childTimes.containsKey(ref.snapshotId())))) {
                next.put(ref.snapshotId(), nowMillis);
              }
            });
    target
        .refs()
        .forEach(
            (name, ref) -> {
              if (Pin.isPin(ref) && !lasting.wanted().containsKey(name)) {
                next.put(ref.snapshotId(), nowMillis);
              }
            });
    next.values().removeIf(millis -> millis <= nowMillis - time.toMillis());
    return new Retention(time, next);
  }

  /** The target's snapshots that are too young to go. */
  Set<Long> young(TableMetadata source, TableMetadata target, long nowMillis) {
    if (time.isZero()) {
      return Set.of();
    }
    Map<Long, Long> childTimes = childTimes(source, target);
    return target.snapshots().stream()
        .filter(
            snapshot ->
                NumberUtils.max(
                        snapshot.timestampMillis(),
                        childTimes.getOrDefault(snapshot.snapshotId(), 0L),
                        released.getOrDefault(snapshot.snapshotId(), 0L))
                    > nowMillis - time.toMillis())
        .map(Snapshot::snapshotId)
        .collect(toSet());
  }

  void addTo(Map<String, String> properties) {
    properties.keySet().removeAll(List.of(TIME, RELEASED));
    if (!time.isZero()) {
      properties.put(TIME, Long.toString(time.toMillis()));
    }
    if (!released.isEmpty()) {
      properties.put(
          RELEASED,
          released.entrySet().stream()
              .map(entry -> entry.getKey() + ":" + entry.getValue())
              .collect(joining(",")));
    }
  }

  /** The time of each snapshot's last child. */
  private static Map<Long, Long> childTimes(TableMetadata source, TableMetadata target) {
    return Stream.concat(source.snapshots().stream(), target.snapshots().stream())
        .filter(snapshot -> snapshot.parentId() != null)
        .collect(toMap(Snapshot::parentId, Snapshot::timestampMillis, Math::max));
  }
}
