package io.icewake.sink.internal.work;

import io.icewake.serializers.internal.TaskOutput;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One planned window.
 *
 * @param files the source files that it copies or reads
 * @param changes turns what the workers wrote into what is committed
 */
public record WindowWork(
    WindowWriter writer, List<Piece> pieces, long files, Function<Written, FileChanges> changes) {

  /** The size that a piece is meant to have, in bytes of source files. */
  public static final long PIECE_BYTES = 128L << 20;

  /**
   * What one worker takes at a time.
   *
   * @param bytes of source files, by which progress is shown
   * @param home from {@link Homes#of}
   */
  public record Piece(long bytes, PieceMemory memory, int home, Consumer<TaskOutput> content) {
    public Piece(long bytes, PieceMemory memory, Consumer<TaskOutput> content) {
      this(bytes, memory, Homes.ANYWHERE, content);
    }
  }

  public long bytes() {
    return pieces.stream().mapToLong(Piece::bytes).sum();
  }
}
