package io.icewake.sink.internal.shape;

import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Phrase;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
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

  /**
   * Prepares for a schema of the source.
   *
   * @param since the source's schemas from the one that the replica last followed on
   * @param known what the same words meant then, if they are the replica's
   */
  public Selector(Schema schema, List<Schema> since, @Nullable Selection known) {
    this.schema = schema;
    this.since = since;
    this.known = known;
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
    if (known == null) {
      return List.of(field(item.text(), name));
    }
    return Stream.concat(Stream.of(schema), since.stream())
        .filter(each -> Columns.has(each, name))
        .map(each -> Columns.find(each, name).fieldId())
        .toList();
  }

  private int field(String item, String name) {
    NestedField column;
    try {
      column = Columns.find(schema, name);
    } catch (Refusal refusal) {
      throw item.equals(name)
          ? refusal
          : ColumnList.refusal(item, Phrase.of("%s", refusal.getMessage()));
    }
    if (schema.accessorForField(column.fieldId()) == null) {
      throw new Refusal(
          "Cannot select %s alone, as it lies in a list or a map. Select the whole column", name);
    }
    return column.fieldId();
  }
}
