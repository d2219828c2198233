package io.icewake.source.internal.read;

import io.icewake.source.internal.file.ReadFailure;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.jspecify.annotations.Nullable;

/** Walks the wanted rows of one file. A row is valid until the next call on the cursor. */
final class RowCursor<T> implements CloseableIterator<T> {
  private static final int INTERRUPT_CHECK_MASK = 0xFFFF;

  private final ContentFile<?> file;
  private final Iterator<RowGroups.Run> runs;
  private final Positions wanted;
  private final Function<ByteRange, CloseableIterable<T>> opener;
  private final @Nullable ToLongFunction<T> storedPosition;

  private CloseableIterable<T> source = CloseableIterable.empty();
  private Iterator<T> rows = Collections.emptyIterator();
  private long position = -1;
  private long runEnd;
  private @Nullable T ready;

  /** Counts rows to know their positions, unless the reader may skip some and so must tell. */
  RowCursor(
      ContentFile<?> file,
      List<RowGroups.Run> runs,
      Positions wanted,
      Function<ByteRange, CloseableIterable<T>> opener,
      @Nullable ToLongFunction<T> storedPosition) {
    this.file = file;
    this.runs = runs.iterator();
    this.wanted = wanted;
    this.opener = opener;
    this.storedPosition = storedPosition;
  }

  /** The position of the row that {@link #next} has just returned. */
  long position() {
    return position;
  }

  @Override
  public boolean hasNext() {
    if (ready == null) {
      try {
        ready = nextInRun();
        while (ready == null && openNextRun()) {
          ready = nextInRun();
        }
      } catch (RuntimeException e) {
        throw ReadFailure.naming(file.location(), e);
      }
    }
    return ready != null;
  }

  @Override
  public T next() {
    T row = hasNext() ? ready : null;
    if (row == null) {
      throw new NoSuchElementException();
    }
    ready = null;
    return row;
  }

  @Override
  public void close() {
    CloseableIterable<T> open = source;
    source = CloseableIterable.empty();
    rows = Collections.emptyIterator();
    runEnd = 0;
    try {
      open.close();
    } catch (IOException e) {
      throw ReadFailure.naming(file.location(), e);
    }
  }

  private @Nullable T nextInRun() {
    long target = wanted.next(position + 1);
    while ((target < runEnd || wanted.isAll()) && rows.hasNext()) {
      T row = rows.next();
      position = storedPosition == null ? position + 1 : storedPosition.applyAsLong(row);
      if ((position & INTERRUPT_CHECK_MASK) == INTERRUPT_CHECK_MASK
          && Thread.currentThread().isInterrupted()) {
        throw new ReadFailure(file.location(), "interrupted");
      }
      if (position > target) {
        target = wanted.next(position);
      }
      if (position == target) {
        return row;
      }
    }
    if (target < runEnd && storedPosition == null) {
      throw new ReadFailure(
          file.location(), "it is damaged, and ends after " + (position + 1) + " of its rows");
    }
    return null;
  }

  private boolean openNextRun() {
    close();
    if (!runs.hasNext()) {
      return false;
    }
    RowGroups.Run run = runs.next();
    source = opener.apply(run.bytes());
    rows = source.iterator();
    position = run.first() - 1;
    runEnd = run.end();
    return true;
  }
}
