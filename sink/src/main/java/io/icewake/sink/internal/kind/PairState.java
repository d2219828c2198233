package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.table.CommitStyle;
import io.icewake.source.internal.base.Options;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * One look at a source and its target. The tables do not move.
 *
 * @param laterSource looks at the source again
 * @param target null if it does not exist yet
 * @param style how the target's catalog takes commits
 * @param rescue the table that is to keep the target's diverged history, if it exists
 * @param resync whether the next commit is to replace whatever the target holds
 */
public record PairState(
    Table source,
    Supplier<Table> laterSource,
    @Nullable Table target,
    CommitStyle style,
    @Nullable Table rescue,
    Options options,
    boolean resync) {
  PairState withTarget(Table later) {
    return new PairState(source, laterSource, later, style, rescue, options, resync);
  }
}
