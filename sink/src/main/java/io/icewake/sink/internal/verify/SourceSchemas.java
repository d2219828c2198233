package io.icewake.sink.internal.verify;

import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Finds columns in all the schemas that a table has had. */
final class SourceSchemas {
  private SourceSchemas() {}

  /** The current schema leads. */
  static Stream<Schema> newestFirst(Table table) {
    return Stream.concat(
        Stream.of(table.schema()),
        table.schemas().values().stream()
            .sorted(Comparator.comparing(Schema::schemaId).reversed()));
  }

  static Optional<NestedField> find(Schema schema, String typedName) {
    try {
      return Optional.of(Columns.find(schema, typedName));
    } catch (Refusal absent) {
      return Optional.empty();
    }
  }

  /** Adds the fields, each as the table last knew it, after those of its struct. */
  static Schema including(Schema schema, Table table, Collection<Integer> fieldIds) {
    StructType wide = schema.asStruct();
    for (int id : fieldIds) {
      Schema holder =
          newestFirst(table)
              .filter(candidate -> candidate.findField(id) != null)
              .findFirst()
              .orElseThrow(
                  () ->
                      new Refusal(
                          "Cannot read %s: an equality delete names field id %d, which none of its schemas has. Roll the table back to before it",
                          table.name(), id));
      wide = union(wide, TypeUtil.select(holder, Set.of(id)).asStruct());
    }
    return new Schema(wide.fields());
  }

  static StructType union(StructType first, StructType second) {
    List<NestedField> fields = new ArrayList<>();
    for (NestedField field : first.fields()) {
      NestedField other = second.field(field.fieldId());
      fields.add(
          other == null
              ? field
              : NestedField.from(field).ofType(wider(field.type(), other.type())).build());
    }
    for (NestedField field : second.fields()) {
      if (first.field(field.fieldId()) == null) {
        boolean taken = first.field(field.name()) != null;
        String name = taken ? field.name() + "_" + field.fieldId() : field.name();
        fields.add(NestedField.from(field).withName(name).asOptional().build());
      }
    }
    return StructType.of(fields);
  }

  private static Type wider(Type first, Type second) {
    if (first.isStructType()) {
      return union(first.asStructType(), second.asStructType());
    }
    return second.isPrimitiveType() && TypeUtil.isPromotionAllowed(first, second.asPrimitiveType())
        ? second
        : first;
  }
}
