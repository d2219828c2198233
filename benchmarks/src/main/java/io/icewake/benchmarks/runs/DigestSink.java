package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Digest;
import io.icewake.benchmarks.data.Orders;
import java.util.Arrays;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** Ends a reading job, Icewake's and the peer's alike, by hashing every column of every row. */
final class DigestSink implements Sink<RowData> {
  private static final long serialVersionUID = 1L;

  // The job runs in this JVM.
  private static Digest added = Digest.EMPTY;
  private static Digest retracted = Digest.EMPTY;

  private final boolean live;

  DigestSink() {
    this(false);
  }

  private DigestSink(boolean live) {
    this.live = live;
  }

  /** For a job without an end: it tells of each row at once. */
  static DigestSink live() {
    return new DigestSink(true);
  }

  static synchronized long rows() {
    return added.rows() + retracted.rows();
  }

  /** Checks what the last job wrote, and forgets it. */
  static synchronized void check(Digest expectedAdded, Digest expectedRetracted) {
    added.check("the added rows", expectedAdded);
    retracted.check("the retracted rows", expectedRetracted);
    added = Digest.EMPTY;
    retracted = Digest.EMPTY;
  }

  private static synchronized void report(Digest moreAdded, Digest moreRetracted) {
    added = added.plus(moreAdded);
    retracted = retracted.plus(moreRetracted);
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    return new SinkWriter<>() {
      private final long[] rows = new long[2];
      private final long[] sums = new long[2];

      @Override
      public void write(RowData row, Context unused) {
        RowKind kind = row.getRowKind();
        int side = kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER ? 0 : 1;
        rows[side]++;
        sums[side] += Orders.hash(row);
        flush(live);
      }

      @Override
      public void flush(boolean endOfInput) {
        if (endOfInput) {
          report(new Digest(rows[0], sums[0]), new Digest(rows[1], sums[1]));
          Arrays.fill(rows, 0);
          Arrays.fill(sums, 0);
        }
      }

      @Override
      public void close() {}
    };
  }
}
