package io.icewake.sink.internal.rows;

import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.FieldIds;
import io.icewake.sink.internal.kind.Layout;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Gives a rows-mode target the columns and the partitioning that it should have. */
final class RowsLayout {
  private static final String SOURCE_SPEC = "icewake.source.spec-id";
  private static final String SOURCE_NAME_MAPPING = "icewake.source.name-mapping-hash";

  /** The marker remembers the option too, but a replica of an empty source has none yet. */
  private static final String OWN_PARTITIONING = "icewake.own-partitioning";

  private final TableMetadata source;
  private final StagedOperations target;
  private final TableMetadata before;

  RowsLayout(TableMetadata source, StagedOperations target) {
    this.source = source;
    this.target = target;
    this.before = target.current();
  }

  /**
   * Stages the changes.
   *
   * @param columns the source's columns to replicate
   * @param partitionBy the partitioning that the user asked for, if any
   * @param repartition whether to apply it now; afterwards the target's owner may change it
   */
  Layout follow(Schema columns, @Nullable String partitionBy, boolean repartition) {
    boolean created = Layout.isCreated(before);
    // Paimon leaves nested fields out of its last column id.
    int lastSourceId =
        source.schemas().stream()
            .mapToInt(Schema::highestFieldId)
            .reduce(source.lastColumnId(), Math::max);
    ColumnFollower follower = new ColumnFollower(before, lastSourceId, created);
    List<NestedField> fields = follower.follow(columns.asStruct(), before.schema().asStruct());
    FieldIds ids = follower.ids();
    Set<Integer> identifier =
        created
            ? columns.identifierFieldIds().stream().map(ids::targetId).collect(Collectors.toSet())
            : before.schema().identifierFieldIds();
    setColumns(withIdentifier(fields, identifier));

    String sourceSpec = Integer.toString(source.defaultSpecId());
    if (partitionBy != null && repartition) {
      PartitionFields.parse(partitionBy, target.current().schema()).applyTo(target);
      Layout.setProperties(target, Map.of(OWN_PARTITIONING, "true"));
    } else if (partitionBy == null
        && created
        && !before.propertyAsBoolean(OWN_PARTITIONING, false)
        && !sourceSpec.equals(before.properties().get(SOURCE_SPEC))) {
      PartitionFields.of(source.spec(), ids.targetBySource()).applyTo(target);
    }
    // An equality delete reaches every partition only from a spec that has none.
    if (target.current().specs().stream().noneMatch(PartitionSpec::isUnpartitioned)) {
      target.change(builder -> builder.addPartitionSpec(PartitionSpec.unpartitioned()));
    }

    // Another name mapping can change what old files of the source hold.
    String mapping =
        Integer.toHexString(source.property(TableProperties.DEFAULT_NAME_MAPPING, "").hashCode());
    Layout.setProperties(
        target,
        Map.of(
            FieldIds.PROPERTY,
            ids.encode(),
            SOURCE_SPEC,
            sourceSpec,
            SOURCE_NAME_MAPPING,
            mapping));
    boolean needsReload =
        follower.needsReload()
            || !mapping.equals(before.property(SOURCE_NAME_MAPPING, mapping))
            || !Layout.specsLosingValues(before, target.current()).isEmpty();
    return new Layout(target.current(), needsReload, follower.lostColumn());
  }

  /** First takes the columns that go out of the partitioning and the sort order. */
  private void setColumns(Schema schema) {
    Map<Integer, Integer> remaining =
        schema.idToName().keySet().stream().collect(Collectors.toMap(id -> id, id -> id));
    PartitionFields.of(before.spec(), remaining).applyTo(target);
    if (before.sortOrder().fields().stream()
        .anyMatch(field -> schema.findField(field.sourceId()) == null)) {
      target.change(builder -> builder.setDefaultSortOrder(SortOrder.unsorted()));
    }
    Layout.setSchema(target, schema);
  }

  private static Schema withIdentifier(List<NestedField> fields, Set<Integer> identifier) {
    Schema plain = new Schema(fields);
    boolean intact =
        identifier.stream()
            .map(plain::findField)
            .allMatch(field -> field != null && field.isRequired());
    return intact ? new Schema(fields, identifier) : plain;
  }
}
