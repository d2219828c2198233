package io.icewake.cli.internal.changes;

import java.io.IOException;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Prints changes a page at a time.
 *
 * @param live whether a page that is not full is printed soon, rather than at the end
 * @param restatedKey if not empty, a delete of these fields is printed ahead of each new row of an
 *     update
 */
record PrintSink(
    UUID outputId, Format format, Schema columns, boolean live, Set<Integer> restatedKey)
    implements Sink<RowData> {
  private static final int PAGE_ROWS = 500;
  private static final int PAGE_CHARACTERS = 4 << 20;
  private static final long LIVE_DELAY_MILLIS = 50;

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) throws IOException {
    Printer printer = format.printer(columns);
    return new PageWriter(
        Output.find(outputId),
        restatedKey.isEmpty() ? printer : new KeyDeletes(printer, columns, restatedKey),
        live ? context.getProcessingTimeService() : null);
  }

  private static final class PageWriter implements SinkWriter<RowData> {
    private final Output output;
    private final Printer printer;
    private final @Nullable ProcessingTimeService timers;
    private int rows;
    private long characters;

    PageWriter(Output output, Printer printer, @Nullable ProcessingTimeService timers) {
      this.output = output;
      this.printer = printer;
      this.timers = timers;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A timer that fails ends the job.
    public void write(RowData change, Context context) throws IOException {
      if (rows == 0 && timers != null) {
        timers.registerTimer(
            timers.getCurrentProcessingTime() + LIVE_DELAY_MILLIS, time -> flush(false));
      }
      rows++;
      characters += printer.add(change);
      if (rows == PAGE_ROWS || characters >= PAGE_CHARACTERS) {
        flush(false);
      }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
      if (endOfInput || rows > 0) {
        rows = 0;
        characters = 0;
        output.print(printer.takePage());
      }
    }

    @Override
    public void close() throws IOException {
      flush(false);
    }
  }
}
