package io.icewake.sink.internal.files;

import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.sink.internal.kind.WorkFolder;
import io.icewake.sink.internal.work.PieceMemory;
import io.icewake.sink.internal.work.Receipts;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.sink.internal.work.Written;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.WindowPlan;
import io.icewake.source.internal.read.ReadSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileInfo;

/** Plans one window of files mode: what to copy, whose positions to write, and what to remove. */
final class FilesWindow {
  private final Table source;
  private final Table target;
  private final Schema schema;
  private final String targetUuid;
  private final Inventory inventory;
  private final Lease lease;
  private final Map<String, Iterator<DataFile>> unclaimed = new HashMap<>();
  private final List<FileJob> jobs = new ArrayList<>();

  /**
   * Starts a plan.
   *
   * @param schema the columns that the target is to have
   */
  FilesWindow(Table source, Table target, Schema schema, Inventory inventory, Lease lease) {
    this.source = source;
    this.target = target;
    this.schema = schema;
    this.targetUuid = String.valueOf(((HasTableOperations) target).operations().current().uuid());
    this.inventory = inventory;
    this.lease = lease;
  }

  /** Applies a difference to a target that equals the window's start. */
  WindowWork follow(WindowPlan plan, Homes homes) {
    if (!plan.removedDeletes().isEmpty()
        || plan.tasks().stream()
            .anyMatch(
                task ->
                    task instanceof DataChangeTask data
                        && data.kind() != DataChangeTask.Kind.ADDED)) {
      inventory.at(target, lease);
    }
    List<DataFile> removedData = new ArrayList<>();
    List<DeleteFile> removedDeletes = new ArrayList<>();
    plan.removedDeletes()
        .forEach(delete -> removedDeletes.addAll(inventory.equalityCopiesOf(origin(delete))));
    for (ChangeTask task : plan.tasks()) {
      if (!(task instanceof DataChangeTask data) || data.kind() == DataChangeTask.Kind.ADDED) {
        jobs.add(new FileJob(task, null, List.of()));
        continue;
      }
      DataFile copy =
          claim(data.file())
              .orElseThrow(
                  () ->
                      new Refusal(
                          "The target has no copy of %s. Run with %s to make it equal to the source again",
                          data.location(), RESYNC));
      removedDeletes.addAll(inventory.positionsOf(copy));
      if (data.kind() == DataChangeTask.Kind.REMOVED) {
        removedData.add(copy);
      } else {
        jobs.add(new FileJob(task, copy.location(), inventory.positionsOf(copy)));
      }
    }
    return work(false, homes, Replacement.following(removedData, removedDeletes));
  }

  /**
   * Makes the target equal to a whole snapshot, whatever it holds, and reuses the copies it has.
   */
  WindowWork load(WindowPlan plan, Homes homes) {
    inventory.at(target, lease);
    boolean first = isFirstLoad(target);
    Map<String, Deque<String>> leftOver =
        first && !plan.tasks().isEmpty() ? leftOverCopies() : Map.of();
    for (ChangeTask task : plan.tasks()) {
      DataFile file = ((DataChangeTask) task).file();
      String candidate =
          claim(file)
              .map(DataFile::location)
              .orElseGet(() -> leftOver.getOrDefault(origin(file), new ArrayDeque<>()).poll());
      jobs.add(new FileJob(task, candidate, List.of()));
    }
    return work(first, homes, Replacement.loading(inventory));
  }

  /** Before the first snapshot no file can belong to one, so expiry cannot be after any. */
  static boolean isFirstLoad(Table target) {
    return !target.snapshots().iterator().hasNext();
  }

  private WindowWork work(boolean keepCopies, Homes homes, Function<Written, FileChanges> changes) {
    jobs.forEach(job -> refuseEncrypted(job.task()));
    FilesWriter writer =
        new FilesWriter(
            ReadSpec.of(source, schema, schema, Expressions.alwaysTrue()),
            Map.copyOf(source.sortOrders()),
            keepCopies);
    List<WindowWork.Piece> pieces = new ArrayList<>();
    for (List<FileJob> group : FileJob.group(jobs, FileJob::task, homes)) {
      pieces.add(
          new WindowWork.Piece(
              group.stream().mapToLong(FileJob::bytes).sum(),
              PieceMemory.forCopies(
                  group.stream().mapToLong(job -> job.heapBytes() + job.task().length()).sum()),
              homes.of(List.of(group.get(0).task())),
              out -> out.writeList(group, job -> job.write(out))));
    }
    return new WindowWork(
        writer, pieces, jobs.stream().filter(job -> job.copy() == null).count(), changes);
  }

  private Optional<DataFile> claim(DataFile file) {
    Iterator<DataFile> copies =
        unclaimed.computeIfAbsent(origin(file), origin -> inventory.copiesOf(origin).iterator());
    return copies.hasNext() ? Optional.of(copies.next()) : Optional.empty();
  }

  /** The copies of an interrupted first load, by origin, the longest first. */
  private Map<String, Deque<String>> leftOverCopies() {
    Map<String, Deque<String>> copies = new HashMap<>();
    WorkFolder.list(target.io(), WorkFolder.dataFolder(target)).stream()
        .filter(file -> Receipts.isFresh(file.createdAtMillis()))
        .sorted(Comparator.comparingLong(FileInfo::size).reversed())
        .forEach(
            file ->
                copies
                    .computeIfAbsent(
                        CopyNames.originOf(file.location()), origin -> new ArrayDeque<>())
                    .add(file.location()));
    return copies;
  }

  private String origin(ContentFile<?> file) {
    return CopyNames.origin(
        targetUuid, file, Objects.requireNonNull(source.specs().get(file.specId())));
  }

  private static void refuseEncrypted(ChangeTask task) {
    if (task instanceof DataChangeTask data && data.file().keyMetadata() != null) {
      throw new Refusal(
          "Cannot copy %s: it is encrypted, and encrypted tables are not supported",
          task.location());
    }
  }
}
