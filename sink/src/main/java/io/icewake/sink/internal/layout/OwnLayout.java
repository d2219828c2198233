package io.icewake.sink.internal.layout;

import static io.icewake.sink.internal.options.ReplicaOptions.TO_SNAPSHOT;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.kind.Definition;
import io.icewake.sink.internal.kind.FieldIds;
import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.kind.MarkedPair;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.file.LineTypes;
import io.icewake.source.internal.plan.Specs;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Gives a target with field ids of its own the columns and the partitioning that it should have.
 */
public final class OwnLayout {
  private static final String SOURCE_NAME_MAPPING = "icewake.source.name-mapping-hash";

  private static final String SOURCE_LOST_SPECS = "icewake.source.specs-without-values";
  private static final String HASHED_FORMS = "icewake.source.hashed-types";

  private final MarkedPair pair;
  private final Definition definition;
  private final TableMetadata source;
  private final StagedOperations target;
  private final TableMetadata before;

  public OwnLayout(MarkedPair pair, StagedOperations target) {
    this.pair = pair;
    this.definition = pair.definition();
    this.source = TableHandle.metadata(pair.source());
    this.target = target;
    this.before = target.current();
  }

  /**
   * Whether the target gains a column that old rows have values in, which it never wrote: a dropped
   * one that an old schema brings back, or one that has taken the name of a chosen column.
   */
  public static boolean gainsOldColumn(MarkedPair pair, Layout layout) {
    Table target = Objects.requireNonNull(pair.target());
    Long toSnapshot = pair.options().get(TO_SNAPSHOT).orElse(null);
    Set<Integer> added =
        new HashSet<>(FieldIds.of(layout.metadata().properties()).targetBySource().keySet());
    added.removeAll(FieldIds.of(target.properties()).targetBySource().keySet());
    Long position = pair.positionId();
    if (added.isEmpty() || position == null) {
      return false;
    }
    Table source = pair.source();
    if (toSnapshot != null && !SnapshotUtil.isAncestorOf(source, toSnapshot, position)) {
      return true;
    }
    Integer written = source.snapshot(position).schemaId();
    if (written == null) {
      return toSnapshot != null || !pair.definition().selection().isAll();
    }
    return source.schemas().values().stream()
        .filter(schema -> schema.schemaId() <= written)
        .anyMatch(schema -> !Collections.disjoint(added, schema.idToName().keySet()));
  }

  /** Stages the changes for the replicated columns of the source. */
  public Layout follow(Schema columns) {
    LineTypes.checkValues(columns);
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

    new OwnPartitioning(pair, before, target).follow(columns, ids);
    Layout.setProperties(target, Map.of(FieldIds.PROPERTY, ids.encode()));

    // These can change what old files of the source hold, or what their rows become.
    boolean remapped =
        remember(
            SOURCE_NAME_MAPPING,
            Integer.toHexString(
                source.property(TableProperties.DEFAULT_NAME_MAPPING, "").hashCode()));
    boolean rehashed =
        definition.reshapes()
            && remember(
                HASHED_FORMS, OwnNames.hash(definition.selection().hashedForms(pair.schema())));
    boolean regrouped = definition.inParts() && remember(SOURCE_LOST_SPECS, lostSpecs(source));
    boolean needsReload =
        follower.needsReload()
            || remapped
            || rehashed
            || regrouped
            || !Layout.specsLosingValues(before, target.current()).isEmpty();
    return new Layout(target.current(), needsReload, follower.lostColumn());
  }

  /** What decides, beside its columns, how the source's files were read for a target. */
  public static List<String> reading(TableMetadata target) {
    return Stream.of(SOURCE_NAME_MAPPING, SOURCE_LOST_SPECS)
        .map(name -> target.property(name, ""))
        .toList();
  }

  /** Says whether the property had another value. */
  private boolean remember(String name, String value) {
    Layout.setProperties(target, Map.of(name, value));
    return !value.equals(before.property(name, value));
  }

  private static String lostSpecs(TableMetadata source) {
    return source.specs().stream()
        .filter(Specs::losesValues)
        .map(PartitionSpec::specId)
        .sorted()
        .toList()
        .toString();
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
