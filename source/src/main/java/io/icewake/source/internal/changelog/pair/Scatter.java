package io.icewake.source.internal.changelog.pair;

import io.icewake.source.internal.changelog.rows.Changes;
import io.icewake.source.internal.changelog.rows.Chunk;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.util.MathUtils;

/** Deals changes out by a hash into piles in state, each small enough to be worked on in memory. */
final class Scatter implements Changes.Visitor {
  private static final int ALL_BUFFERS_BYTES = 8 << 20;
  private static final int MIN_BUFFER_BYTES = 4 << 10;

  private final List<BucketBuffer> parts;
  private final List<Chunk.Builder> buffers;
  private final ToIntFunction<BinaryRowData> hash;
  private final int bufferBytes;

  Scatter(BucketBuffer whole, int partCount, ToIntFunction<BinaryRowData> hash) {
    this.parts = Stream.generate(whole::sibling).limit(partCount).toList();

    this.hash = hash;
    this.bufferBytes = Math.max(MIN_BUFFER_BYTES, ALL_BUFFERS_BYTES / Math.max(32, partCount));
    this.buffers =
        Stream.generate(() -> new Chunk.Builder(2 * bufferBytes)).limit(partCount).toList();
  }

  @Override
  public void visit(BinaryRowData row, boolean inserted) {
    // Mixed again, since the rows of a bucket agree in part of their hash.
    int part = MathUtils.murmurHash(hash.applyAsInt(row)) % parts.size();
    Chunk.Builder buffer = buffers.get(part);
    buffer.add(row, inserted);
    if (buffer.bytes() >= bufferBytes) {
      parts.get(part).add(buffer);
      parts.get(part).spill();
    }
  }

  /** Hands over one part after another, and leaves nothing in state. */
  void drain(Consumer<Changes> consumer) {
    for (int part = 0; part < parts.size(); part++) {
      BucketBuffer pile = parts.get(part);
      pile.add(buffers.get(part));
      consumer.accept(pile);
      pile.discard();
    }
  }
}
