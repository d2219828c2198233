package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static io.icewake.sink.internal.options.ReplicaOptions.ON_SCHEMA_CHANGE;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;

import io.icewake.sink.internal.commit.Expiry;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.options.ReplicaOptions.OnSchemaChange;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.table.CatalogService;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;

/** Works out the metadata that a target should have, apart from its snapshots. */
final class Layouts {
  static final int NEWEST_FORMAT = 3;

  /** A replica commits often, and every snapshot that it keeps makes the next commit slower. */
  private static final Duration SNAPSHOT_AGE = Duration.ofHours(1);

  private static final int SNAPSHOT_COUNT = 500;

  /**
   * Another engine's compaction commits slower than a window, so on a busy replica it needs many
   * tries.
   */
  private static final int COMMIT_RETRIES = 60;

  private static final Duration LONGEST_COMMIT_WAIT = Duration.ofSeconds(1);

  /** What suits a replica that Icewake created, and not a table that takes writes. */
  static final Map<String, String> SETTINGS =
      Map.of(
          TableProperties.MAX_SNAPSHOT_AGE_MS, Long.toString(SNAPSHOT_AGE.toMillis()),
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
          TableProperties.COMMIT_NUM_RETRIES, Integer.toString(COMMIT_RETRIES),
          TableProperties.COMMIT_MAX_RETRY_WAIT_MS, Long.toString(LONGEST_COMMIT_WAIT.toMillis()));

  private Layouts() {}

  /** What a target is created with: enough for a later start to know what it was meant to be. */
  static Map<String, String> initialProperties(MarkedPair pair) {
    Map<String, String> properties = new HashMap<>(SETTINGS);
    properties.put(TableProperties.FORMAT_VERSION, "2");
    properties.put(Expiry.MAX_SNAPSHOTS, Integer.toString(SNAPSHOT_COUNT));
    properties.put(Layout.CREATED, "true");
    properties.putAll(RoleProperties.of(pair));
    return properties;
  }

  static Layout of(MarkedPair pair) {
    TableMetadata base =
        pair.target() != null
            ? TableHandle.metadata(pair.target())
            : TableMetadata.newTableMetadata(
                new Schema(), PartitionSpec.unpartitioned(), "uncreated", initialProperties(pair));
    Layout layout;
    try {
      layout = stage(pair, base);
    } catch (Refusal e) {
      throw e;
    } catch (ValidationException | IllegalArgumentException e) {
      throw new Refusal(
          "Cannot give the target the columns and partitions of %s: %s. Alter the target, or choose another",
          pair.source().name(), e.getMessage());
    }
    if (pair.position().isPresent() && !pair.resyncs()) {
      if (layout.lostColumn() != null) {
        throw new Refusal(
            "Column %s was dropped from the target. Run with %s to bring it back",
            layout.lostColumn(), RESYNC);
      }
      if (pair.options().get(ON_SCHEMA_CHANGE).equals(Optional.of(OnSchemaChange.FAIL))
          && !layout.metadata().schema().asStruct().equals(base.schema().asStruct())) {
        throw new Refusal(
            "The schema of %s has changed, and %s was given. Run with %s to follow it",
            pair.source().name(), ON_SCHEMA_CHANGE.as("fail"), ON_SCHEMA_CHANGE.as("evolve"));
      }
    }
    return layout;
  }

  private static Layout stage(MarkedPair pair, TableMetadata base) {
    TableMetadata source = TableHandle.metadata(pair.source());
    Definition definition = pair.definition();
    Schema columns = definition.selection().project(pair.schema());
    boolean mirrors = pair.kind().resemblesSource(pair, base);
    StagedOperations target = new StagedOperations(base);
    int formatVersion =
        formatVersion(
            definition, columns, mirrors ? source.formatVersion() : 1, base.formatVersion());
    target.change(builder -> builder.upgradeFormatVersion(formatVersion));
    Layout layout = pair.kind().follow(pair, columns, target);
    if (definition.reshapes()
        && (mirrors || base.properties().containsKey(CarriedProperties.SEEN))) {
      CarriedProperties.followSettings(source, target);
    } else if (mirrors) {
      CarriedProperties.follow(source, target);
    }
    if (CatalogService.isInS3Tables(base.location()) && hasOwnSnapshotAge(base)) {
      // S3 Tables expires nothing while it is set. 0.1.0 set it everywhere.
      target.change(
          builder -> builder.removeProperties(Set.of(TableProperties.MAX_SNAPSHOT_AGE_MS)));
    }
    Map<String, String> properties = new HashMap<>(RoleProperties.of(pair));
    if (pair.options().has(FILE_FORMAT)) {
      String format = pair.options().get(FILE_FORMAT).orElseThrow().name().toLowerCase(Locale.ROOT);
      properties.put(TableProperties.DEFAULT_FILE_FORMAT, format);
      properties.put(CarriedProperties.OWN_FILE_FORMAT, "true");
    }
    Layout.setProperties(target, properties);
    return new Layout(target.current(), layout.needsReload(), layout.lostColumn());
  }

  private static boolean hasOwnSnapshotAge(TableMetadata target) {
    return Layout.isCreated(target)
        && Long.toString(SNAPSHOT_AGE.toMillis())
            .equals(target.properties().get(TableProperties.MAX_SNAPSHOT_AGE_MS));
  }

  private static int formatVersion(
      Definition definition, Schema columns, int followed, int present) {
    int needed = present;
    try {
      Schema.checkCompatibility(columns, present);
    } catch (IllegalStateException e) {
      needed = NEWEST_FORMAT;
    }
    Integer chosen = definition.formatVersion();
    if (chosen == null) {
      return Math.max(needed, followed);
    }
    if (chosen < 2 || chosen > NEWEST_FORMAT) {
      throw new Refusal(
          "Cannot write format version %d. Give %s or 3", chosen, FORMAT_VERSION.as(2));
    }
    if (chosen < needed) {
      throw new Refusal(
          "Cannot write format version %d: %s. Give %s",
          chosen,
          present > chosen
              ? "the target has a later one"
              : "the source has column defaults or types of a later one",
          FORMAT_VERSION.as(needed));
    }
    return chosen;
  }
}
