package io.icewake.sink.internal.files;

import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.kind.WindowUpdate;
import io.icewake.sink.internal.work.PieceMemory;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.sink.internal.work.Written;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.WindowPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;

/**
 * Plans one window of a reshaping replica: what to reshape, whose positions to write, and what to
 * remove.
 */
final class PartsWindow {
  private final PartsWriter writer;
  private final Table target;
  private final Inventory inventory;
  private final Lease lease;
  private final Map<String, Iterator<List<DataFile>>> unclaimed = new HashMap<>();
  private final List<PartsJob> jobs = new ArrayList<>();

  PartsWindow(WindowUpdate update, Inventory inventory, Lease lease) {
    this.writer = PartsWriter.of(update.pair(), update.layout());
    this.target = update.target();
    this.inventory = inventory;
    this.lease = lease;
  }

  /** Applies a difference to a target that equals the window's start. */
  WindowWork follow(WindowPlan plan, Homes homes) {
    if (!plan.insertsOnly()) {
      inventory.at(target, lease);
    }
    List<DataFile> removedData = new ArrayList<>();
    List<DeleteFile> removedDeletes = new ArrayList<>();
    for (ChangeTask each : plan.tasks()) {
      DataChangeTask task = (DataChangeTask) each;
      if (task.kind() == DataChangeTask.Kind.ADDED) {
        jobs.add(new PartsJob(task, List.of()));
        continue;
      }
      List<DataFile> group = claim(task.file());
      if (!isComplete(group)) {
        throw new Refusal(
            "The target lacks a part of %s. Run with %s to make it equal to the source again",
            task.location(), RESYNC);
      }
      group.forEach(part -> removedDeletes.addAll(inventory.positionsOf(part)));
      if (task.kind() == DataChangeTask.Kind.REMOVED) {
        removedData.addAll(group);
      } else if (!group.isEmpty()) {
        jobs.add(
            new PartsJob(
                task,
                group.stream()
                    .map(part -> new PartsJob.Part(part, inventory.positionsOf(part)))
                    .toList()));
      }
    }
    return work(homes, Replacement.following(removedData, removedDeletes));
  }

  /** Makes the target equal to a whole snapshot, and reuses the parts that it would write again. */
  WindowWork load(WindowPlan plan, Homes homes) {
    inventory.at(target, lease);
    for (ChangeTask each : plan.tasks()) {
      DataChangeTask task = (DataChangeTask) each;
      List<DataFile> group = claim(task.file());
      boolean reusable =
          isComplete(group)
              && group.stream().allMatch(part -> name(part).recipe().equals(writer.recipe()));
      jobs.add(
          new PartsJob(
              task,
              reusable
                  ? group.stream().map(part -> new PartsJob.Part(part, List.of())).toList()
                  : List.of()));
    }
    return work(homes, Replacement.loading(inventory));
  }

  private WindowWork work(Homes homes, Function<Written, FileChanges> changes) {
    List<WindowWork.Piece> pieces = new ArrayList<>();
    for (List<PartsJob> group : FileJob.group(jobs, PartsJob::task, homes)) {
      List<DataChangeTask> added =
          group.stream().filter(PartsJob::isAdded).map(PartsJob::task).toList();
      pieces.add(
          new WindowWork.Piece(
              group.stream().filter(PartsJob::reshapes).mapToLong(job -> job.task().length()).sum(),
              new PieceMemory(
                  PieceMemory.forRows(added).reading(),
                  PieceMemory.forCopies(group.stream().mapToLong(PartsJob::heapBytes).sum())
                      .writing()),
              homes.of(List.of(group.get(0).task())),
              out -> out.writeList(group, job -> job.write(out))));
    }
    return new WindowWork(
        writer, pieces, jobs.stream().filter(PartsJob::reshapes).count(), changes);
  }

  /** A file's parts, if any. The source may hold it several times, and then each has its own. */
  private List<DataFile> claim(DataFile file) {
    Iterator<List<DataFile>> groups =
        unclaimed.computeIfAbsent(
            PartName.origin(Position.uuid(target), file),
            origin ->
                inventory.copiesOf(origin).stream()
                    .filter(part -> PartName.of(part).isPresent())
                    .sorted(Comparator.comparingInt(part -> name(part).number()))
                    .collect(
                        Collectors.groupingBy(
                            part -> name(part).group(), TreeMap::new, Collectors.toList()))
                    .values()
                    .iterator());
    return groups.hasNext() ? groups.next() : List.of();
  }

  private static boolean isComplete(List<DataFile> group) {
    return group.stream().allMatch(part -> name(part).count() == group.size());
  }

  private static PartName name(DataFile part) {
    return PartName.of(part).orElseThrow();
  }
}
