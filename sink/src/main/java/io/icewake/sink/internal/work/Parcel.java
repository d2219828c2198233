package io.icewake.sink.internal.work;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One piece on its way to a worker.
 *
 * @param table the source's name, for messages
 * @param receipt where its result is kept for a later attempt, if anywhere
 */
@SuppressWarnings("ArrayRecordComponent")
record Parcel(
    String table,
    byte[] envelope,
    byte[] content,
    PieceMemory memory,
    Duration stallTimeout,
    @Nullable String receipt)
    implements Serializable {}
