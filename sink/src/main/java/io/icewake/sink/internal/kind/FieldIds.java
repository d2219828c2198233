package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.shape.RowShaper;
import io.icewake.sink.internal.shape.Selection;
import io.icewake.source.internal.base.Columns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Which column of a target with ids of its own holds which column of the source, at any depth. The
 * hash of a column goes by the negative id that its {@link Selection} gives it.
 */
public record FieldIds(Map<Integer, Integer> targetBySource) {
  public static final String PROPERTY = "icewake.field-ids";

  // Above every id that a table assigns, and below the reserved ones.
  private static final int UNUSED_IDS = 1_000_000_000;

  public static FieldIds of(Map<String, String> targetProperties) {
    Map<Integer, Integer> ids = new TreeMap<>();
    Pattern.compile("(-?\\d+):(\\d+)")
        .matcher(targetProperties.getOrDefault(PROPERTY, ""))
        .results()
        .forEach(pair -> ids.put(Integer.valueOf(pair.group(1)), Integer.valueOf(pair.group(2))));
    return new FieldIds(ids);
  }

  public int targetId(int sourceId) {
    return Objects.requireNonNull(targetBySource.get(sourceId));
  }

  /**
   * The target's columns under the source's ids and with its defaults. Reading the source with it
   * gives rows in the target's layout, with null in the columns that only the target has.
   */
  public Schema inSourceIds(Schema target, Schema source) {
    Map<Integer, Integer> sourceByTarget = new HashMap<>();
    targetBySource.forEach((sourceId, targetId) -> sourceByTarget.put(targetId, sourceId));
    return new Schema(
        inSourceIds(target.asStruct(), sourceByTarget, source).asStructType().fields());
  }

  /** Makes some of the target's columns of the source's rows. */
  public RowShaper shaper(Schema target, Schema source, Definition definition) {
    Selection selection = definition.selection();
    return new RowShaper(
        source, selection, definition.maskKey(), inSourceIds(target, selection.project(source)));
  }

  public String encode() {
    return new TreeMap<>(targetBySource)
        .entrySet().stream()
            .map(pair -> pair.getKey() + ":" + pair.getValue())
            .collect(Collectors.joining(","));
  }

  private static Type inSourceIds(Type type, Map<Integer, Integer> sourceByTarget, Schema source) {
    if (!type.isNestedType()) {
      return type;
    }
    List<NestedField> fields = new ArrayList<>();
    for (NestedField field : type.asNestedType().fields()) {
      int id = sourceByTarget.getOrDefault(field.fieldId(), UNUSED_IDS + field.fieldId());
      NestedField original = source.findField(id);
      fields.add(
          NestedField.builder()
              .withId(id)
              .withName(field.name())
              .isOptional(field.isOptional())
              .ofType(inSourceIds(field.type(), sourceByTarget, source))
              .withInitialDefault(
                  original == null
                      ? field.initialDefaultLiteral()
                      : original.initialDefaultLiteral())
              .build());
    }
    return Columns.withFields(type, fields);
  }
}
