package io.icewake.source.internal.keys;

import io.icewake.source.internal.base.Hold;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** Says which rows of one data file have given keys. It is to be closed after use. */
public final class KeyIndex implements AutoCloseable {
  private final List<Segment> segments;
  private final Hold hold;

  KeyIndex(List<Segment> segments, Hold hold) {
    this.segments = segments;
    this.hold = hold;
  }

  /**
   * Sets the position of every row that has one of the keys.
   *
   * @param passedOver keys that do not count. They are asked for when the first row is found.
   */
  public void find(KeyTable.View keys, Supplier<List<KeyTable.View>> passedOver, BitSet positions) {
    for (Segment segment : segments) {
      segment.find(
          keys,
          (code, bytes, from, to) -> {
            for (KeyTable.View others : passedOver.get()) {
              if (others.contains(code, bytes, from, to)) {
                return true;
              }
            }
            return false;
          },
          positions);
    }
  }

  @Override
  public void close() {
    hold.close();
  }
}
