package io.icewake.source.internal.plan;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.TwinTask;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts a plan into pieces of about one size, enough of them to keep every reader busy. */
public final class Splits {
  private static final long OPEN_COST_BYTES = 256L << 10;
  private static final long MIN_RANGE_BYTES = 8L << 20;

  private Splits() {}

  public static List<List<ChangeTask>> pack(List<ChangeTask> tasks, long targetBytes, Homes homes) {
    return homes.divide(tasks, task -> task, (own, workers) -> pack(own, targetBytes, workers));
  }

  private static List<List<ChangeTask>> pack(
      List<ChangeTask> tasks, long targetBytes, int parallelism) {
    long rangeBytes = Math.min(targetBytes, Math.max(MIN_RANGE_BYTES, share(tasks, parallelism)));
    List<ChangeTask> ranges = new ArrayList<>();
    for (ChangeTask task : tasks) {
      if (task instanceof TwinTask twins) {
        // Each part reads all the deleted keys again, so there is only one for each reader.
        group(twins.kept(), ChangeTask::length, Long.MAX_VALUE, parallelism)
            .forEach(part -> ranges.add(new TwinTask(twins.keyIds(), twins.dying(), part)));
      } else {
        cut(task, rangeBytes, ranges);
      }
    }
    return group(ranges, ChangeTask::length, targetBytes, parallelism);
  }

  /** Groups items, in order, without cutting any. */
  public static <T> List<List<T>> group(
      List<T> items, ToLongFunction<T> bytes, long targetBytes, int parallelism) {
    long total = items.stream().mapToLong(item -> bytes.applyAsLong(item) + OPEN_COST_BYTES).sum();
    // A whole number of rounds, so that no reader is left with a last piece alone.
    long rounds = 1 + (total / parallelism) / targetBytes;
    long groupBytes = Math.max(1, total / (rounds * parallelism));
    List<List<T>> groups = new ArrayList<>();
    long done = 0;
    long lastSlot = -1;
    for (T item : items) {
      long cost = bytes.applyAsLong(item) + OPEN_COST_BYTES;
      long slot = (done + cost / 2) / groupBytes;
      if (slot != lastSlot) {
        groups.add(new ArrayList<>());
        lastSlot = slot;
      }
      groups.get(groups.size() - 1).add(item);
      done += cost;
    }
    return groups;
  }

  private static long share(List<ChangeTask> tasks, int parallelism) {
    return tasks.stream().mapToLong(ChangeTask::length).sum() / parallelism;
  }

  private static void cut(ChangeTask task, long rangeBytes, List<ChangeTask> into) {
    if (!(task instanceof DataChangeTask data)
        || data.length() <= rangeBytes
        || !data.file().format().isSplittable()) {
      into.add(task);
      return;
    }
    // A reader takes the row groups or blocks whose middle or start lies in its range, so any cut
    // is exact. Cutting at their offsets keeps the ranges from being empty.
    List<Long> offsets = data.file().splitOffsets();
    long end = data.start() + data.length();
    long start = data.start();
    while (start < end) {
      long wanted = start + Math.min(rangeBytes, end - start);
      long cut =
          offsets == null
              ? wanted
              : offsets.stream()
                  .filter(offset -> offset >= wanted && offset < end)
                  .findFirst()
                  .orElse(end);
      into.add(data.range(start, cut - start));
      start = cut;
    }
  }
}
