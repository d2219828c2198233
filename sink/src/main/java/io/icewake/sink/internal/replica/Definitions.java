package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Turns the user's options into a definition, in the light of the one that the replica has. */
final class Definitions {
  private final ReplicaOptions options;
  private final Schema schema;
  private final @Nullable Definition stored;
  private final List<String> columns;

  Definitions(ReplicaOptions options, Schema schema, @Nullable Definition stored) {
    this.options = options;
    this.schema = schema;
    this.stored = stored;
    this.columns = options.columns().equals(List.of("*")) ? List.of() : options.columns();
  }

  /** Options that leave the rows as they are need not be repeated on each start. */
  Definition resolve(Mode mode) {
    List<Integer> keyIds = mode == Mode.ROWS ? keyIds() : List.of();
    RowFilter typed = options.filter();
    StoredFilter filter = typed == null ? null : filter(typed);
    boolean inherits = stored != null && stored.mode() == mode;
    Definition definition =
        new Definition(
            mode,
            keyIds,
            String.join(",", options.key()),
            columnIds(),
            String.join(",", columns),
            filter,
            typed == null || filter == null ? "" : typed.text(),
            options.partitionBy() == null && stored != null
                ? stored.partitionBy()
                : options.partitionBy(),
            options.equalityDeletes() == null
                ? inherits && Objects.requireNonNull(stored).resolvesDeletes()
                : options.equalityDeletes() == ReplicaOptions.EqualityDeletes.RESOLVE,
            options.formatVersion() == null && stored != null
                ? stored.formatVersion()
                : options.formatVersion(),
            Objects.requireNonNullElse(options.branch(), SnapshotRef.MAIN_BRANCH));
    Schema replicated = definition.project(schema);
    for (int id : keyIds) {
      Type.TypeID type = schema.findType(id).typeId();
      if (type == Type.TypeID.FLOAT || type == Type.TypeID.DOUBLE) {
        throw new Refusal(
            "Column %s cannot be part of a key: the table spec forbids deletes by a %s. Choose another --key, or use --mode files",
            schema.findColumnName(id), schema.findType(id));
      }
      if (replicated.findField(id) == null) {
        throw new Refusal(
            "--columns leaves out the key column %s. Add it", schema.findColumnName(id));
      }
    }
    return definition;
  }

  private List<Integer> keyIds() {
    boolean storedFits =
        stored != null
            && !stored.keyIds().isEmpty()
            && schema.idToName().keySet().containsAll(stored.keyIds());
    if (options.key().isEmpty()) {
      if (!schema.identifierFieldIds().isEmpty()) {
        return schema.identifierFieldIds().stream().sorted().toList();
      }
      if (!storedFits) {
        throw new Refusal(
            "Rows mode needs a key, and the source has no identifier fields. Name the key's columns with --key, or use --mode files");
      }
    } else if (!storedFits
        || !Objects.requireNonNull(stored).typedKey().equals(String.join(",", options.key()))) {
      return options.key().stream().map(this::keyColumnId).distinct().toList();
    }
    return Objects.requireNonNull(stored).keyIds();
  }

  private int keyColumnId(String name) {
    NestedField column = Columns.find(schema, name);
    Type.TypeID type = column.type().typeId();
    if (!column.type().isPrimitiveType()
        || type == Type.TypeID.UNKNOWN
        || schema.accessorForField(column.fieldId()) == null) {
      throw new Refusal(
          "Column %s cannot be part of a key: choose columns of primitive types, outside lists and maps",
          name);
    }
    return column.fieldId();
  }

  /** A chosen column that the source drops is dropped, and followed again if its name returns. */
  private List<Integer> columnIds() {
    boolean same = stored != null && stored.typedColumns().equals(String.join(",", columns));
    List<Integer> ids = new ArrayList<>();
    for (String name : columns) {
      Integer known = same ? Objects.requireNonNull(stored).columnIds().get(ids.size()) : null;
      if (known != null
          && (schema.findField(known) != null || schema.findField(name.strip()) == null)) {
        ids.add(known);
        continue;
      }
      NestedField column = Columns.find(schema, name);
      if (schema.accessorForField(column.fieldId()) == null) {
        throw new Refusal(
            "Cannot select %s alone, as it lies in a list or a map. Select the whole column", name);
      }
      ids.add(column.fieldId());
    }
    return ids;
  }

  /** Null for one that keeps every row. */
  private @Nullable StoredFilter filter(RowFilter filter) {
    StoredFilter known =
        stored != null && stored.typedFilter().equals(filter.text()) ? stored.filter() : null;
    if (known != null && known.fits(schema)) {
      return known;
    }
    Expression resolved = filter.resolve(schema);
    return resolved.op() == Expression.Operation.TRUE ? null : StoredFilter.of(resolved, schema);
  }
}
