package io.icewake.source.internal.changelog.reader;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.changelog.split.ChangeSplit;
import io.icewake.source.internal.changelog.split.Signal;
import io.icewake.source.internal.changelog.split.WindowHeader;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.groups.OperatorIOMetricGroup;
import org.apache.flink.runtime.metrics.MetricNames;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Emits the chunks of its splits, and the ends of windows as watermarks. */
@SuppressWarnings("try") // Flink's close() may throw anything.
public final class ChangelogReader
    extends SingleThreadMultiplexSourceReaderBase<
        Batch, byte[], ChangeSplit, ChangelogReader.Progress> {
  private final ChangelogSpec spec;
  private final ReaderTable table;
  private final DeletedRowCache deletedRows;
  private final int layout;
  private final Map<String, Progress> unfinished = new ConcurrentHashMap<>();
  private final AtomicLong fetchLagMillis;
  private @Nullable ReaderOutput<byte[]> output;
  private long emittedWindow;

  /** A split at the offset that has been emitted. */
  static final class Progress {
    private volatile ChangeSplit split;

    private Progress(ChangeSplit split) {
      this.split = split;
    }
  }

  public ChangelogReader(ChangelogSpec spec, UUID sourceId, SourceReaderContext context) {
    this(
        spec,
        context,
        new ReaderTable(spec),
        new DeletedRowCache(sourceId, spec),
        new AtomicLong(-1));
  }

  private ChangelogReader(
      ChangelogSpec spec,
      SourceReaderContext context,
      ReaderTable table,
      DeletedRowCache deletedRows,
      AtomicLong fetchLagMillis) {
    super(
        () -> new BatchFetcher(spec, table, deletedRows),
        (batch, output, progress) -> {
          emit(batch, output, progress, context.metricGroup().getIOMetricGroup());
          fetchLagMillis.set(System.currentTimeMillis() - progress.split.stamp().commitMillis());
        },
        context.getConfiguration(),
        context);
    this.spec = spec;
    this.table = table;
    this.deletedRows = deletedRows;
    this.layout = spec.layout();
    this.fetchLagMillis = fetchLagMillis;
  }

  @Override
  public void start() {
    context.metricGroup().gauge(MetricNames.CURRENT_FETCH_EVENT_TIME_LAG, fetchLagMillis::get);
    IndexMetrics.register(table.indexes(), context.metricGroup());
    context
        .metricGroup()
        .setPendingBytesGauge(
            () ->
                unfinished.values().stream()
                    .mapToLong(progress -> progress.split.pendingBytes())
                    .sum());
    report();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<byte[]> readerOutput) throws Exception {
    if (output == null) {
      output = readerOutput;
      emitWatermark();
    }
    try {
      return super.pollNext(readerOutput);
    } catch (RuntimeException e) {
      ExceptionUtils.findThrowable(e, WindowExpired.class)
          .ifPresent(expired -> context.sendSourceEventToCoordinator(expired.signal()));
      // Flink's own wrappers say only that the fetcher failed.
      Optional<Refusal> refusal = ExceptionUtils.findThrowable(e, Refusal.class);
      throw refusal.isPresent()
          ? spec.stop(refusal.get())
          : ExceptionUtils.findThrowable(e, IOException.class).orElseThrow(() -> e);
    }
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof Signal.Upcoming upcoming) {
      deletedRows.expect(upcoming.tasks());
    } else {
      emittedWindow = ((Signal.Emitted) event).windowNumber();
      emitWatermark();
    }
  }

  @Override
  public void close() throws Exception {
    try (table) {
      super.close();
    } finally {
      deletedRows.close();
    }
  }

  @Override
  protected Progress initializedState(ChangeSplit split) {
    split.stamp().checkLayout(layout);
    Progress progress = new Progress(split);
    unfinished.put(split.splitId(), progress);
    return progress;
  }

  @Override
  protected ChangeSplit toSplitType(String splitId, Progress progress) {
    return progress.split;
  }

  @Override
  protected void onSplitFinished(Map<String, Progress> finished) {
    unfinished.keySet().removeAll(finished.keySet());
    report();
  }

  private static void emit(
      Batch batch, SourceOutput<byte[]> output, Progress progress, OperatorIOMetricGroup metrics) {
    ChangeSplit before = progress.split;
    batch.chunks().forEach(chunk -> output.collect(chunk, before.stamp().number()));
    progress.split = before.at(batch.end());
    // The base class has counted the batch as one record.
    metrics.getNumRecordsInCounter().inc(batch.rows() - 1L);
    for (int task = before.offset().pass() / 2; task < batch.end().pass() / 2; task++) {
      metrics.getNumBytesInCounter().inc(before.tasks().get(task).length());
    }
  }

  private void emitWatermark() {
    if (output != null && emittedWindow > 0) {
      output.emitWatermark(new Watermark(emittedWindow));
    }
  }

  private void report() {
    Optional<WindowHeader> oldest =
        unfinished.values().stream()
            .map(progress -> progress.split.stamp())
            .min(Comparator.comparingLong(WindowHeader::number));
    context.sendSourceEventToCoordinator(
        new Signal.Reading(oldest.orElse(null), table.indexes().process()));
  }
}
