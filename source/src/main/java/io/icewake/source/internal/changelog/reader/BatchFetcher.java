package io.icewake.source.internal.changelog.reader;

import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.split.ChangeSplit;
import io.icewake.source.internal.changelog.split.Signal;
import io.icewake.source.internal.changelog.split.WindowHeader;
import io.icewake.source.internal.file.ReadFailure;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.util.ExceptionUtils;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/** Reads splits on the fetcher thread, so that barriers pass while a file is being opened. */
final class BatchFetcher implements SplitReader<Batch, ChangeSplit> {
  private final ReaderTable table;
  private final DeletedRowCache deletedRows;
  private final Buckets buckets;
  private final Queue<ChangeSplit> waiting = new PriorityQueue<>(ChangeSplit.ORDER);
  private @Nullable SplitCursor cursor;

  BatchFetcher(ChangelogSpec spec, ReaderTable table, DeletedRowCache deletedRows) {
    this.deletedRows = deletedRows;
    this.table = table;
    this.buckets = new Buckets(spec);
  }

  @Override
  public RecordsWithSplitIds<Batch> fetch() throws IOException {
    RecordsBySplits.Builder<Batch> fetched = new RecordsBySplits.Builder<>();
    if (cursor == null) {
      ChangeSplit split = waiting.poll();
      if (split == null) {
        return fetched.build();
      }
      cursor = new SplitCursor(split, table.readerFor(split), deletedRows);
    }
    fetched.add(cursor.split(), next(cursor));
    if (cursor.isFinished()) {
      fetched.addFinishedSplit(cursor.split().splitId());
      cursor = null;
    }
    return fetched.build();
  }

  @Override
  public void handleSplitsChanges(SplitsChange<ChangeSplit> change) {
    waiting.addAll(change.splits());
  }

  @Override
  public void wakeUp() {}

  @Override
  public void close() throws IOException {
    if (cursor != null) {
      cursor.close();
    }
  }

  private Batch next(SplitCursor current) throws IOException {
    try {
      return current.next(buckets);
    } catch (IOException | RuntimeException e) {
      WindowHeader window = current.split().stamp();
      Optional<Long> expired = isMissingFile(e) ? table.expired(window) : Optional.empty();
      if (expired.isPresent()) {
        throw new WindowExpired(new Signal.Expired(window, expired.get()), e);
      }
      throw new IOException(
          e instanceof ReadFailure
              ? e.getMessage()
              : "Cannot read the changes of " + current.location(),
          e);
    }
  }

  private static boolean isMissingFile(Exception failure) {
    return ExceptionUtils.findThrowable(
            failure,
            cause -> cause instanceof NotFoundException || cause instanceof FileNotFoundException)
        .isPresent();
  }
}
