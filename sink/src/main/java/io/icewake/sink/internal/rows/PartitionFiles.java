package io.icewake.sink.internal.rows;

import io.icewake.sink.internal.work.FileMemory;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileWriter;
import org.jspecify.annotations.Nullable;

/**
 * The files of one partition: it rolls them by size, and knows what the open one takes of the heap.
 */
final class PartitionFiles<T, R> implements Closeable {
  /** As in Iceberg's rolling writers, which do not tell a file's length. */
  private static final int ROWS_BETWEEN_ROLLS = 1000;

  private static final int MOST_UNMEASURED_ROWS = 100;
  private static final int MOST_UNMEASURED_BYTES = 32 << 10;

  private final Supplier<FileWriter<T, R>> opener;
  private final Consumer<R> results;
  private final FileMemory memory;
  private final long fileBytes;
  private @Nullable FileWriter<T, R> file;
  private LongBinaryOperator meter;
  private long rows;
  private long nextMeasuredRow;
  private long heapBytes;

  PartitionFiles(
      Supplier<FileWriter<T, R>> opener, Consumer<R> results, FileMemory memory, long fileBytes) {
    this.opener = opener;
    this.results = results;
    this.memory = memory;
    this.fileBytes = fileBytes;
    this.meter = memory.meters().get();
  }

  /** Returns whether {@link #heapBytes} has changed. */
  boolean write(T row) throws IOException {
    if (file == null) {
      file = opener.get();
    }
    file.write(row);
    long before = heapBytes;
    rows++;
    if (rows % ROWS_BETWEEN_ROLLS == 0 && file.length() >= fileBytes) {
      close();
    } else if (rows >= nextMeasuredRow) {
      // Asking for the length visits every column.
      long length = file.length();
      heapBytes = meter.applyAsLong(rows, length);
      nextMeasuredRow =
          rows + Math.min(MOST_UNMEASURED_ROWS, MOST_UNMEASURED_BYTES * rows / (length + 1));
    }
    return heapBytes != before;
  }

  long heapBytes() {
    return heapBytes;
  }

  @Override
  public void close() throws IOException {
    FileWriter<T, R> open = file;
    file = null;
    meter = memory.meters().get();
    rows = 0;
    nextMeasuredRow = 0;
    heapBytes = 0;
    if (open != null) {
      open.close();
      results.accept(open.result());
    }
  }
}
