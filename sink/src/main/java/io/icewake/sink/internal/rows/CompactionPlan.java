package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.sink.internal.work.PieceMemory;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.sink.internal.work.Written;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.PassThrough;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.Splits;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlan;
import io.icewake.source.internal.plan.WindowPlanner;
import io.icewake.source.internal.read.ReadSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * What a compaction does with each data file: rewrite it, give it position deletes in place of the
 * others that reach it, or leave it. Every delete file that is then of no use is removed.
 */
final class CompactionPlan {
  /** A key in an index, with room for a long one. */
  private static final long BYTES_PER_KEY = 128;

  /** What a worker with a 1 GB heap holds, since it may have less than the planner. */
  private static final long MOST_KEYS = 1_500_000;

  private final Table table;
  private final List<List<DataChangeTask>> rewritten;
  private final List<DataChangeTask> resolved = new ArrayList<>();
  private final DeleteFileSet obsolete;
  private final DeleteFileSet postponed;

  CompactionPlan(Table table, boolean sparesAFile, Lease lease) {
    this.table = table;
    // The way to an empty table lists each file with its deletes, and every delete file.
    WindowPlan all =
        new WindowPlanner()
            .plan(
                table,
                new Window(table.currentSnapshot(), null),
                new PlanOptions(table.schema(), Expressions.alwaysTrue(), PassThrough.none()),
                lease);
    postponed = beyondOneIndex(all.removedDeletes());
    obsolete = DeleteFileSet.of(all.removedDeletes());
    postponed.forEach(obsolete::remove);
    List<DataChangeTask> files =
        all.tasks().stream()
            .map(DataChangeTask.class::cast)
            .map(
                task ->
                    DataChangeTask.added(
                        task.file(),
                        task.deletesBefore().stream().filter(obsolete::contains).toList()))
            .toList();
    List<DataChangeTask> candidates = files.stream().skip(sparesAFile ? 1 : 0).toList();
    // A rewritten file would escape the deletes that are postponed.
    rewritten = postponed.isEmpty() ? RewriteGroups.of(table, candidates) : List.of();
    Set<String> gone =
        rewritten.stream()
            .flatMap(List::stream)
            .map(DataChangeTask::location)
            .collect(Collectors.toSet());
    for (DataChangeTask file : files) {
      if (gone.contains(file.location())) {
        continue;
      }
      if (file.deletesAfter().stream().allMatch(ContentFileUtil::isFileScoped)) {
        file.deletesAfter().forEach(obsolete::remove);
      } else {
        resolved.add(file);
      }
    }
  }

  WindowWork work(int parallelism) {
    List<WindowWork.Piece> pieces = new ArrayList<>();
    for (List<List<DataChangeTask>> groups :
        Splits.group(rewritten, CompactionPlan::bytes, WindowWork.PIECE_BYTES, parallelism)) {
      List<DataChangeTask> tasks = groups.stream().flatMap(List::stream).toList();
      pieces.add(
          new WindowWork.Piece(
              bytes(tasks),
              PieceMemory.forRows(tasks),
              out -> CompactionWriter.encode(out, groups, List.of())));
    }
    for (List<DataChangeTask> tasks :
        Splits.group(resolved, DataChangeTask::length, WindowWork.PIECE_BYTES, parallelism)) {
      pieces.add(
          new WindowWork.Piece(
              bytes(tasks),
              PieceMemory.forPositions(bytes(tasks)),
              out -> CompactionWriter.encode(out, List.of(), tasks)));
    }
    Schema columns =
        TableUtil.supportsRowLineage(table)
            ? MetadataColumns.schemaWithRowLineage(table.schema())
            : table.schema();
    return new WindowWork(
        new CompactionWriter(ReadSpec.of(table, columns, table.schema(), Expressions.alwaysTrue())),
        pieces,
        rewritten.stream().mapToLong(List::size).sum() + resolved.size(),
        this::changes);
  }

  /** Whether deletes were postponed, or the new positions show that a file is worth rewriting. */
  boolean leavesWork(FileChanges committed) {
    Map<String, Long> dead =
        committed.addedDeletes().stream()
            .collect(
                Collectors.toMap(
                    ContentFileUtil::referencedDataFileLocation, DeleteFile::recordCount));
    return !postponed.isEmpty()
        || resolved.stream()
            .anyMatch(
                task ->
                    dead.getOrDefault(task.location(), 0L)
                        >= RewriteGroups.DEAD_SHARE * task.file().recordCount());
  }

  /** A worker hands back the position deletes that it found unchanged. */
  private FileChanges changes(Written written) {
    DeleteFileSet present = DeleteFileSet.of(written.deletes());
    return new FileChanges(
        rewritten.stream().flatMap(List::stream).map(DataChangeTask::file).toList(),
        written.data(),
        obsolete.stream().filter(file -> !present.contains(file)).toList(),
        written.deletes().stream().filter(file -> !obsolete.contains(file)).toList());
  }

  /** The newest equality deletes, where all of them would not fit into a worker's memory. */
  private static DeleteFileSet beyondOneIndex(List<DeleteFile> deletes) {
    DeleteFileSet beyond = DeleteFileSet.create();
    long room = Math.min(MOST_KEYS, MemoryBudget.shared().leastCached() / BYTES_PER_KEY);
    long keys = 0;
    for (DeleteFile file :
        deletes.stream()
            .filter(each -> each.content() == FileContent.EQUALITY_DELETES)
            .sorted(Comparator.comparingLong(DeleteFile::dataSequenceNumber))
            .toList()) {
      if (keys > 0 && keys + file.recordCount() > room) {
        beyond.add(file);
      } else {
        keys += file.recordCount();
      }
    }
    return beyond;
  }

  private static long bytes(List<DataChangeTask> tasks) {
    return tasks.stream().mapToLong(DataChangeTask::length).sum();
  }
}
