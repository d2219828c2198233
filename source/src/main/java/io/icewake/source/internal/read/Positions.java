package io.icewake.source.internal.read;

import java.util.BitSet;
import java.util.OptionalLong;

/** A set of row positions in one file. */
final class Positions {
  static final long NONE = Long.MAX_VALUE;

  private final BitSet bits;
  private final boolean inverted;

  private Positions(BitSet bits, boolean inverted) {
    this.bits = bits;
    this.inverted = inverted;
  }

  static Positions all() {
    return allBut(new BitSet());
  }

  static Positions allBut(BitSet bits) {
    return new Positions(bits, true);
  }

  static Positions only(BitSet bits) {
    return new Positions(bits, false);
  }

  boolean isAll() {
    return inverted && bits.isEmpty();
  }

  boolean isEmpty() {
    return !inverted && bits.isEmpty();
  }

  boolean has(int position) {
    return bits.get(position) != inverted;
  }

  /** Nothing if it is all rows but some. */
  OptionalLong count() {
    return inverted ? OptionalLong.empty() : OptionalLong.of(bits.cardinality());
  }

  /** Those from one position up to another. */
  BitSet within(long from, long to) {
    BitSet rows = toBits((int) to).get(0, (int) to);
    rows.clear(0, (int) from);
    return rows;
  }

  /** Those of a file with so many rows. */
  BitSet toBits(int rows) {
    if (!inverted) {
      return bits;
    }
    BitSet rest = new BitSet(rows);
    rest.set(0, rows);
    rest.andNot(bits);
    return rest;
  }

  /** The first position in the set that is not below {@code from}, or {@link #NONE}. */
  long next(long from) {
    return inverted ? nextClear(from) : nextSet(from);
  }

  /** Whether at least {@code length} positions in a row are absent between two positions. */
  boolean hasGap(long from, long to, long length) {
    for (long gap = nextAbsent(from); gap < to; ) {
      long end = Math.min(next(gap), to);
      if (end - gap >= length) {
        return true;
      }
      gap = end == to ? to : nextAbsent(end);
    }
    return false;
  }

  private long nextAbsent(long from) {
    return inverted ? nextSet(from) : nextClear(from);
  }

  private long nextSet(long from) {
    int found = from > Integer.MAX_VALUE ? -1 : bits.nextSetBit((int) from);
    return found < 0 ? NONE : found;
  }

  private long nextClear(long from) {
    return from > Integer.MAX_VALUE ? from : bits.nextClearBit((int) from);
  }
}
