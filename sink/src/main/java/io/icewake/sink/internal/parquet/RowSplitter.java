package io.icewake.sink.internal.parquet;

import static java.util.Objects.requireNonNull;

import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.file.ColumnValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.roaringbitmap.RoaringBitmap;

/**
 * Deals the rows of Parquet files out to new ones, in their order. It works a column at a time, so
 * it never builds a row and holds one chunk. A row group that goes to one file whole is copied
 * undecoded, but for its hashed columns.
 */
public final class RowSplitter implements AutoCloseable {
  /** A row's file is told by a byte. */
  public static final int MAX_SINKS = Byte.MAX_VALUE;

  private static final int INTERRUPT_CHECK_MASK = 0xFFFF;

  private final List<ChunkSink> sinks;
  private final ChunkSettings settings;
  private final boolean hidesRows;

  /**
   * Prepares to fill some files of a table.
   *
   * @param hidesRows whether the values of other rows must stay out of them
   */
  public RowSplitter(Table table, List<ChunkSink> sinks, long heapBytes, boolean hidesRows) {
    this.sinks = sinks;
    this.settings = new ChunkSettings(table, heapBytes / sinks.size());
    this.hidesRows = hidesRows;
  }

  /**
   * Adds a row group to each sink for each one of the source that has rows for it.
   *
   * @param rows for each sink, the positions of its rows
   * @param firstPosition that of the source's first row
   */
  public void split(
      ChunkSource source, ColumnMap columns, List<RoaringBitmap> rows, long firstPosition)
      throws IOException {
    long start = firstPosition;
    for (int group = 0; group < source.rowGroups().size(); group++) {
      long end = start + source.rowGroups().get(group).getRowCount();
      List<Share> shares = new ArrayList<>();
      for (int i = 0; i < sinks.size(); i++) {
        RoaringBitmap own = rows.get(i).selectRange(start, end);
        if (!own.isEmpty()) {
          shares.add(new Share(sinks.get(i), own));
        }
      }
      if (!shares.isEmpty()) {
        new RowGroupSplit(source, group, (int) start, (int) (end - start), shares).write(columns);
      }
      start = end;
    }
  }

  @Override
  public void close() {
    settings.close();
  }

  private record Share(ChunkSink sink, RoaringBitmap rows) {}

  private final class RowGroupSplit {
    private final ChunkSource source;
    private final int group;
    private final List<Share> shares;
    private final Map<ColumnPath, ColumnChunkMetaData> chunks;
    private final boolean whole;

    /** For each row, one more than the index of its share. Zero leaves it out. */
    private final byte[] routes;

    RowGroupSplit(ChunkSource source, int group, int start, int rows, List<Share> shares) {
      this.source = source;
      this.group = group;
      this.shares = shares;
      this.chunks = source.chunks(group);
      this.whole = shares.get(0).rows.getCardinality() == rows;
      this.routes = new byte[rows];
      if (whole) {
        Arrays.fill(routes, (byte) 1);
        return;
      }
      for (int i = 0; i < shares.size(); i++) {
        byte route = (byte) (i + 1);
        shares.get(i).rows.forEach((int position) -> routes[position - start] = route);
      }
    }

    void write(ColumnMap columns) throws IOException {
      for (Share share : shares) {
        share.sink.startRowGroup(columns.schema(), share.rows.getCardinality());
      }
      Iterator<ChunkSource.Chunk> copies =
          source.withIndexes(
              columns.leaves().stream().filter(this::isCopied).map(this::chunk).toList());
      for (ColumnMap.Leaf leaf : columns.leaves()) {
        if (isCopied(leaf)) {
          shares.get(0).sink.copy(source, copies.next(), leaf.to());
        } else {
          recode(columns, leaf);
        }
      }
      for (Share share : shares) {
        share.sink.endRowGroup();
      }
    }

    private boolean isCopied(ColumnMap.Leaf leaf) {
      return whole
          && leaf.hash() == null
          && (!hidesRows || source.hasTightDictionaries() || !hasDictionary(leaf));
    }

    private boolean hasDictionary(ColumnMap.Leaf leaf) {
      return chunk(leaf).getEncodings().stream().anyMatch(Encoding::usesDictionary);
    }

    private ColumnChunkMetaData chunk(ColumnMap.Leaf leaf) {
      return requireNonNull(chunks.get(ColumnPath.get(leaf.from().getPath())));
    }

    private void recode(ColumnMap columns, ColumnMap.Leaf leaf) throws IOException {
      ChunkSink.Encoder[] encoders = new ChunkSink.Encoder[shares.size()];
      for (int i = 0; i < encoders.length; i++) {
        Share share = shares.get(i);
        encoders[i] =
            share.sink.encode(
                columns.schema(),
                leaf,
                share.rows.getCardinality(),
                leaf.hash() == null && hasDictionary(leaf),
                settings);
      }
      deal(
          source.values(group, leaf.from()),
          chunk(leaf).getValueCount(),
          ValueMover.of(leaf),
          encoders);
      for (ChunkSink.Encoder encoder : encoders) {
        encoder.finish();
      }
    }

    private void deal(
        ColumnReader from, long values, ColumnValues.Mover mover, ChunkSink.Encoder[] encoders)
        throws IOException {

      long left = values;
      int row = 0;
      for (; row < routes.length && left > 0; row++) {
        if ((row & INTERRUPT_CHECK_MASK) == 0 && Thread.currentThread().isInterrupted()) {
          throw Faults.stopped();
        }
        ChunkSink.Encoder to = routes[row] == 0 ? null : encoders[routes[row] - 1];
        do {
          mover.advance(from, to == null ? null : to.values());
        } while (--left > 0 && from.getCurrentRepetitionLevel() > 0);
        if (to != null) {
          to.records().endRecord();
        }
      }
      if (row < routes.length || left > 0) {
        throw new IOException("it is damaged: a column has other rows than its row group");
      }
    }
  }
}
