package io.icewake.source.internal.file;

import java.util.BitSet;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;

/**
 * Walks one column through those pages of a row group that hold wanted rows. Parquet's own reader
 * for this gives a wrong value when the last wanted row is the only one on its page.
 */
final class PageCursor {
  private final ColumnReader values;
  private final ColumnValues.Mover mover;
  private final OffsetIndex pages;
  private final BitSet wanted;
  private final long groupRows;
  private int page = -1;
  private long row;
  private long pageEnd;

  PageCursor(ColumnReader values, OffsetIndex pages, BitSet wanted, long groupRows) {
    this.values = values;
    this.mover = ColumnValues.mover(values.getDescriptor().getPrimitiveType());
    this.pages = pages;
    this.wanted = wanted;
    this.groupRows = groupRows;
  }

  /** Writes the values of a wanted row. Rows are asked for in order. */
  void copy(int position, ColumnWriteStore to) {

    ColumnWriter writer = to.getColumnWriter(values.getDescriptor());
    for (; row <= position; row++) {
      if (row == pageEnd) {
        nextPage();
      }
      do {
        mover.advance(values, row < position ? null : writer);
      } while (values.getCurrentRepetitionLevel() > 0);
    }
  }

  /** The pages without a wanted row were never fetched. */
  private void nextPage() {
    int next = wanted.nextSetBit((int) row);
    do {
      pageEnd = pages.getLastRowIndex(++page, groupRows) + 1;
    } while (pageEnd <= next);
    row = pages.getFirstRowIndex(page);
  }
}
