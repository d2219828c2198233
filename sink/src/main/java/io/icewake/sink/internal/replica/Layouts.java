package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.commit.Expiry;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.schema.CarriedProperties;
import io.icewake.sink.internal.schema.FilesLayout;
import io.icewake.sink.internal.schema.Layout;
import io.icewake.sink.internal.schema.RowsLayout;
import io.icewake.source.internal.base.Refusal;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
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

  /** A compaction commits slower than a window, so on a busy replica it needs many tries. */
  private static final int COMMIT_RETRIES = 60;

  private static final Duration LONGEST_COMMIT_WAIT = Duration.ofSeconds(1);

  private Layouts() {}

  /** What a target is created with: enough for a later start to know what it was meant to be. */
  static Map<String, String> initialProperties(Survey survey) {
    return Map.of(
        TableProperties.FORMAT_VERSION,
        "2",
        TableProperties.MAX_SNAPSHOT_AGE_MS,
        Long.toString(SNAPSHOT_AGE.toMillis()),
        TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
        "true",
        TableProperties.COMMIT_NUM_RETRIES,
        Integer.toString(COMMIT_RETRIES),
        TableProperties.COMMIT_MAX_RETRY_WAIT_MS,
        Long.toString(LONGEST_COMMIT_WAIT.toMillis()),
        Expiry.MAX_SNAPSHOTS,
        Integer.toString(SNAPSHOT_COUNT),
        Layout.CREATED,
        "true",
        Marker.MODE,
        survey.mode().mode().toString(),
        Marker.SOURCE_UUID,
        Position.uuid(survey.source()));
  }

  static Layout of(Survey survey, ReplicaOptions options) {
    TableMetadata base =
        survey.target() != null
            ? TableHandle.metadata(survey.target())
            : TableMetadata.newTableMetadata(
                new Schema(),
                PartitionSpec.unpartitioned(),
                "uncreated",
                initialProperties(survey));
    Layout layout;
    try {
      layout = stage(survey, options, base);
    } catch (Refusal e) {
      throw e;
    } catch (ValidationException | IllegalArgumentException e) {
      throw new Refusal(
          "Cannot give the target the columns and partitions of %s: %s. Alter the target, or choose another",
          survey.source().name(), e.getMessage());
    }
    if (survey.position().isPresent() && !survey.resync()) {
      if (layout.lostColumn() != null) {
        throw new Refusal(
            "Column %s was dropped from the target. Run with --resync to bring it back",
            layout.lostColumn());
      }
      if (options.onSchemaChange() == ReplicaOptions.OnSchemaChange.FAIL
          && !layout.metadata().schema().asStruct().equals(base.schema().asStruct())) {
        throw new Refusal(
            "The schema of %s has changed, and --on-schema-change is fail. Run with --on-schema-change evolve to follow it",
            survey.source().name());
      }
    }
    return layout;
  }

  private static Layout stage(Survey survey, ReplicaOptions options, TableMetadata base) {
    TableMetadata source = TableHandle.metadata(survey.source());
    Definition definition = survey.definition();
    Schema columns = definition.project(survey.schema());
    boolean mirrors = definition.mode() == Mode.FILES || Layout.isCreated(base);
    StagedOperations target = new StagedOperations(base);
    int formatVersion =
        formatVersion(
            definition, columns, mirrors ? source.formatVersion() : 1, base.formatVersion());
    target.change(builder -> builder.upgradeFormatVersion(formatVersion));
    Layout layout =
        definition.mode() == Mode.FILES
            ? FilesLayout.follow(source, columns, target)
            : new RowsLayout(source, target)
                .follow(
                    columns,
                    definition.partitionBy(),
                    survey
                        .position()
                        .filter(found -> definition.isPartitionedAs(found.marker().definition()))
                        .isEmpty());
    if (mirrors) {
      CarriedProperties.follow(source, target);
    }
    Map<String, String> properties = new HashMap<>();
    properties.put(Marker.MODE, definition.mode().toString());
    properties.put(Marker.SOURCE_UUID, Position.uuid(survey.source()));
    if (options.fileFormat() != null) {
      String format = options.fileFormat().name().toLowerCase(Locale.ROOT);
      properties.put(TableProperties.DEFAULT_FILE_FORMAT, format);
      properties.put(CarriedProperties.OWN_FILE_FORMAT, "true");
    }
    Layout.setProperties(target, properties);
    return new Layout(target.current(), layout.needsReload(), layout.lostColumn());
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
      throw new Refusal("Cannot write format version %d. Give --format-version 2 or 3", chosen);
    }
    if (chosen < needed) {
      throw new Refusal(
          "Cannot write format version %d: %s. Give --format-version %d",
          chosen,
          present > chosen
              ? "the target has a later one"
              : "the source has column defaults or types of a later one",
          needed);
    }
    return chosen;
  }
}
