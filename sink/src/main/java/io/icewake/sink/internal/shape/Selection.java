package io.icewake.sink.internal.shape;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.icewake.source.internal.base.Phrase;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * The columns that a replica holds, by the source's field ids.
 *
 * @param picks empty for all columns as they are
 * @param exceptIds the fields that {@code *} leaves out
 */
public record Selection(List<Pick> picks, Set<Integer> exceptIds) implements Serializable {
  public static final Selection ALL = new Selection(List.of(), Set.of());

  /** A list of bare field ids is a selection too. */
  public static Selection decode(String picks, Collection<Integer> exceptIds) {
    return new Selection(
        picks.isEmpty() ? List.of() : Stream.of(picks.split(",")).map(Pick::decode).toList(),
        Set.copyOf(exceptIds));
  }

  public String encodePicks() {
    return picks.stream().map(Pick::encode).collect(joining(","));
  }

  public boolean isAll() {
    return picks.isEmpty();
  }

  /** Whether it only lists columns, as release 0.1.0 could. */
  public boolean isPlain() {
    return picks.stream().noneMatch(pick -> pick.isDerived() || pick.equals(Pick.ALL));
  }

  public boolean needsKey() {
    return picks.stream().anyMatch(pick -> pick.mask() == Mask.HMAC_SHA256);
  }

  /** Whether both give the same columns, in whatever order. */
  public boolean isLike(Selection other) {
    return hasPicksOf(other) && exceptIds.equals(other.exceptIds);
  }

  public boolean hasPicksOf(Selection other) {
    return Set.copyOf(picks).equals(Set.copyOf(other.picks));
  }

  /** What makes a top-level column of a projection, unless that is the source's as it is. */
  public Optional<Pick> derivation(int columnId) {
    return picks.stream()
        .filter(pick -> pick.isDerived() && pick.columnId() == columnId)
        .findFirst();
  }

  /** Whether a column of a projection holds the values of the source's field of that id. */
  public boolean isUnmasked(Schema projection, int columnId) {
    return columnId >= 0
        && projection.findField(columnId) != null
        && Stream.concat(
                Stream.of(projection.findField(columnId)),
                TypeUtil.ancestorFields(projection, columnId).stream())
            .noneMatch(field -> derivation(field.fieldId()).map(Pick::mask).isPresent());
  }

  /** The source's fields whose values it takes as they are. Structs hold none themselves. */
  public Set<Integer> clearIds(Schema source) {
    Stream<NestedField> renamed =
        picks.stream()
            .filter(pick -> pick.mask() == null)
            .flatMap(pick -> pick.column(source).stream());
    return Stream.concat(
            kept(source.asStruct(), isAll() || picks.contains(Pick.ALL)).stream(), renamed)
        .flatMap(Selection::leaves)
        .collect(toSet());
  }

  /** A column of a projection whose values differ wherever the source's field's do. */
  public Optional<Integer> standIn(Schema projection, int sourceId) {
    return isUnmasked(projection, sourceId)
        ? Optional.of(sourceId)
        : picks.stream()
            .filter(pick -> pick.isHashed() && pick.sourceId() == sourceId)
            .map(Pick::columnId)
            .findFirst();
  }

  /** Changes when the source's types do, if that gives old rows other hashes. */
  public String hashedForms(Schema source) {
    return picks.stream()
        .filter(pick -> pick.isHashed() && source.findField(pick.sourceId()) != null)
        .map(pick -> pick.sourceId() + ":" + Hasher.form(source.findType(pick.sourceId())))
        .sorted()
        .collect(joining(","));
  }

  /** The replicated columns, in the order that they were asked for. */
  public Schema project(Schema source) {
    if (isAll()) {
      return source;
    }
    List<NestedField> columns = new ArrayList<>(kept(source.asStruct(), picks.contains(Pick.ALL)));
    Map<Integer, Integer> places = new HashMap<>();
    for (int place = 0; place < picks.size(); place++) {
      Pick pick = picks.get(place);
      if (pick.equals(Pick.ALL)) {
        continue;
      }
      places.putIfAbsent(pick.columnId(), place);
      // A plain list has always had such structs first.
      if (!isPlain() && !pick.isDerived() && source.findField(pick.sourceId()) != null) {
        for (NestedField struct : TypeUtil.ancestorFields(source, pick.sourceId())) {
          places.putIfAbsent(struct.fieldId(), place);
        }
      }
    }
    picks.stream()
        .distinct()
        .forEach(
            pick -> pick.column(source).ifPresent(column -> add(column, pick, columns, source)));
    int rest = picks.indexOf(Pick.ALL);
    columns.sort(Comparator.comparingInt(column -> places.getOrDefault(column.fieldId(), rest)));
    Schema projection = new Schema(columns);
    Set<Integer> identifier =
        source.identifierFieldIds().stream()
            .flatMap(id -> standIn(projection, id).stream())
            .collect(toSet());
    return identifier.size() == source.identifierFieldIds().size()
        ? new Schema(columns, identifier)
        : projection;
  }

  private List<NestedField> kept(StructType struct, boolean byDefault) {
    List<NestedField> fields = new ArrayList<>();
    for (NestedField field : struct.fields()) {
      boolean wanted =
          picks.contains(new Pick(field.fieldId(), null, null))
              || (byDefault && !exceptIds.contains(field.fieldId()));
      if (field.type() instanceof StructType nested && !nested.fields().isEmpty()) {
        List<NestedField> inner = kept(nested, wanted);
        if (!inner.isEmpty()) {
          fields.add(NestedField.from(field).ofType(StructType.of(inner)).build());
        }
      } else if (wanted) {
        fields.add(field);
      }
    }
    return fields;
  }

  private static void add(NestedField column, Pick pick, List<NestedField> columns, Schema source) {
    String name = source.findColumnName(pick.sourceId());
    String item =
        (pick.mask() == null ? name : pick.mask() + "(" + name + ")")
            + (pick.alias() == null ? "" : " AS " + pick.alias());
    if (!Collections.disjoint(ids(List.of(column)), ids(columns))) {
      throw ColumnList.refusal(
          item,
          Phrase.of(
              "%s is taken twice. Name it once, and beside * write * EXCEPT (%s)", name, name));
    }
    if (columns.stream().anyMatch(other -> other.name().equalsIgnoreCase(column.name()))) {
      throw ColumnList.refusal(
          item,
          Phrase.of(
              "another column is named %s. Give another name after AS, or leave that one out",
              column.name()));
    }
    columns.add(column);
  }

  private static Stream<Integer> leaves(NestedField field) {
    return field.type() instanceof StructType struct
        ? struct.fields().stream().flatMap(Selection::leaves)
        : Stream.of(field.fieldId());
  }

  private static Set<Integer> ids(List<NestedField> columns) {
    return TypeUtil.indexById(StructType.of(columns)).keySet();
  }
}
