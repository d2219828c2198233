package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;
import static java.util.stream.Collectors.joining;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Phrase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The table properties that say what a replica is, for the times that it has no marker: before its
 * first commit, and when all its snapshots with one have expired.
 */
public final class RoleProperties {
  /** The options that narrow a reshaped replica, or {@code none}. */
  private static final String NARROWED_BY = "icewake.narrowed-by";

  private static final String FILTER_MEANT = "icewake.filter.meaning";
  private static final String COLUMNS_MEANT = "icewake.columns.meaning";

  /** Follows the source's uuid. Release 0.1.0 then takes it for another table's, and stops. */
  private static final String RESHAPED = " (reshaped, for Icewake 0.2 or later)";

  private RoleProperties() {}

  static Map<String, String> of(MarkedPair pair) {
    Definition definition = pair.definition();
    Map<String, String> properties = new HashMap<>();
    properties.put(Marker.MODE, definition.mode().toString());
    properties.put(
        Marker.SOURCE_UUID, Position.uuid(pair.source()) + (definition.reshapes() ? RESHAPED : ""));
    if (definition.reshapes()) {
      String options =
          definition.narrowingOptions().stream().map(OptionDef::key).collect(joining(","));
      properties.put(NARROWED_BY, options.isEmpty() ? "none" : options);
    }
    // A marker says the same. Jobs with other words for one meaning must not take turns at these.
    if (definition.reshapes() && (pair.position().isEmpty() || pair.resyncs())) {
      properties.put(FILTER_MEANT, hash(definition.filter()));
      properties.put(COLUMNS_MEANT, KnownColumns.of(pair.marker(null)).encode());
    }
    return properties;
  }

  static Optional<String> sourceUuid(Table target) {
    return Optional.ofNullable(target.properties().get(Marker.SOURCE_UUID))
        .map(uuid -> uuid.replace(RESHAPED, ""));
  }

  public static boolean isReshaped(Map<String, String> target) {
    return target.getOrDefault(Marker.SOURCE_UUID, "").endsWith(RESHAPED);
  }

  static Optional<KnownColumns> knownColumns(Table target) {
    return Optional.ofNullable(target.properties().get(COLUMNS_MEANT))
        .filter(text -> isReshaped(target.properties()))
        .map(KnownColumns::decode);
  }

  static boolean hasFilter(Table target, StoredFilter filter) {
    return hash(filter).equals(target.properties().get(FILTER_MEANT));
  }

  /** An option that narrows the replica and was not given again. */
  static Optional<Phrase> optionLeftOut(Table target, Options options) {
    List<String> keys = List.of(target.properties().getOrDefault(NARROWED_BY, "").split(","));
    return Stream.<OptionDef<?>>of(WHERE, COLUMNS)
        .filter(
            option ->
                isReshaped(target.properties())
                    && keys.contains(option.key())
                    && !options.has(option))
        .findFirst()
        .map(
            option ->
                Phrase.of(
                    "%s. Give that again, or drop it with %s",
                    option, option.as(option.equals(WHERE) ? "true" : "'*'")));
  }

  private static String hash(@Nullable StoredFilter filter) {
    return OwnNames.hash(filter == null ? "" : filter.expressionJson() + filter.columnsJson());
  }
}
