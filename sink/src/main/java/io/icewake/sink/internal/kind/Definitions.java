package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.BRANCH;
import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;

import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Turns the user's options into a definition, in the light of the one that the replica has. */
final class Definitions {
  private final Options options;
  private final Schema schema;
  private final @Nullable Definition stored;
  private final List<String> columns;

  Definitions(Options options, Schema schema, @Nullable Definition stored) {
    this.options = options;
    this.schema = schema;
    this.stored = stored;
    this.columns =
        options.get(COLUMNS).filter(names -> !names.equals(List.of("*"))).orElse(List.of());
  }

  /** Options that leave the rows as they are need not be repeated on each start. */
  Definition resolve(MarkedKind kind) {
    List<Integer> keyIds = kind.keyIds(options, schema, stored);
    Optional<RowFilter> typed = options.get(WHERE);
    StoredFilter filter = typed.map(this::filter).orElse(null);
    Optional<Definition> made = Optional.ofNullable(stored);
    Definition definition =
        new Definition(
            kind.mode(),
            keyIds,
            String.join(",", options.get(KEY).orElse(List.of())),
            columnIds(),
            String.join(",", columns),
            filter,
            filter == null ? "" : typed.orElseThrow().text(),
            options.get(PARTITION_BY).or(() -> made.map(Definition::partitionBy)).orElse(null),
            options
                .get(EQUALITY_DELETES)
                .map(EqualityDeleteHandling.RESOLVE::equals)
                .or(() -> made.map(Definition::resolvesDeletes))
                .orElse(false),
            options.get(FORMAT_VERSION).or(() -> made.map(Definition::formatVersion)).orElse(null),
            options.get(BRANCH).orElse(SnapshotRef.MAIN_BRANCH));
    Schema replicated = definition.project(schema);
    for (int id : keyIds) {

      if (replicated.findField(id) == null) {
        throw new Refusal(
            "%s leaves out the key column %s. Add it", COLUMNS, schema.findColumnName(id));
      }
    }
    return definition;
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
