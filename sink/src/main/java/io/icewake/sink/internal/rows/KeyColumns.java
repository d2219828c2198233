package io.icewake.sink.internal.rows;

import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;

import io.icewake.sink.internal.kind.Definition;
import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds the key of a rows-mode replica. */
final class KeyColumns {
  private KeyColumns() {}

  /** The same words keep their meaning after a column is renamed. */
  static List<Integer> of(List<String> names, Schema schema, @Nullable Definition stored) {
    Optional<Definition> fitting =
        Optional.ofNullable(stored)
            .filter(
                made ->
                    !made.keyIds().isEmpty()
                        && schema.idToName().keySet().containsAll(made.keyIds()));
    List<Integer> ids;
    if (!names.isEmpty()) {
      ids =
          fitting
              .filter(made -> made.typedKey().equals(String.join(",", names)))
              .map(Definition::keyIds)
              .orElseGet(
                  () -> names.stream().map(name -> columnId(schema, name)).distinct().toList());
    } else if (!schema.identifierFieldIds().isEmpty()) {
      ids = schema.identifierFieldIds().stream().sorted().toList();
    } else {
      ids =
          fitting
              .map(Definition::keyIds)
              .orElseThrow(
                  () ->
                      new Refusal(
                          "Rows mode needs a key, and the source has no identifier fields. Name the key's columns with %s, or use %s",
                          KEY, MODE.as(Mode.FILES)));
    }
    ids.forEach(id -> checkType(schema, id));
    return ids;
  }

  private static int columnId(Schema schema, String name) {
    NestedField column = Columns.find(schema, name);
    if (!column.type().isPrimitiveType()
        || column.type().typeId() == Type.TypeID.UNKNOWN
        || schema.accessorForField(column.fieldId()) == null) {
      throw new Refusal(
          "Column %s cannot be part of a key: choose columns of primitive types, outside lists and maps",
          name);
    }
    return column.fieldId();
  }

  private static void checkType(Schema schema, int id) {
    Type type = schema.findType(id);
    if (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
      throw new Refusal(
          "Column %s cannot be part of a key: the table spec forbids deletes by a %s. Choose another %s, or use %s",
          schema.findColumnName(id), type, KEY, MODE.as(Mode.FILES));
    }
  }
}
