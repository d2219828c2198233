package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.serializers.internal.TwinTask;
import io.icewake.sink.internal.shape.ShapedRead;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.sink.internal.work.WindowWriter;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.RowModel;
import io.icewake.source.internal.read.Twins;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/**
 * Rewrites the rows of change tasks on a worker.
 *
 * @param rows reads whole rows in the target's layout
 * @param oldRows reads the columns of {@code deleteSchema}
 * @param deleteSchema the target's key columns, and those that place a delete in its partition
 * @param scopesOldRows whether the delete of a known row may go to that row's partition alone
 * @param scopesKeys whether a bare key is enough to find the partition
 */
record RowsWriter(
    ShapedRead rows,
    ShapedRead oldRows,
    Schema deleteSchema,
    List<Integer> keyIds,
    boolean scopesOldRows,
    boolean scopesKeys,
    ChunkCopier.Scope copies)
    implements WindowWriter {

  @Override
  public void write(TaskInput piece, FileIO source, TargetFiles target) throws IOException {
    List<ChangeTask> tasks = piece.readTasks();
    List<DataChangeTask> data = only(DataChangeTask.class, tasks);
    ChangeReader inserted = InsertWriter.reader(source, rows.spec(), target);
    inserted.expect(only(TwinTask.class, tasks));
    // Twins are deleted and written again, since a delete of their key may or may not reach them.
    List<Twins> twins =
        only(TwinTask.class, tasks).stream()
            .flatMap(task -> inserted.twins(task).stream())
            .toList();
    List<DataChangeTask> decoded =
        new ChunkCopier(rows, inserted, target, copies).copyWhatSuits(data);
    InsertWriter.write(
        RowForm.suiting(rows), rows.spec(), decoded, twins, inserted, Destination.of(target));
    DeleteWriter deletes = new DeleteWriter(Destination.of(target), deleteSchema, keyIds);
    ChangeReader reader =
        new ChangeReader(
            source, OrcLimits.reading(oldRows.spec(), deletes.format()), target.indexes());
    inserted.rest();
    reader.expect(
        Stream.concat(
                data.stream().filter(task -> task.kind() != DataChangeTask.Kind.ADDED),
                only(KeyDeleteTask.class, tasks).stream())
            .toList());
    UnaryOperator<Record> shape = oldRows.shaper().newFunction();
    deletes.write(
        data,
        task -> CloseableIterable.transform(reader.deletes(task, RowModel.GENERIC), shape),
        scopesOldRows);
    deletes.write(
        twins,
        each -> CloseableIterable.transform(reader.rows(each, RowModel.GENERIC), shape),
        scopesOldRows);
    deletes.write(
        only(KeyDeleteTask.class, tasks),
        task -> CloseableIterable.transform(reader.keys(task, RowModel.GENERIC), shape),
        scopesKeys);
  }

  private static <T> List<T> only(Class<T> kind, List<ChangeTask> tasks) {
    return tasks.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
