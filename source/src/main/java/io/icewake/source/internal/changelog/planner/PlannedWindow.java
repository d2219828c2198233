package io.icewake.source.internal.changelog.planner;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.TwinTask;
import io.icewake.source.internal.changelog.spec.Range;
import io.icewake.source.internal.changelog.split.ChangeSplit;
import io.icewake.source.internal.changelog.split.WindowHeader;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.Snapshots;
import io.icewake.source.internal.plan.Splits;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlan;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A window that is ready to be opened. It has no splits if it changes no row.
 *
 * @param fingerprint of the snapshot at its end
 * @param kept the splits' tasks on kept files, by location
 */
public record PlannedWindow(
    @Nullable Long from,
    @Nullable Long to,
    @Nullable String fingerprint,
    long commitMillis,
    @Nullable Long sequenceNumber,
    WindowHeader.Content content,
    Era era,
    Reading reading,
    List<List<ChangeTask>> splits,
    Map<String, List<DataChangeTask>> kept) {
  private static final long TASK_BYTES = 800;

  static PlannedWindow of(
      Window window, WindowPlan plan, Era era, Reading reading, long splitBytes, Homes homes) {
    WindowHeader.Content content =
        plan.insertsOnly()
            ? WindowHeader.Content.INSERTS
            : plan.tasks().stream().anyMatch(KeyDeleteTask.class::isInstance)
                ? WindowHeader.Content.KEYS
                : WindowHeader.Content.ROWS;
    List<List<ChangeTask>> splits = Splits.pack(plan.tasks(), splitBytes, homes);
    return new PlannedWindow(
        Range.id(window.from()),
        Range.id(window.to()),
        window.to() == null ? null : Snapshots.fingerprint(window.to()),
        window.to() == null ? System.currentTimeMillis() : window.to().timestampMillis(),
        window.to() == null ? null : window.to().sequenceNumber(),
        content,
        era,
        reading,
        splits,
        kept(splits.stream().flatMap(List::stream)));
  }

  static Map<String, List<DataChangeTask>> kept(Stream<ChangeTask> tasks) {
    return tasks
        .filter(DataChangeTask.class::isInstance)
        .map(DataChangeTask.class::cast)
        .filter(task -> task.kind() == DataChangeTask.Kind.KEPT)
        .collect(Collectors.groupingBy(DataChangeTask::location));
  }

  /** Where planning goes on after it. */
  public Origin end() {
    return new Origin(to, fingerprint, null, era);
  }

  /** The window's splits, under these numbers. */
  public List<ChangeSplit> open(long number, long previous, int layout) {
    WindowHeader stamp =
        new WindowHeader(number, previous, from, to, commitMillis, content, layout, sequenceNumber);
    return IntStream.range(0, splits.size())
        .mapToObj(
            index ->
                new ChangeSplit(
                    stamp,
                    index,
                    reading.tableVersion(),
                    splits.get(index),
                    ChangeSplit.Offset.START))
        .toList();
  }

  public long bytes() {
    return splits.stream().flatMap(List::stream).mapToLong(ChangeTask::length).sum();
  }

  /** Roughly. Tasks share their delete files, but each has its own lists of them. */
  long heapBytes() {
    return splits.stream().flatMap(List::stream).mapToLong(PlannedWindow::heapBytes).sum();
  }

  private static long heapBytes(ChangeTask task) {
    if (task instanceof TwinTask twins) {
      return twins.kept().stream().mapToLong(PlannedWindow::heapBytes).sum();
    }
    return task instanceof DataChangeTask data
        ? TASK_BYTES + 4L * (data.deletesBefore().size() + data.deletesAfter().size())
        : TASK_BYTES;
  }
}
