package io.icewake.sink.internal.mirror;

import io.icewake.source.internal.base.Refusal;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a mirror records of itself with each commit. Its summaries are the source's, so this is in
 * its properties. A promotion leaves it there, for the failback.
 *
 * @param own the mirror, as that commit left it
 * @param sourceDigest the source's then; empty while a REST catalog has only a part of the change
 * @param snapshotId the head then
 */
record MirrorMarker(
    MirrorPaths paths,
    HistoryPoint own,
    String sourceDigest,
    @Nullable Long snapshotId,
    Instant time) {
  static final String PREFIX = "icewake.mirror.";

  private static final int VERSION = 1;
  private static final String VERSION_KEY = PREFIX + "version";
  private static final String SOURCE_ROOT = PREFIX + "source-location";
  private static final String ROOT = PREFIX + "location";
  private static final String DIGEST = PREFIX + "digest";
  private static final String SEQUENCE_NUMBER = PREFIX + "sequence-number";
  private static final String NEWEST = PREFIX + "newest-ms";
  private static final String SOURCE_DIGEST = PREFIX + "source-digest";
  private static final String SNAPSHOT_ID = PREFIX + "snapshot-id";
  private static final String TIME = PREFIX + "synced-ms";

  /** Nothing before a mirror's first commit. */
  static Optional<MirrorMarker> of(Table table) {
    Map<String, String> properties = table.properties();
    String version = properties.get(VERSION_KEY);
    if (version == null) {
      return Optional.empty();
    } else if (!version.equals(Integer.toString(VERSION))) {
      throw new Refusal(
          "The marker of %s has version %s, and this Icewake reads version %d. Upgrade Icewake",
          table.name(), version, VERSION);
    }
    UnaryOperator<String> entry =
        name ->
            Optional.ofNullable(properties.get(name))
                .orElseThrow(
                    () ->
                        new Refusal(
                            "%s has lost its property %s. Restore it from an earlier metadata file",
                            table.name(), name));
    return Optional.of(
        new MirrorMarker(
            new MirrorPaths(entry.apply(SOURCE_ROOT), entry.apply(ROOT)),
            new HistoryPoint(
                entry.apply(DIGEST),
                Long.parseLong(entry.apply(SEQUENCE_NUMBER)),
                Long.parseLong(entry.apply(NEWEST))),
            properties.getOrDefault(SOURCE_DIGEST, ""),
            PropertyUtil.propertyAsNullableLong(properties, SNAPSHOT_ID),
            Instant.ofEpochMilli(Long.parseLong(entry.apply(TIME)))));
  }

  /** The marker of a commit that is about to be made. */
  static MirrorMarker of(TableMetadata next, MirrorPaths paths, String sourceDigest) {
    Snapshot head = next.currentSnapshot();
    return new MirrorMarker(
        paths,
        HistoryPoint.of(next),
        sourceDigest,
        head == null ? null : head.snapshotId(),
        Instant.now());
  }

  static boolean isSameIn(Map<String, String> properties, Map<String, String> others) {
    return Stream.of(DIGEST, TIME)
        .allMatch(name -> Objects.equals(properties.get(name), others.get(name)));
  }

  /** The source, as far as the mirror got it. */
  HistoryPoint source() {
    return own.withDigest(sourceDigest);
  }

  /** The properties with this marker in place of any other. */
  Map<String, String> over(Map<String, String> others) {
    Map<String, String> properties = new HashMap<>(others);
    properties.put(VERSION_KEY, Integer.toString(VERSION));
    properties.put(SOURCE_ROOT, paths.sourceRoot());
    properties.put(ROOT, paths.root());
    properties.put(DIGEST, own.digest());
    properties.put(SEQUENCE_NUMBER, Long.toString(own.sequenceNumber()));
    properties.put(NEWEST, Long.toString(own.newestMillis()));
    properties.compute(SOURCE_DIGEST, (name, old) -> sourceDigest.isEmpty() ? null : sourceDigest);
    properties.compute(SNAPSHOT_ID, (name, old) -> Objects.toString(snapshotId, null));
    properties.put(TIME, Long.toString(time.toEpochMilli()));
    return properties;
  }
}
