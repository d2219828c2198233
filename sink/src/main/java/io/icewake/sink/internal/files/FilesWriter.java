package io.icewake.sink.internal.files;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.sink.internal.work.PositionWriter;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.sink.internal.work.WindowWriter;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.FileIO;

/**
 * Runs files-mode jobs on a worker.
 *
 * @param keepCopies whether finished copies outlast a failed window, for the next attempt to find
 */
record FilesWriter(ReadSpec source, Map<Integer, SortOrder> sortOrders, boolean keepCopies)
    implements WindowWriter {
  @Override
  public void write(TaskInput piece, FileIO sourceStore, TargetFiles target) throws IOException {
    ChangeReader reader = new ChangeReader(sourceStore, source);
    Copier copier = new Copier(this, reader, target);
    DeadPositions dead = new DeadPositions(reader, new ChangeReader(target.table().io(), source));
    PositionWriter positions = new PositionWriter(target);
    for (int left = piece.raw().readVarInt(true); left > 0; left--) {
      FileJob job = FileJob.read(piece);
      if (job.task() instanceof KeyDeleteTask keys) {
        target.add(copier.copy(keys.file()));
        continue;
      }
      DataChangeTask task = (DataChangeTask) job.task();
      String copy = job.copy();
      if (task.kind() == DataChangeTask.Kind.ADDED) {
        DataFile added = copier.copy(task.file(), copy);
        target.add(added);
        copy = added.location();
      }
      Optional<PositionDeleteIndex> changed =
          dead.of(task, Objects.requireNonNull(copy), job.positions());
      if (changed.isPresent()) {
        positions.write(copy, copier.place(task.file()), changed.get());
      } else {
        job.positions().forEach(target::add);
      }
    }
  }
}
