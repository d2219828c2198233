package io.icewake.sink.internal.kind;

import static io.icewake.sink.internal.options.ReplicaOptions.BRANCH;
import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.shape.MaskKey;
import io.icewake.sink.internal.shape.Selection;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Phrase;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * What a replica holds of its source. Columns are field ids of the source. The words that the user
 * typed are kept beside them, so that the same command still works after a column is renamed.
 *
 * @param typedKey empty if the key is the source's identifier fields
 * @param inParts whether files mode reshapes each file, instead of copying it
 * @param formatVersion only if the user chose one
 */
public record Definition(
    Mode mode,
    List<Integer> keyIds,
    String typedKey,
    Selection selection,
    String typedColumns,
    @Nullable MaskKey maskKey,
    @Nullable StoredFilter filter,
    String typedFilter,
    @Nullable String partitionBy,
    boolean resolvesDeletes,
    boolean inParts,
    @Nullable Integer formatVersion,
    String branch) {

  public Expression filterOver(Schema schema) {
    return filter == null ? Expressions.alwaysTrue() : filter.over(schema);
  }

  /** Whether it goes beyond release 0.1.0, which would fill such a replica with the wrong data. */
  public boolean reshapes() {
    return inParts || !selection.isPlain();
  }

  /** The options that keep something from the replica. */
  List<OptionDef<?>> narrowingOptions() {
    return Stream.<OptionDef<?>>of(WHERE, COLUMNS)
        .filter(option -> option.equals(WHERE) ? filter != null : !selection.isAll())
        .toList();
  }

  /** Whether files that were written under the other may hold what this one leaves out. */
  boolean mayBeNarrowerThan(Definition other) {
    return (filter != null && !filter.equals(other.filter))
        || (!selection.isAll() && !(selection.isLike(other.selection) && hasKeyOf(other)));
  }

  /** Whether rows that were replicated under the other definition are right under this one. */
  boolean holdsSameRowsAs(Definition other) {
    return mode == other.mode
        && Set.copyOf(keyIds).equals(Set.copyOf(other.keyIds))
        && Objects.equals(filter, other.filter)
        && resolvesDeletes == other.resolvesDeletes
        && inParts == other.inParts
        && hasKeyOf(other)
        && (selection.hasPicksOf(other.selection) || !(reshapes() || other.reshapes()));
  }

  public boolean isPartitionedAs(Definition other) {
    return squeezed(partitionBy).equals(squeezed(other.partitionBy));
  }

  /** The option by which the user asks for something else than the other definition, if any. */
  Optional<Phrase> optionDifferingFrom(Definition made) {
    if (!typedKey.equals(made.typedKey) && !Set.copyOf(keyIds).equals(Set.copyOf(made.keyIds))) {
      return given(KEY, made.typedKey.isEmpty() ? null : made.typedKey);
    }
    if (!typedColumns.equals(made.typedColumns) && !selection.isLike(made.selection)) {
      return given(COLUMNS, made.selection.isAll() ? null : made.shownColumns());
    }

    if (!typedFilter.equals(made.typedFilter) && !Objects.equals(filter, made.filter)) {
      return given(WHERE, made.filter == null ? null : '"' + made.typedFilter + '"');
    }
    if (!isPartitionedAs(made)) {
      return given(PARTITION_BY, made.partitionBy == null ? null : '"' + made.partitionBy + '"');
    }
    if (inParts != made.inParts) {
      return Optional.of(Phrase.of("plain copies, with no reshaping"));
    }
    if (resolvesDeletes != made.resolvesDeletes) {
      return given(EQUALITY_DELETES, made.resolvesDeletes ? "resolve" : "keep");
    }
    return branch.equals(made.branch) ? Optional.empty() : given(BRANCH, made.branch);
  }

  /** An option that narrows this replica and was not given again. Even a resync must not guess. */
  Optional<Phrase> optionLeftOutOf(Options options) {
    if (narrowingOptions().size() > 1
        && !options.has(WHERE)
        && !options.has(COLUMNS)
        && reshapes()) {
      return Optional.of(
          Phrase.of(
              "other options (%s %s). Give those again",
              WHERE.as('"' + typedFilter + '"'), COLUMNS.as(shownColumns())));
    }
    if (filter != null && !options.has(WHERE)) {
      return leftOut(WHERE, '"' + typedFilter + '"', "true");
    }
    if (!selection.isAll() && !options.has(COLUMNS)) {
      return leftOut(COLUMNS, shownColumns(), "'*'");
    }
    return !options.has(BRANCH) && !branch.equals(SnapshotRef.MAIN_BRANCH)
        ? leftOut(BRANCH, branch, SnapshotRef.MAIN_BRANCH)
        : Optional.empty();
  }

  boolean hasKeyOf(Definition other) {
    return maskKey == null
        || other.maskKey == null
        || maskKey.fingerprint().equals(other.maskKey.fingerprint());
  }

  private String shownColumns() {
    return selection.isPlain() ? typedColumns : "'" + typedColumns + "'";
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

  public static String squeezed(@Nullable String text) {
    return text == null ? "" : text.replaceAll("\\s", "").toLowerCase(Locale.ROOT);
  }
}
