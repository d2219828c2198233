package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.BRANCH;
import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;

import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Phrase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * What a replica holds of its source. Columns are field ids of the source. The words that the user
 * typed are kept beside them, so that the same command still works after a column is renamed.
 *
 * @param typedKey empty if the key is the source's identifier fields
 * @param columnIds empty for all
 * @param formatVersion only if the user chose one
 */
public record Definition(
    Mode mode,
    List<Integer> keyIds,
    String typedKey,
    List<Integer> columnIds,
    String typedColumns,
    @Nullable StoredFilter filter,
    String typedFilter,
    @Nullable String partitionBy,
    boolean resolvesDeletes,
    @Nullable Integer formatVersion,
    String branch) {

  public Expression filterOver(Schema schema) {
    return filter == null ? Expressions.alwaysTrue() : filter.over(schema);
  }

  /** The replicated columns, in the order that they were asked for. */
  public Schema project(Schema schema) {
    if (columnIds.isEmpty()) {
      return schema;
    }
    Schema selected = TypeUtil.select(schema, Set.copyOf(columnIds));
    List<NestedField> columns = new ArrayList<>(selected.columns());
    columns.sort(Comparator.comparingInt(column -> columnIds.indexOf(column.fieldId())));
    boolean keepsIdentifier = selected.idToName().keySet().containsAll(schema.identifierFieldIds());
    return new Schema(columns, keepsIdentifier ? schema.identifierFieldIds() : Set.of());
  }

  /** Whether rows that were replicated under the other definition are right under this one. */
  boolean holdsSameRowsAs(Definition other) {
    return mode == other.mode
        && Set.copyOf(keyIds).equals(Set.copyOf(other.keyIds))
        && Objects.equals(filter, other.filter)
        && resolvesDeletes == other.resolvesDeletes;
  }

  public boolean isPartitionedAs(Definition other) {
    return squeezed(partitionBy).equals(squeezed(other.partitionBy));
  }

  /** The option by which the user asks for something else than the other definition, if any. */
  Optional<Phrase> optionDifferingFrom(Definition made) {
    if (!typedKey.equals(made.typedKey) && !Set.copyOf(keyIds).equals(Set.copyOf(made.keyIds))) {
      return given(KEY, made.typedKey.isEmpty() ? null : made.typedKey);
    }
    if (!typedColumns.equals(made.typedColumns)
        && !Set.copyOf(columnIds).equals(Set.copyOf(made.columnIds))) {
      return given(COLUMNS, made.columnIds.isEmpty() ? null : made.typedColumns);
    }
    if (!typedFilter.equals(made.typedFilter) && !Objects.equals(filter, made.filter)) {
      return given(WHERE, made.filter == null ? null : '"' + made.typedFilter + '"');
    }
    if (!isPartitionedAs(made)) {
      return given(PARTITION_BY, made.partitionBy == null ? null : '"' + made.partitionBy + '"');
    }
    if (resolvesDeletes != made.resolvesDeletes) {
      return given(EQUALITY_DELETES, made.resolvesDeletes ? "resolve" : "keep");
    }
    return branch.equals(made.branch) ? Optional.empty() : given(BRANCH, made.branch);
  }

  /** An option that narrows this replica and was not given again. Even a resync must not guess. */
  Optional<Phrase> optionLeftOutOf(Options options) {
    if (filter != null && !options.has(WHERE)) {
      return leftOut(WHERE, '"' + typedFilter + '"', "true");
    }
    if (!columnIds.isEmpty() && !options.has(COLUMNS)) {
      return leftOut(COLUMNS, typedColumns, "'*'");
    }
    return !options.has(BRANCH) && !branch.equals(SnapshotRef.MAIN_BRANCH)
        ? leftOut(BRANCH, branch, SnapshotRef.MAIN_BRANCH)
        : Optional.empty();
  }

  private static Optional<Phrase> given(OptionDef<?> option, @Nullable String value) {
    return Optional.of(
        value == null ? Phrase.of("no %s", option) : Phrase.of("%s", option.as(value)));
  }

  private static Optional<Phrase> leftOut(OptionDef<?> option, String value, String neutral) {
    return Optional.of(
        Phrase.of(
            "other options (%s). Give that again, or drop it with %s %s",
            option.as(value), RESYNC, option.as(neutral)));
  }

  private static String squeezed(@Nullable String text) {
    return text == null ? "" : text.replaceAll("\\s", "").toLowerCase(Locale.ROOT);
  }
}
