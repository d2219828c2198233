package io.icewake.sink.internal.verify;

import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Pairs a replica's columns with its source's by name, as a query on both tables would. */
final class ColumnMatch {
  /** Added to the id of a column that only the replica has, it gives one that no source has. */
  private static final int UNUSED_IDS = 1_000_000_000;

  private final ExpectedRows claim;
  private final Schema source;
  private final Schema wanted;
  private final Map<Integer, Integer> targetIds = new HashMap<>();
  private final List<String> faults = new ArrayList<>();
  private final Schema projection;

  private ColumnMatch(ExpectedRows claim, Schema source) {
    this.claim = claim;
    this.source = source;
    List<String> typed = claim.list("icewake.columns");
    this.wanted =
        typed.isEmpty()
            ? source
            : TypeUtil.select(
                source,
                typed.stream().flatMap(name -> chosen(name).stream()).collect(Collectors.toSet()));
    this.projection =
        new Schema(match(wanted.asStruct(), claim.target().schema().asStruct()).fields());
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

  /** The replica's columns under the source's ids. Those that only it has read as unset. */
  Schema projection() {
    return projection;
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
    return !new ColumnMatch(claim, claim.source().schema())
        .wanted
        .asStruct()
        .equals(wanted.asStruct());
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

  /** The column of a typed name. If the replica lacks that, it may have followed a rename. */
  private Optional<Integer> chosen(String name) {
    List<Integer> bearers =
        Stream.concat(Stream.of(source), SourceSchemas.newestFirst(claim.source()))
            .flatMap(schema -> SourceSchemas.find(schema, name).stream())
            .map(NestedField::fieldId)
            .filter(id -> source.findField(id) != null)
            .toList();
    Set<String> held =
        claim.target().schema().idToName().values().stream()
            .map(column -> column.toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    return bearers.stream()
        .filter(id -> held.contains(source.findColumnName(id).toLowerCase(Locale.ROOT)))
        .findFirst()
        .or(() -> bearers.stream().findFirst());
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
