package io.icewake.sink.internal.kind;

import io.icewake.source.internal.base.Options;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * One look at a source and its target. The tables do not move.
 *
 * @param target null if it does not exist yet
 * @param resync whether the next commit is to replace whatever the target holds
 */
public record PairState(Table source, @Nullable Table target, Options options, boolean resync) {}
