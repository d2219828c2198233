package io.icewake.sink.internal.verify;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.icewake.sink.internal.shape.ColumnList;
import io.icewake.sink.internal.shape.Mask;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A replica's columns, made anew from the words that the user typed.
 *
 * @param plain the columns that keep their name and place
 * @param made the others, by their names in the replica
 */
record TypedColumns(Schema plain, Map<String, Made> made) {

  /** A top-level column that is made of a field of the source. */
  record Made(NestedField field, @Nullable Mask mask) {}

  static TypedColumns of(ExpectedRows claim, Schema source) {
    if (claim.marker().isEmpty()
        && claim.target().properties().containsKey("icewake.narrowed-by")) {
      return new TypedColumns(new Schema(), Map.of()); // It has had no commit, and holds no rows.
    }
    Reading reading = new Reading(claim, source);
    if (!claim.isReshaped() || !claim.marker().containsKey("icewake.columns")) {
      List<String> names = claim.list("icewake.columns");
      return new TypedColumns(
          names.isEmpty()
              ? source
              : TypeUtil.select(
                  source,
                  names.stream().flatMap(name -> reading.chosen(name).stream()).collect(toSet())),
          Map.of());
    }
    List<ColumnList.Item> items =
        ColumnList.parse(
            List.of(claim.marker().get("icewake.columns")),
            text -> !text.equals("*") && !reading.bearers(text).isEmpty());
    Set<Integer> except = reading.leftOut(items);
    Set<Integer> leaves = new HashSet<>();
    Map<String, Made> made = new LinkedHashMap<>();
    for (int place = 0; place < items.size(); place++) {
      if (items.get(place) instanceof ColumnList.Named item) {
        NestedField field = reading.meant(item.name(), place);
        if (field != null && item.alias() == null && item.mask() == null) {
          leaves(field, except).forEach(leaves::add);
        } else if (field != null) {
          made.put(requireNonNullElse(item.alias(), field.name()), new Made(field, item.mask()));
        }
      } else {
        leaves(source.asStruct(), except).forEach(leaves::add);
      }
    }
    return new TypedColumns(TypeUtil.select(source, leaves), made);
  }

  boolean isLike(TypedColumns other) {
    return plain.asStruct().equals(other.plain.asStruct()) && types().equals(other.types());
  }

  /** The ids of all but structs, which hold nothing themselves. */
  private static Stream<Integer> leaves(NestedField field, Set<Integer> except) {
    return field.type() instanceof StructType struct && !struct.fields().isEmpty()
        ? leaves(struct, except)
        : Stream.of(field.fieldId());
  }

  private static Stream<Integer> leaves(StructType struct, Set<Integer> except) {
    return struct.fields().stream()
        .filter(field -> !except.contains(field.fieldId()))
        .flatMap(field -> leaves(field, except));
  }

  private List<?> types() {
    return made.entrySet().stream()
        .map(
            each ->
                List.of(
                    each.getKey(), each.getValue().field.fieldId(), each.getValue().field.type()))
        .toList();
  }

  /** Finds the fields of one schema by the names that they have or have had. */
  private record Reading(ExpectedRows claim, Schema source) {
    List<Integer> bearers(String name) {
      return Stream.concat(Stream.of(source), SourceSchemas.newestFirst(claim.source()))
          .flatMap(schema -> SourceSchemas.find(schema, name).stream())
          .map(NestedField::fieldId)
          .distinct()
          .toList();
    }

    /** The column of a typed name. If the replica lacks that, it may have followed a rename. */
    Optional<Integer> chosen(String name) {
      List<Integer> bearers =
          bearers(name).stream().filter(id -> source.findField(id) != null).toList();
      return bearers.stream()
          .filter(this::isHeld)
          .findFirst()
          .or(() -> bearers.stream().findFirst());
    }

    /**
     * Where a name has passed from one column to another, only the marker can say which was meant.
     */
    @Nullable NestedField meant(String name, int place) {
      List<Integer> bearers = bearers(name);
      List<String> picks = claim.list("icewake.columns.ids");
      String named = place < picks.size() ? StringUtils.substringBefore(picks.get(place), ":") : "";
      return bearers.stream()
          .filter(id -> id.toString().equals(named))
          .findFirst()
          .or(() -> bearers.stream().findFirst())
          .map(source::findField)
          .orElse(null);
    }

    /** The columns that have those names, and those that the marker says have had them. */
    Set<Integer> leftOut(List<ColumnList.Item> items) {
      List<String> names =
          items.stream()
              .flatMap(
                  item ->
                      item instanceof ColumnList.Star star
                          ? star.except().stream()
                          : Stream.empty())
              .toList();
      return Stream.concat(
              names.stream()
                  .flatMap(name -> SourceSchemas.find(source, name).stream())
                  .map(NestedField::fieldId),
              claim.list("icewake.columns.except-ids").stream()
                  .map(Integer::valueOf)
                  .filter(id -> hasBorne(id, names)))
          .collect(toSet());
    }

    /** Its struct may have had another name. */
    private boolean hasBorne(int id, List<String> names) {
      return SourceSchemas.newestFirst(claim.source())
          .flatMap(schema -> Stream.ofNullable(schema.findField(id)))
          .anyMatch(
              field ->
                  names.stream()
                      .map(name -> StringUtils.strip(name, "`\"").toLowerCase(Locale.ROOT))
                      .anyMatch(name -> name.endsWith(field.name().toLowerCase(Locale.ROOT))));
    }

    private boolean isHeld(int id) {
      return claim.target().schema().idToName().values().stream()
          .anyMatch(source.findColumnName(id)::equalsIgnoreCase);
    }
  }
}
