package io.icewake.source.internal.plan;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;

/**
 * A job's workers, and which of them share a process, and so its key indexes. A task that an index
 * could serve has a worker for its home, by its file's location, and runs in that worker's process.
 * Flink starts a lost worker again under its number, so no other file moves.
 *
 * @param processes by worker, for those that have told theirs
 */
public record Homes(int workers, Map<Integer, UUID> processes) {
  public static final int ANYWHERE = -1;

  public Homes {
    processes = Map.copyOf(processes);
  }

  /** Threads of one process. */
  public static Homes together(int workers) {
    UUID process = new UUID(0, 0);
    return new Homes(
        workers,
        IntStream.range(0, workers)
            .boxed()
            .collect(Collectors.toMap(worker -> worker, worker -> process)));
  }

  /** The home of tasks that {@link #divide} has put together. */
  public int of(List<? extends ChangeTask> tasks) {
    return tasks.stream().findFirst().map(this::of).orElse(ANYWHERE);
  }

  /** While a home's worker is away, any other stands in. */
  public boolean allows(int worker, int home) {
    UUID process = processes.get(home);
    return process == null || process.equals(processes.get(worker));
  }

  /**
   * Has the items of each process packed apart from the others, and gives the pieces in turns.
   *
   * @param packer takes items, and the number of workers that may run them
   */
  public <T> List<List<T>> divide(
      List<T> items,
      Function<T, ChangeTask> task,
      BiFunction<List<T>, Integer, List<List<T>>> packer) {
    Map<Object, Integer> crews = new HashMap<>();
    IntStream.range(0, workers).forEach(worker -> crews.merge(place(worker), 1, Integer::sum));
    if (crews.size() == 1) {
      return packer.apply(items, workers);
    }
    Map<Object, List<T>> byPlace =
        items.stream()
            .collect(
                Collectors.groupingBy(
                    item -> place(of(task.apply(item))), LinkedHashMap::new, Collectors.toList()));
    List<Iterator<List<T>>> queues = new ArrayList<>();
    byPlace.forEach(
        (place, own) ->
            queues.add(packer.apply(own, crews.getOrDefault(place, workers)).iterator()));
    List<List<T>> pieces = new ArrayList<>();
    while (!queues.isEmpty()) {
      queues.forEach(queue -> pieces.add(queue.next()));
      queues.removeIf(queue -> !queue.hasNext());
    }
    return pieces;
  }

  /** A worker that has not told its process counts as one of its own. */
  private Object place(int home) {
    return Objects.<Object>requireNonNullElse(processes.get(home), home);
  }

  private int of(ChangeTask task) {
    if (!(task instanceof DataChangeTask data)
        || data.kind() != DataChangeTask.Kind.KEPT
        || equalityDeletes(data.deletesAfter()) == equalityDeletes(data.deletesBefore())) {
      return ANYWHERE;
    }
    // Names that differ in a counter have hash codes that do too, so those are mixed.
    return Math.floorMod(new SplittableRandom(task.location().hashCode()).nextInt(), workers);
  }

  private static long equalityDeletes(List<DeleteFile> deletes) {
    return deletes.stream().filter(DeleteIndex::isEquality).count();
  }
}
