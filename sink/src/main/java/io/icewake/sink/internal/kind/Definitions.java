package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.BRANCH;
import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.MASK_KEY_ENV;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;
import static java.util.Objects.requireNonNullElse;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.sink.internal.shape.MaskKey;
import io.icewake.sink.internal.shape.Pick;
import io.icewake.sink.internal.shape.Selection;
import io.icewake.sink.internal.shape.Selector;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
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
    KnownColumns known =
        marker != null
            ? KnownColumns.of(marker)
            : Optional.ofNullable(tables.target())
                .flatMap(RoleProperties::knownColumns)
                .orElse(null);
    Collection<Schema> history = tables.source().schemas().values();
    if (known == null || !known.wordsHash().equals(OwnNames.hash(String.join(",", columns)))) {
      return Selector.anew(schema, history, known == null ? Selection.ALL : known.selection())
          .select(columns);
    }
    Selection selection =
        Selector.again(
                schema,
                history,
                known.selection(),
                requireNonNullElse(known.schemaId(), schema.schemaId()))
            .select(columns);
    Table target = tables.target();
    if (!tables.resync() && target != null && RoleProperties.isReshaped(target.properties())) {
      checkReturns(selection, known.selection(), history);
    }
    return selection;
  }

  /** A name may pass to a new column by itself. One that had another name may have been hidden. */
  private void checkReturns(Selection selection, Selection before, Collection<Schema> history) {
    for (Pick pick : selection.picks()) {
      if (pick.mask() != null || before.picks().contains(pick)) {
        continue;
      }
      String name = schema.findColumnName(pick.sourceId());
      for (Schema old : history) {
        String former = old.findColumnName(pick.sourceId());
        if (former != null && !former.equals(name)) {
          throw new Refusal(
              "%s lists %s, which in the source is now a column that was named %s. To take that, run with %s",
              COLUMNS, name, former, RESYNC);
        }
      }
    }
  }

  private void checkKey(List<Integer> keyIds, Selection selection) {
    Schema replicated = selection.project(schema);
    for (int id : keyIds) {
      if (selection.standIn(replicated, id).isEmpty()) {
        throw new Refusal(
            "%s leaves out the key column %s. Take it as it is or hashed, or use %s, which needs no key",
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
        stored == null
            ? meantBefore(filter)
            : stored.typedFilter().equals(filter.text()) ? stored.filter() : null;
    if (known != null && known.fits(schema)) {
      return known;
    }
    Expression resolved;
    try {
      resolved = filter.resolve(schema);
    } catch (Refusal refusal) {
      throw known == null
          ? refusal
          : new Refusal(
              "The source has dropped a column of %s. Give another filter, with %s",
              WHERE.as('"' + filter.text() + '"'), RESYNC);
    }
    return resolved.op() == Expression.Operation.TRUE ? null : StoredFilter.of(resolved, schema);
  }

  /**
   * Without a marker: the reading of the words in some schema that the target's properties know.
   */
  private @Nullable StoredFilter meantBefore(RowFilter filter) {
    Table target = tables.target();
    if (target == null || !RoleProperties.isReshaped(target.properties())) {
      return null;
    }
    for (Schema earlier : tables.source().schemas().values()) {
      try {
        StoredFilter reading = StoredFilter.of(filter.resolve(earlier), earlier);
        if (RoleProperties.hasFilter(target, reading)) {
          return reading;
        }
      } catch (Refusal | ValidationException unfit) {
        // The words were not for this schema.
      }
    }
    return null;
  }
}
