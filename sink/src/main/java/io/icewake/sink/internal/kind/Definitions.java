package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.BRANCH;
import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.MASK_KEY_ENV;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.sink.internal.shape.MaskKey;
import io.icewake.sink.internal.shape.Selection;
import io.icewake.sink.internal.shape.Selector;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** Turns the user's options into a definition, in the light of the one that the replica has. */
final class Definitions {
  private final PairState tables;
  private final Options options;
  private final Schema schema;
  private final @Nullable Marker marker;
  private final @Nullable Definition stored;
  private final List<String> columns;

  Definitions(PairState tables, Schema schema, @Nullable Marker marker) {
    this.tables = tables;
    this.options = tables.options();
    this.schema = schema;
    this.marker = marker;
    this.stored = marker == null ? null : marker.definition();
    this.columns =
        options.get(COLUMNS).filter(names -> !names.equals(List.of("*"))).orElse(List.of());
  }

  /** Options that leave the rows as they are need not be repeated on each start. */
  Definition resolve(MarkedKind kind) {
    List<Integer> keyIds = kind.keyIds(options, schema, stored);
    Optional<RowFilter> typed = options.get(WHERE);
    StoredFilter filter = typed.map(this::filter).orElse(null);
    Selection selection = selection();
    checkKey(keyIds, selection);
    boolean inParts = kind.writesParts(tables, filter != null || !selection.isAll());
    Optional<Definition> made = Optional.ofNullable(stored);
    return new Definition(
        kind.mode(),
        keyIds,
        String.join(",", options.get(KEY).orElse(List.of())),
        selection,
        selection.isAll() ? "" : String.join(",", columns),
        maskKey(selection),
        filter,
        filter == null ? "" : typed.orElseThrow().text(),
        options.get(PARTITION_BY).or(() -> made.map(Definition::partitionBy)).orElse(null),
        inParts
            || options
                .get(EQUALITY_DELETES)
                .map(EqualityDeleteHandling.RESOLVE::equals)
                .or(() -> made.map(Definition::resolvesDeletes))
                .orElse(false),
        inParts,
        options.get(FORMAT_VERSION).or(() -> made.map(Definition::formatVersion)).orElse(null),
        options.get(BRANCH).orElse(SnapshotRef.MAIN_BRANCH));
  }

  private Selection selection() {
    if (stored == null || !stored.typedColumns().equals(String.join(",", columns))) {
      return new Selector(schema, List.of(), null).select(columns);
    }
    int followed = requireNonNullElse(requireNonNull(marker).schemaId(), schema.schemaId());
    List<Schema> since =
        tables.source().schemas().values().stream()
            .filter(each -> each.schemaId() >= followed)
            .toList();
    return new Selector(schema, since, stored.selection()).select(columns);
  }

  private void checkKey(List<Integer> keyIds, Selection selection) {
    Schema replicated = selection.project(schema);
    for (int id : keyIds) {
      if (selection.standIn(replicated, id).isEmpty()) {
        throw new Refusal(
            "%s leaves out the key column %s. Add it, or use %s, which needs no key",
            COLUMNS, schema.findColumnName(id), MODE.as(Mode.FILES));
      }
    }
  }

  private @Nullable MaskKey maskKey(Selection selection) {
    if (selection.needsKey()) {
      return MaskKey.find(options, stored == null ? null : stored.maskKey());
    } else if (options.has(MASK_KEY_ENV)) {
      throw new Refusal(
          "%s is for hmac_sha256, which %s does not use. Use that mask, or leave the option out",
          MASK_KEY_ENV, COLUMNS);
    }
    return null;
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
