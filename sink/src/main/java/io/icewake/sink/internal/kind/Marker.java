package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.shape.MaskKey;
import io.icewake.sink.internal.shape.Selection;
import io.icewake.source.internal.base.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * The part of a replica snapshot's summary that says which source snapshot it equals, and how.
 *
 * @param snapshotId null if the source had no snapshot
 * @param fingerprint tells that snapshot from another of its id; release 0.1.0 wrote none
 * @param schemaId the source's schema that the replica's columns follow; likewise
 */
public record Marker(
    String sourceUuid,
    @Nullable Long snapshotId,
    @Nullable String fingerprint,
    @Nullable Integer schemaId,
    Definition definition) {
  public static final String SOURCE_UUID = "icewake.source.table-uuid";
  public static final String MODE = ReplicaOptions.MODE.markerKey();

  private static final String PLAIN_VERSION = "1";

  /** Only where the definition needs it, so that release 0.1.0 still reads the others. */
  private static final String RESHAPING_VERSION = "2";

  private static final String VERSION_KEY = "icewake.marker-version";
  private static final String SNAPSHOT_ID = "icewake.source.snapshot-id";
  private static final String FINGERPRINT = "icewake.source.snapshot-fingerprint";
  private static final String SCHEMA_ID = "icewake.source.schema-id";
  private static final String BRANCH = ReplicaOptions.BRANCH.markerKey();
  private static final String KEY = ReplicaOptions.KEY.markerKey();
  private static final String KEY_IDS = "icewake.key.ids";
  private static final String COLUMNS = ReplicaOptions.COLUMNS.markerKey();
  private static final String COLUMN_IDS = "icewake.columns.ids";
  private static final String EXCEPT_IDS = "icewake.columns.except-ids";
  private static final String MASK_KEY_ENV = ReplicaOptions.MASK_KEY_ENV.markerKey();
  private static final String MASK_KEY_FINGERPRINT = "icewake.mask-key-fingerprint";
  private static final String FILTER = ReplicaOptions.WHERE.markerKey();
  private static final String FILTER_EXPRESSION = "icewake.filter.expression";
  private static final String FILTER_COLUMNS = "icewake.filter.columns";
  private static final String PARTITION_BY = ReplicaOptions.PARTITION_BY.markerKey();
  private static final String EQUALITY_DELETES = ReplicaOptions.EQUALITY_DELETES.markerKey();
  private static final String FORMAT_VERSION = ReplicaOptions.FORMAT_VERSION.markerKey();

  /** The summary of a promotion. No release reads this version, so each stops at it. */
  static final Map<String, String> LAST = Map.of(VERSION_KEY, "promoted");

  static Optional<Marker> of(@Nullable Map<String, String> summary) {
    if (summary == null || !summary.containsKey(VERSION_KEY)) {
      return Optional.empty();
    }
    String version = summary.get(VERSION_KEY);
    if (!PLAIN_VERSION.equals(version) && !RESHAPING_VERSION.equals(version)) {
      throw new Refusal(
          "The replica's marker has version %s, and this Icewake reads up to version %s. Upgrade Icewake",
          version, RESHAPING_VERSION);
    }
    Mode mode = Mode.named(summary.get(MODE)).orElseThrow();
    String keyVariable = summary.get(MASK_KEY_ENV);
    String expression = summary.get(FILTER_EXPRESSION);
    Definition definition =
        new Definition(
            mode,
            ids(summary.getOrDefault(KEY_IDS, "")),
            summary.getOrDefault(KEY, ""),
            Selection.decode(
                summary.getOrDefault(COLUMN_IDS, ""), ids(summary.getOrDefault(EXCEPT_IDS, ""))),
            summary.getOrDefault(COLUMNS, ""),
            keyVariable == null
                ? null
                : new MaskKey(keyVariable, summary.getOrDefault(MASK_KEY_FINGERPRINT, "")),
            expression == null
                ? null
                : new StoredFilter(expression, summary.getOrDefault(FILTER_COLUMNS, "")),
            summary.getOrDefault(FILTER, ""),
            summary.get(PARTITION_BY),
            "resolve".equals(summary.get(EQUALITY_DELETES)),
            mode == Mode.FILES && RESHAPING_VERSION.equals(version),
            PropertyUtil.propertyAsNullableInt(summary, FORMAT_VERSION),
            summary.getOrDefault(BRANCH, SnapshotRef.MAIN_BRANCH));
    return Optional.of(
        new Marker(
            summary.getOrDefault(SOURCE_UUID, ""),
            PropertyUtil.propertyAsNullableLong(summary, SNAPSHOT_ID),
            summary.get(FINGERPRINT),
            PropertyUtil.propertyAsNullableInt(summary, SCHEMA_ID),
            definition));
  }

  public Map<String, String> toSummary() {
    Map<String, String> summary = new TreeMap<>();
    BiConsumer<String, @Nullable Object> put =
        (key, value) -> {
          if (value != null && !value.toString().isEmpty()) {
            summary.put(key, value.toString());
          }
        };
    put.accept(VERSION_KEY, definition.reshapes() ? RESHAPING_VERSION : PLAIN_VERSION);
    put.accept(SOURCE_UUID, sourceUuid);
    put.accept(SNAPSHOT_ID, snapshotId);
    put.accept(FINGERPRINT, fingerprint);
    put.accept(SCHEMA_ID, schemaId);
    put.accept(BRANCH, definition.branch());
    put.accept(MODE, definition.mode());
    put.accept(KEY, definition.typedKey());
    put.accept(KEY_IDS, join(definition.keyIds()));
    put.accept(COLUMNS, definition.typedColumns());
    put.accept(COLUMN_IDS, definition.selection().encodePicks());
    put.accept(EXCEPT_IDS, join(definition.selection().exceptIds().stream().sorted().toList()));
    MaskKey maskKey = definition.maskKey();
    if (maskKey != null) {
      put.accept(MASK_KEY_ENV, maskKey.variable());
      put.accept(MASK_KEY_FINGERPRINT, maskKey.fingerprint());
    }
    put.accept(FILTER, definition.typedFilter());
    StoredFilter filter = definition.filter();
    if (filter != null) {
      put.accept(FILTER_EXPRESSION, filter.expressionJson());
      put.accept(FILTER_COLUMNS, filter.columnsJson());
    }
    String partitionBy = definition.partitionBy();
    put.accept(PARTITION_BY, partitionBy != null && partitionBy.isBlank() ? "none" : partitionBy);
    put.accept(EQUALITY_DELETES, definition.resolvesDeletes() ? "resolve" : null);
    put.accept(FORMAT_VERSION, definition.formatVersion());
    return summary;
  }

  static String join(List<Integer> ids) {
    return ids.stream().map(String::valueOf).collect(Collectors.joining(","));
  }

  static List<Integer> ids(String text) {
    return text.isEmpty()
        ? List.of()
        : Arrays.stream(text.split(",")).map(Integer::valueOf).toList();
  }
}
