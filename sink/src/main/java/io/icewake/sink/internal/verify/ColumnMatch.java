package io.icewake.sink.internal.verify;

import io.icewake.sink.internal.shape.Mask;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Pairs a replica's columns with its source's by name, as a query on both tables would. */
final class ColumnMatch {
  /** Added to the id of a column that only the replica has, it gives one that no source has. */
  private static final int UNUSED_IDS = 1_000_000_000;

  private final ExpectedRows claim;
  private final Schema source;
  private final TypedColumns wanted;
  private final Map<Integer, Integer> targetIds = new HashMap<>();
  private final List<String> faults = new ArrayList<>();
  private final List<Computed> computed = new ArrayList<>();
  private final Schema projection;

  /** A column that no reader gives: a hash, or a field of a struct. */
  private record Computed(int position, NestedField field, @Nullable Mask mask) {}

  private ColumnMatch(ExpectedRows claim, Schema source) {
    this.claim = claim;
    this.source = source;
    this.wanted = TypedColumns.of(claim, source);
    StructType target = claim.target().schema().asStruct();
    List<NestedField> columns = new ArrayList<>(match(wanted.plain().asStruct(), target).fields());
    wanted.made().forEach((name, made) -> match(name, made, target, columns));
    StructType read = StructType.of(columns);
    for (Computed each : computed) {
      NestedField path = each.field;
      for (NestedField parent : TypeUtil.ancestorFields(source, path.fieldId())) {
        path = NestedField.from(parent).ofType(StructType.of(path)).build();
      }
      read = SourceSchemas.union(read, StructType.of(path));
    }
    this.projection = new Schema(read.fields());
  }

  /**
   * @throws Refusal if the replica lacks a column, or holds it in a type that loses values
   */
  static ColumnMatch of(ExpectedRows claim) {
    ColumnMatch match =
        claim
            .followedSchema()
            .map(schema -> new ColumnMatch(claim, schema))
            .orElseGet(() -> best(claim));
    if (!match.faults.isEmpty()) {
      throw new Refusal(
          "Cannot verify %s: %s. Run replicate with --resync to bring it back",
          claim.target().name(), match.faults.get(0));
    }
    return match;
  }

  /**
   * The replica's columns under the source's ids. Those that only it has read as unset, as do those
   * that are {@linkplain #completion computed} of the fields that follow.
   */
  Schema projection() {
    return projection;
  }

  /** Refuses a missing or wrong key of a mask, before any row is read. */
  void checkKey() {
    var unused = completion(projection);
  }

  /** Fills in the computed columns of a record that starts with the projection. For one thread. */
  Consumer<Record> completion(Schema read) {
    Consumer<Record> all = row -> {};
    for (Computed each : computed) {
      int id = each.field.fieldId();
      List<NestedField> parents = TypeUtil.ancestorFields(read, id);
      String name = read.findField(id).name();
      ExpectedMask mask =
          each.mask == null ? null : new ExpectedMask(each.mask, each.field.type(), claim);
      all =
          all.andThen(
              row -> {
                Record struct = row;
                for (int i = parents.size() - 1; i >= 0 && struct != null; i--) {
                  struct = (Record) struct.getField(parents.get(i).name());
                }
                Object value = struct == null ? null : struct.getField(name);
                row.set(each.position, value == null || mask == null ? value : mask.of(value));
              });
    }
    return all;
  }

  /** The replica's field ids of its key, or else of its identifier fields. */
  List<Integer> keyIds() {
    List<Integer> key =
        claim.list("icewake.key.ids").stream()
            .map(id -> targetIds.get(Integer.valueOf(id)))
            .filter(Objects::nonNull)
            .toList();
    return key.isEmpty() ? List.copyOf(claim.target().schema().identifierFieldIds()) : key;
  }

  /** Whether the source has since changed the columns that the replica is to hold. */
  boolean isOutdated() {
    return !TypedColumns.of(claim, claim.source().schema()).isLike(wanted);
  }

  /** A marker of release 0.1.0 names no schema. Of those that fit as well, the newest counts. */
  private static ColumnMatch best(ExpectedRows claim) {
    Integer written = claim.snapshot() == null ? null : claim.snapshot().schemaId();
    return claim.source().schemas().values().stream()
        .filter(
            schema ->
                written == null
                    || schema.schemaId() >= written
                    || schema.sameSchema(claim.source().schema()))
        .map(schema -> new ColumnMatch(claim, schema))
        .max(
            Comparator.<ColumnMatch, Boolean>comparing(match -> match.faults.isEmpty())
                .thenComparingInt(match -> match.targetIds.size())
                .thenComparingInt(match -> match.source.schemaId()))
        .orElseThrow();
  }

  private void match(
      String name, TypedColumns.Made made, StructType target, List<NestedField> columns) {
    NestedField column = Columns.child(target, name).orElse(null);
    if (column == null) {
      faults.add("column " + name + " was dropped from it, or renamed");
      return;
    }
    int position = target.fields().indexOf(column);
    if (made.mask() == null && source.asStruct().field(made.field().fieldId()) != null) {
      columns.set(position, match(made.field(), column));
      return;
    }
    columns.set(
        position,
        NestedField.optional(
            UNUSED_IDS + column.fieldId(), column.name(), Types.BooleanType.get()));
    if (made.mask() == null) {
      computed.add(
          new Computed(
              position,
              NestedField.from(match(made.field(), column)).withName(made.field().name()).build(),
              null));
    } else if (made.mask().hashes()) {
      targetIds.putIfAbsent(made.field().fieldId(), column.fieldId());
      computed.add(new Computed(position, made.field(), made.mask()));
    }
  }

  private StructType match(StructType from, StructType target) {
    Map<Integer, NestedField> byTargetId = new HashMap<>();
    for (NestedField field : from.fields()) {
      Optional<NestedField> namesake =
          Optional.ofNullable(target.field(field.name()))
              .or(
                  () ->
                      target.fields().stream()
                          .filter(
                              other ->
                                  other.name().equalsIgnoreCase(field.name())
                                      && from.field(other.name()) == null)
                          .findFirst());
      namesake.ifPresentOrElse(
          found -> byTargetId.put(found.fieldId(), field),
          () ->
              faults.add(
                  "column "
                      + source.findColumnName(field.fieldId())
                      + " was dropped from it, or renamed"));
    }
    return StructType.of(
        target.fields().stream()
            .map(
                field ->
                    byTargetId.containsKey(field.fieldId())
                        ? match(byTargetId.get(field.fieldId()), field)
                        : unset(field))
            .toList());
  }

  private NestedField match(NestedField from, NestedField target) {
    targetIds.put(from.fieldId(), target.fieldId());
    Type type = target.type();
    if (type instanceof StructType struct && from.type() instanceof StructType original) {
      type = match(original, struct);
    } else if (type instanceof ListType list && from.type() instanceof ListType original) {
      type =
          ListType.ofOptional(
              original.elementId(), match(original.fields().get(0), list.fields().get(0)).type());
    } else if (type instanceof MapType map && from.type() instanceof MapType original) {
      type =
          MapType.ofOptional(
              original.keyId(),
              original.valueId(),
              match(original.fields().get(0), map.fields().get(0)).type(),
              match(original.fields().get(1), map.fields().get(1)).type());
    } else if (!type.equals(from.type())
        && !(type.isPrimitiveType()
            && TypeUtil.isPromotionAllowed(from.type(), type.asPrimitiveType()))) {
      faults.add(
          "column %s is %s in it and %s in the source"
              .formatted(source.findColumnName(from.fieldId()), type, from.type()));
      return unset(target);
    }
    return NestedField.from(from).withName(target.name()).ofType(type).build();
  }

  private static NestedField unset(NestedField own) {
    return TypeUtil.assignIds(StructType.of(own), id -> UNUSED_IDS + id)
        .asStructType()
        .fields()
        .get(0);
  }
}
