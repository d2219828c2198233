package io.icewake.source.internal.base;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Finds columns by the names that people type. */
public final class Columns {
  private Columns() {}

  /** The column of that name, or else the only one that differs from it in case alone. */
  public static NestedField find(Schema schema, String typedName) {
    return find(schema, typedName, Phrase.of(""));
  }

  /** The same, with words to follow the list of columns if there is none of that name. */
  public static NestedField find(Schema schema, String typedName, Phrase hint) {
    NestedField exact = typedName.isEmpty() ? null : schema.findField(typedName);
    if (exact != null) {
      return exact;
    }
    String name = unquoted(typedName);
    Map<String, Integer> ids = TypeUtil.indexByName(schema.asStruct());
    List<String> matches =
        ids.containsKey(name)
            ? List.of(name)
            : ids.keySet().stream().filter(name::equalsIgnoreCase).sorted().toList();
    if (matches.size() > 1) {
      throw new Refusal(
          "Column '%s' is ambiguous: write one of %s", name, String.join(", ", matches));
    }
    if (matches.isEmpty()) {
      throw new Refusal(
          "Cannot find column '%s': the columns are %s%s",
          name,
          schema.columns().stream().map(NestedField::name).collect(Collectors.joining(", ")),
          hint);
    }
    return schema.findField(matches.get(0));
  }

  /** Whether the words name a column, or several that differ in case alone. */
  public static boolean has(Schema schema, String typedName) {
    String name = unquoted(typedName);
    return !name.isEmpty()
        && (schema.findField(typedName) != null
            || TypeUtil.indexByName(schema.asStruct()).keySet().stream()
                .anyMatch(name::equalsIgnoreCase));
  }

  /** A struct's own field of that name, or else the first that differs from it in case alone. */
  public static Optional<NestedField> child(StructType struct, String name) {
    return Optional.ofNullable(struct.field(name))
        .or(
            () ->
                struct.fields().stream()
                    .filter(other -> other.name().equalsIgnoreCase(name))
                    .findFirst());
  }

  /** A struct, list or map like the given one, of other fields. */
  public static Type withFields(Type nested, List<NestedField> fields) {
    if (nested.isStructType()) {
      return StructType.of(fields);
    }
    NestedField last = fields.get(fields.size() - 1);
    if (nested.isListType()) {
      return last.isOptional()
          ? ListType.ofOptional(last.fieldId(), last.type())
          : ListType.ofRequired(last.fieldId(), last.type());
    }
    NestedField key = fields.get(0);
    return last.isOptional()
        ? MapType.ofOptional(key.fieldId(), last.fieldId(), key.type(), last.type())
        : MapType.ofRequired(key.fieldId(), last.fieldId(), key.type(), last.type());
  }

  private static String unquoted(String typedName) {
    return typedName.strip().replaceFirst("^([\"`])(.*)\\1$", "$2");
  }
}
