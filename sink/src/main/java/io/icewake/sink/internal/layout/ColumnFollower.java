package io.icewake.sink.internal.layout;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;

import io.icewake.sink.internal.kind.FieldIds;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Works out the columns that a target with ids of its own needs for the source's present ones.
 *
 * <p>A target that Icewake created mirrors the source. One that the user made is matched by name
 * the first time, and keeps its order, its wider types and its optional columns. After that, both
 * follow by field id. Columns that only the target has stay, except on one that was just created:
 * its catalog has numbered the columns, and the source may have changed since.
 */
final class ColumnFollower {
  private final Map<Integer, Integer> known;
  private final Set<Integer> knownTargetIds;
  private final Map<Integer, Integer> ids = new HashMap<>();
  private final int lastTargetId;
  private final boolean mirror;
  private final boolean firstMatch;
  private final boolean justCreated;
  private int lastFreshId;
  private boolean needsReload;
  private @Nullable String lostColumn;

  ColumnFollower(TableMetadata target, int lastSourceId, boolean mirror) {
    this.known = FieldIds.of(target.properties()).targetBySource();
    this.knownTargetIds = Set.copyOf(known.values());
    this.lastTargetId = target.lastColumnId();
    this.lastFreshId = Math.max(lastTargetId, lastSourceId);
    this.mirror = mirror;
    this.firstMatch = !mirror && known.isEmpty() && !target.schema().columns().isEmpty();
    this.justCreated = mirror && known.isEmpty() && target.currentSnapshot() == null;
  }

  List<NestedField> follow(StructType source, StructType target) {
    Map<Integer, NestedField> followed = new LinkedHashMap<>();
    for (NestedField field : source.fields()) {
      NestedField counterpart = counterpart(field, target, followed.keySet());
      NestedField next = counterpart == null ? add(field) : follow(field, counterpart);
      followed.put(counterpart == null ? next.fieldId() : counterpart.fieldId(), next);
    }
    List<NestedField> fields = new ArrayList<>();
    for (NestedField field : target.fields()) {
      if (followed.containsKey(field.fieldId())) {
        if (!mirror) {
          fields.add(followed.remove(field.fieldId()));
        }
      } else if (!justCreated && !knownTargetIds.contains(field.fieldId())) {
        if (field.isRequired() && field.initialDefault() == null) {
          throw new Refusal(
              "The target's column %s is required, and the source gives it no value. Make it optional or drop it",
              field.name());
        }
        fields.add(field);
      }
    }
    fields.addAll(mirror ? 0 : fields.size(), followed.values());
    return fields;
  }

  FieldIds ids() {
    return new FieldIds(ids);
  }

  /** Whether the target's old rows do not read right with the new columns. */
  boolean needsReload() {
    return needsReload;
  }

  /** A column that the target's owner dropped, if any. */
  @Nullable String lostColumn() {
    return lostColumn;
  }

  private @Nullable NestedField counterpart(
      NestedField field, StructType target, Set<Integer> taken) {
    Integer id = known.get(field.fieldId());
    if (id != null) {
      if (target.field(id) == null) {
        lostColumn = field.name();
      }
      return target.field(id);
    }
    NestedField named = Columns.child(target, field.name()).orElse(null);
    if (named != null
        && !knownTargetIds.contains(named.fieldId())
        && !taken.contains(named.fieldId())) {
      needsReload |= field.initialDefault() != null || named.initialDefault() != null;
      return named;
    }
    if (firstMatch) {
      throw new Refusal(
          "The target has no column %s. Add it, or leave it out with %s", field.name(), COLUMNS);
    }
    return null;
  }

  private NestedField add(NestedField field) {
    needsReload |= field.isRequired() && field.initialDefault() == null;
    return withNewIds(field);
  }

  /** The source's id is kept wherever the target has never used it. */
  private NestedField withNewIds(NestedField field) {
    int id = field.fieldId() > lastTargetId ? field.fieldId() : ++lastFreshId;
    ids.put(field.fieldId(), id);
    Type type = field.type();
    if (type.isNestedType()) {
      type =
          Columns.withFields(
              type, type.asNestedType().fields().stream().map(this::withNewIds).toList());
    }
    return NestedField.from(field).withId(id).ofType(type).build();
  }

  private NestedField follow(NestedField source, NestedField target) {
    Type type = follow(source.type(), target.type());
    if (firstMatch && (type == null || (!type.isNestedType() && !type.equals(target.type())))) {
      throw new Refusal(
          "Column %s is %s in the source and %s in the target. Give the target the source's type",
          source.name(), source.type(), target.type());
    }
    if (firstMatch && source.isOptional() && target.isRequired()) {
      throw new Refusal(
          "Column %s is optional in the source and required in the target. Make it optional there",
          source.name());
    }
    if (type == null) {
      needsReload = true;
      return withNewIds(source);
    }
    boolean optional = source.isOptional() || (!mirror && target.isOptional());
    needsReload |= target.isOptional() && !optional;
    ids.put(source.fieldId(), target.fieldId());
    boolean keepsName = !mirror && source.name().equalsIgnoreCase(target.name());
    return NestedField.from(mirror ? source : target)
        .withId(target.fieldId())
        .withName(keepsName ? target.name() : source.name())
        .isOptional(optional)
        .ofType(type)
        .build();
  }

  /** The target's next type, or null if it cannot evolve into one that holds the source's. */
  private @Nullable Type follow(Type source, Type target) {
    if (source.isNestedType() && source.typeId() == target.typeId()) {
      if (source.isStructType()) {
        return StructType.of(follow(source.asStructType(), target.asStructType()));
      }
      List<NestedField> from = source.asNestedType().fields();
      List<NestedField> to = target.asNestedType().fields();
      List<NestedField> fields =
          IntStream.range(0, from.size()).mapToObj(i -> follow(from.get(i), to.get(i))).toList();
      return Columns.withFields(source, fields);
    }
    if (source.equals(target) || widens(target, source)) {
      return source;
    }
    return !mirror && widens(source, target) ? target : null;
  }

  private static boolean widens(Type from, Type to) {
    return from.isPrimitiveType()
        && to.isPrimitiveType()
        && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
  }
}
