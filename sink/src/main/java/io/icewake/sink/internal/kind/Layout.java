package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.plan.Specs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The target's metadata with the columns, specs and properties that it should have.
 *
 * @param needsReload whether its present data would not be right under them
 * @param lostColumn a replicated column that the target's owner dropped
 */
public record Layout(TableMetadata metadata, boolean needsReload, @Nullable String lostColumn) {
  /** Set on the targets that Icewake creates, whose layout is then Icewake's to choose. */
  public static final String CREATED = "icewake.created";

  public static boolean isCreated(TableMetadata target) {
    return target.propertyAsBoolean(CREATED, false);
  }

  /** Whether two looks at a target agree in all that its files are written for. */
  public static boolean hasSameShape(Table then, Table now) {
    return shape(then).equals(shape(now));
  }

  /** Sets the properties that differ, since setting any makes a new version. */
  public static void setProperties(StagedOperations target, Map<String, String> properties) {
    Map<String, String> changed = new HashMap<>(properties);
    changed.entrySet().removeAll(target.current().properties().entrySet());
    target.change(builder -> builder.setProperties(changed));
  }

  /** Leaves the table with these properties and no others. */
  public static void replaceProperties(StagedOperations target, Map<String, String> properties) {
    Set<String> gone = new HashSet<>(target.current().properties().keySet());
    gone.removeAll(properties.keySet());
    target.change(builder -> builder.removeProperties(gone));
    setProperties(target, properties);
  }

  public static void setSchema(StagedOperations target, Schema schema) {
    if (!target.current().schema().sameSchema(schema)) {
      int lastColumnId = Math.max(target.current().lastColumnId(), schema.highestFieldId());
      target.change(builder -> builder.setCurrentSchema(schema, lastColumnId));
    }
  }

  /** Whether the change drops a partition column of a spec, after which its values are unsound. */
  public static Set<Integer> specsLosingValues(TableMetadata before, TableMetadata after) {
    return before.specs().stream()
        .filter(spec -> Specs.losesValues(spec) != Specs.losesValues(after.spec(spec.specId())))
        .map(PartitionSpec::specId)
        .collect(Collectors.toSet());
  }

  private static List<?> shape(Table table) {
    TableMetadata metadata = TableHandle.metadata(table);
    return List.of(
        Position.uuid(table),
        metadata.formatVersion(),
        metadata.currentSchemaId(),
        metadata.lastColumnId(),
        metadata.defaultSpecId(),
        metadata.specs(),
        metadata.sortOrders(),
        FieldIds.of(metadata.properties()));
  }
}
