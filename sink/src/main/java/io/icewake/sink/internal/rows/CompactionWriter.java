package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.serializers.internal.TaskOutput;
import io.icewake.sink.internal.work.Place;
import io.icewake.sink.internal.work.PositionWriter;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.sink.internal.work.WindowWriter;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/** Does one piece of a compaction on a worker. */
record CompactionWriter(ReadSpec rows) implements WindowWriter {

  /** A piece is groups of files to merge, and files whose deletes become positions. */
  static void encode(
      TaskOutput out, List<List<DataChangeTask>> merged, List<DataChangeTask> resolved) {
    out.writeList(merged, out::writeTasks);
    out.writeTasks(resolved);
  }

  @Override
  public void write(TaskInput piece, FileIO store, TargetFiles target) throws IOException {
    ChangeReader reader = InsertWriter.reader(store, rows, target);
    for (int left = piece.raw().readVarInt(); left > 0; left--) {
      InsertWriter.write(rows, tasks(piece), List.of(), reader, target);
    }
    PositionWriter positions = new PositionWriter(target);
    List<DataChangeTask> resolved = tasks(piece);
    reader.expect(resolved);
    for (DataChangeTask task : resolved) {
      PositionDeleteIndex dead = reader.deadPositions(task.file(), task.deletesAfter());
      List<DeleteFile> present =
          task.deletesAfter().stream().filter(ContentFileUtil::isFileScoped).toList();
      if (present.size() == 1
          && reader.positions(task.location(), present).cardinality() == dead.cardinality()) {
        target.add(present.get(0));
      } else {
        positions.write(task.location(), Place.of(target.table().specs(), task.file()), dead);
      }
    }
  }

  private static List<DataChangeTask> tasks(TaskInput piece) {
    return piece.readTasks().stream().map(DataChangeTask.class::cast).toList();
  }
}
