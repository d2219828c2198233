package io.icewake.sink.internal.shape;

import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Finds the source's fields for the words of {@code --columns}. Words that a replica was made with
 * keep their fields through a rename. A chosen column that the source drops is dropped, and
 * followed again if its name returns.
 */
public final class Selector {
  private final Schema schema;
  private final List<Schema> since;
  private final @Nullable Selection known;
  private final Function<String, List<Integer>> hidden;

  private Selector(
      Schema schema,
      List<Schema> since,
      @Nullable Selection known,
      Function<String, List<Integer>> hidden) {
    this.schema = schema;
    this.since = since;
    this.known = known;
    this.hidden = hidden;
  }

  /**
   * For new words. A name that stays in {@code EXCEPT} goes on hiding the fields that it hid.
   *
   * @param history all the source's schemas
   * @param before what the replica has held so far
   */
  public static Selector anew(Schema schema, Collection<Schema> history, Selection before) {
    return new Selector(
        schema,
        List.of(),
        null,
        name -> bearers(history.stream(), name).filter(before.exceptIds()::contains).toList());
  }

  /**
   * For the words that a replica has.
   *
   * @param known what the words meant in the schema of that id
   */
  public static Selector again(
      Schema schema, Collection<Schema> history, Selection known, int schemaId) {
    List<Schema> since =
        Stream.concat(
                Stream.of(schema), history.stream().filter(each -> each.schemaId() >= schemaId))
            .toList();
    return new Selector(
        schema,
        since,
        known,
        name ->
            Stream.concat(
                    bearers(since.stream(), name),
                    history.stream()
                        .filter(
                            old ->
                                Columns.has(old, name)
                                    && known
                                        .exceptIds()
                                        .contains(Columns.find(old, name).fieldId()))
                        .flatMap(old -> successors(old, Columns.find(old, name), since)))
                .toList());
  }

  public Selection select(List<String> typed) {
    if (typed.isEmpty()) {
      return Selection.ALL;
    }
    List<Pick> picks = new ArrayList<>();
    Set<Integer> exceptIds = new HashSet<>(known == null ? Set.of() : known.exceptIds());
    for (ColumnList.Item item : items(typed)) {
      if (item instanceof ColumnList.Named named) {
        picks.add(pick(named, picks.size()));
      } else if (item instanceof ColumnList.Star star) {
        if (picks.contains(Pick.ALL)) {
          throw ColumnList.refusal(
              star.text(),
              Phrase.of("* may stand only once. Name all that it leaves out in one EXCEPT"));
        }
        picks.add(Pick.ALL);
        star.except().forEach(name -> exceptIds.addAll(leftOut(star, name)));
      }
    }
    if (picks.equals(List.of(Pick.ALL)) && exceptIds.isEmpty()) {
      return Selection.ALL;
    }
    Selection selection = new Selection(List.copyOf(picks), Set.copyOf(exceptIds));
    if (!selection.isPlain() && selection.project(schema).columns().isEmpty()) {
      throw ColumnList.refusal(
          String.join(",", typed), Phrase.of("it leaves no column. Keep one at least"));
    }
    return selection;
  }

  private List<ColumnList.Item> items(List<String> typed) {
    // The name of a column that has since been renamed may look like an expression.
    boolean names = known != null && known.isPlain() && known.picks().size() == typed.size();
    return ColumnList.parse(
        typed,
        text ->
            names
                || (!text.equals("*")
                    && Stream.concat(Stream.of(schema), since.stream())
                        .anyMatch(each -> Columns.has(each, text))));
  }

  private Pick pick(ColumnList.Named item, int place) {
    Pick before = known == null || place >= known.picks().size() ? null : known.picks().get(place);
    if (before == null) {
      return new Pick(field(item.text(), item.name()), item.mask(), item.alias());
    }
    return schema.findField(before.sourceId()) != null
            || schema.findField(item.name().strip()) == null
        ? before
        : new Pick(field(item.text(), item.name()), before.mask(), before.alias());
  }

  /** Every field that has borne the name, so that no rename brings one in. */
  private List<Integer> leftOut(ColumnList.Star item, String name) {
    List<Integer> ids = new ArrayList<>(hidden.apply(name));
    if (known == null && (ids.isEmpty() || Columns.has(schema, name))) {
      ids.add(field(item.text(), name));
    }
    return ids;
  }

  /**
   * The fields that have taken a field's name in its struct, which may itself have been renamed.
   */
  private static Stream<Integer> successors(Schema old, NestedField field, List<Schema> later) {
    return TypeUtil.ancestorFields(old, field.fieldId()).stream()
        .limit(1)
        .flatMap(parent -> later.stream().map(each -> each.findType(parent.fieldId())))
        .flatMap(
            type -> type instanceof StructType struct ? struct.fields().stream() : Stream.empty())
        .filter(other -> other.name().equalsIgnoreCase(field.name()))
        .map(NestedField::fieldId);
  }

  private static Stream<Integer> bearers(Stream<Schema> schemas, String name) {
    return schemas
        .filter(each -> Columns.has(each, name))
        .map(each -> Columns.find(each, name).fieldId());
  }

  private int field(String item, String name) {
    NestedField column;
    try {
      column = Columns.find(schema, name);
    } catch (Refusal refusal) {
      throw ColumnList.refusal(item, Phrase.of("%s", refusal.getMessage()));
    }
    if (schema.accessorForField(column.fieldId()) == null) {
      throw new Refusal(
          "Cannot select %s alone, as it lies in a list or a map. Select the whole column", name);
    }
    return column.fieldId();
  }
}
