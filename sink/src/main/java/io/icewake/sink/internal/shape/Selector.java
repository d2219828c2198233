package io.icewake.sink.internal.shape;

import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * Finds the source's fields for the words of {@code --columns}. Words that a replica was made with
 * keep their fields through a rename. A chosen column that the source drops is dropped, and
 * followed again if its name returns.
 */
public final class Selector {
  private final Schema schema;
  private final Collection<Schema> history;
  private final Selection before;

  /** The schemas that the replica's words have been through. Empty if these are other words. */
  private final List<Schema> since;

  private Selector(
      Schema schema, Collection<Schema> history, Selection before, List<Schema> since) {
    this.schema = schema;
    this.history = history;
    this.before = before;
    this.since = since;
  }

  /**
   * For new words. A name that stays in {@code EXCEPT} goes on hiding the fields that it hid.
   *
   * @param history all the source's schemas
   * @param before what the replica has held so far
   */
  public static Selector anew(Schema schema, Collection<Schema> history, Selection before) {
    return new Selector(schema, history, before, List.of());
  }

  /** For the words that a replica has, which meant that selection in the schema of that id. */
  public static Selector again(
      Schema schema, Collection<Schema> history, Selection before, int schemaId) {
    return new Selector(
        schema,
        history,
        before,
        Stream.concat(
                Stream.of(schema), history.stream().filter(each -> each.schemaId() >= schemaId))
            .toList());
  }

  public Selection select(List<String> typed) {
    if (typed.isEmpty()) {
      return Selection.ALL;
    }
    List<Pick> picks = new ArrayList<>();
    Set<Integer> exceptIds = new HashSet<>(isAgain() ? before.exceptIds() : Set.of());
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

  private boolean isAgain() {
    return !since.isEmpty();
  }

  private List<ColumnList.Item> items(List<String> typed) {
    // The name of a column that has since been renamed may look like an expression.
    boolean names = isAgain() && before.isPlain() && before.picks().size() == typed.size();
    return ColumnList.parse(
        typed,
        text ->
            names
                || (!text.equals("*")
                    && (Columns.has(schema, text)
                        || since.stream().anyMatch(each -> Columns.has(each, text)))));
  }

  private Pick pick(ColumnList.Named item, int place) {
    if (!isAgain() || place >= before.picks().size()) {
      return new Pick(field(item.text(), item.name()), item.mask(), item.alias());
    }
    Pick known = before.picks().get(place);
    return schema.findField(known.sourceId()) != null
            || schema.findField(item.name().strip()) == null
        ? known
        : new Pick(field(item.text(), item.name()), known.mask(), known.alias());
  }

  /** Every field that has borne the name since it was given, so that no rename brings one in. */
  private List<Integer> leftOut(ColumnList.Star item, String name) {
    List<Integer> ids =
        new ArrayList<>(bearers(name, history).filter(before.exceptIds()::contains).toList());
    bearers(name, since).forEach(ids::add);
    if (Columns.has(schema, name) || (ids.isEmpty() && !isAgain())) {
      ids.add(field(item.text(), name));
    }
    return ids;
  }

  /** The fields of that name in some schemas, also in a struct that has itself been renamed. */
  private Stream<Integer> bearers(String name, Collection<Schema> schemas) {
    List<NestedField> fields = new ArrayList<>();
    schemas.stream()
        .filter(each -> Columns.has(each, name))
        .forEach(each -> fields.add(Columns.find(each, name)));
    for (Schema old : history) {
      NestedField hidden = Columns.has(old, name) ? Columns.find(old, name) : null;
      if (hidden != null && before.exceptIds().contains(hidden.fieldId())) {
        schemas.forEach(each -> namesake(old, hidden, each).ifPresent(fields::add));
      }
    }
    return fields.stream().map(NestedField::fieldId);
  }

  /** What has a nested field's name in the same struct of another schema. */
  private static Optional<NestedField> namesake(Schema old, NestedField field, Schema other) {
    List<NestedField> parents = TypeUtil.ancestorFields(old, field.fieldId());
    return !parents.isEmpty()
            && other.findType(parents.get(0).fieldId()) instanceof StructType struct
        ? Columns.child(struct, field.name())
        : Optional.empty();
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
          "Cannot name %s alone in %s, as it lies in a list or a map. Name the whole column",
          name, ColumnList.OPTION);
    }
    return column.fieldId();
  }
}
