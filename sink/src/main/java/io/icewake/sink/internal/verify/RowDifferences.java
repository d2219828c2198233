package io.icewake.sink.internal.verify;

import java.util.List;

/**
 * How the rows of a replica compare with those of its source.
 *
 * @param complete whether every difference was counted, rather than those in a part of the rows
 */
public record RowDifferences(Side source, Side target, boolean complete) {

  private static final Finding NOTHING = new Finding(0, List.of());

  /** For tables whose rows could not be read. */
  static final RowDifferences UNREAD =
      new RowDifferences(new Side(0, NOTHING, NOTHING), new Side(0, NOTHING, NOTHING), false);

  /** Rows or keys, each with how often it occurs, out of a total. */
  public record Finding(long total, List<Sample> samples) {}

  public record Sample(String text, long times) {}

  /**
   * One table's part.
   *
   * @param surplus the rows that the other table lacks
   */
  public record Side(long rows, Finding surplus, Finding duplicateKeys) {}

  public boolean isEqual() {
    return complete && source.surplus().total() == 0 && target.surplus().total() == 0;
  }
}
