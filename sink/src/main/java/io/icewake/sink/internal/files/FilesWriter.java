package io.icewake.sink.internal.files;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.sink.internal.work.CopyCrew;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.sink.internal.work.WindowWriter;
import io.icewake.source.internal.file.StoredFile;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.io.FileIO;

/**
 * Runs files-mode jobs on a worker, as many at once as the stores and the lease are worth.
 *
 * @param keepCopies whether finished copies outlast a failed window, for the next attempt to find
 */
record FilesWriter(ReadSpec source, Map<Integer, SortOrder> sortOrders, boolean keepCopies)
    implements WindowWriter {
  @Override
  public void write(TaskInput piece, FileIO sourceStore, TargetFiles target) {
    List<FileJob> jobs =
        Stream.generate(() -> FileJob.read(piece)).limit(piece.raw().readVarInt()).toList();
    CopyCrew crew = new CopyCrew(sourceStore, target, jobs.stream().mapToLong(FileJob::heapBytes));
    Copier copier = new Copier(this, crew.copies(), target);
    crew.map(
            jobs,
            jobs.get(0).task().location(),
            FileJob::heapBytes,
            job ->
                run(job, new ChangeReader(sourceStore, source, target.indexes()), copier, target))
        .forEach(copy -> copy.ifPresent(target::add));
  }

  /** Returns the data file that it adds, so that those keep their order. */
  private Optional<DataFile> run(
      FileJob job, ChangeReader reader, Copier copier, TargetFiles target) {
    if (job.task() instanceof KeyDeleteTask keys) {
      target.add(copier.copyDeletes(copier.open(reader, keys.file())));
      return Optional.empty();
    }
    DataChangeTask task = (DataChangeTask) job.task();
    Optional<DataFile> added = Optional.empty();
    if (task.kind() == DataChangeTask.Kind.ADDED) {
      StoredFile file =
          job.hasDeletes() ? reader.open(task.file()) : copier.open(reader, task.file());
      added = Optional.of(copier.copyData(file, job.copy()));
    }
    if (job.hasDeletes()) {
      String copy = Objects.requireNonNull(added.map(DataFile::location).orElse(job.copy()));
      DeadPositions.of(task, reader, BitSet::new)
          .write(copy, copier.place(task.file()), job.positions(), source, target);
    }
    return added;
  }
}
