package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.serializers.internal.TwinTask;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.sink.internal.work.WindowWriter;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.source.internal.read.RowModel;
import io.icewake.source.internal.read.Twins;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriteResult;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.RollingDataWriter;
import org.apache.iceberg.util.PropertyUtil;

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
    ReadSpec rows,
    ReadSpec oldRows,
    Schema deleteSchema,
    List<Integer> keyIds,
    boolean scopesOldRows,
    boolean scopesKeys)
    implements WindowWriter {

  @Override
  public void write(TaskInput piece, FileIO source, TargetFiles target) throws IOException {
    List<ChangeTask> tasks = piece.readTasks();
    List<DataChangeTask> data = only(DataChangeTask.class, tasks);
    FileFormat format =
        FileFormat.fromString(
            target
                .table()
                .properties()
                .getOrDefault(
                    TableProperties.DEFAULT_FILE_FORMAT,
                    TableProperties.DEFAULT_FILE_FORMAT_DEFAULT));
    ChangeReader inserted = reader(source, rows, format);
    // Twins are deleted and written again, since a delete of their key may or may not reach them.
    List<Twins> twins =
        only(TwinTask.class, tasks).stream()
            .flatMap(task -> inserted.twins(task).stream())
            .toList();
    writeInserts(RowForm.suiting(rows), data, twins, inserted, format, target);
    DeleteWriter deletes = new DeleteWriter(target, deleteSchema, keyIds);
    ChangeReader reader = reader(source, oldRows, deletes.format());
    deletes.write(data, task -> reader.deletes(task, RowModel.GENERIC), scopesOldRows);
    deletes.write(twins, each -> reader.rows(each, RowModel.GENERIC), scopesOldRows);
    deletes.write(
        only(KeyDeleteTask.class, tasks), task -> reader.keys(task, RowModel.GENERIC), scopesKeys);
  }

  private static <T> List<T> only(Class<T> kind, List<ChangeTask> tasks) {
    return tasks.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** ORC's writer keeps references to the bytes of a whole batch of rows. */
  private static ChangeReader reader(FileIO source, ReadSpec spec, FileFormat written) {
    return new ChangeReader(source, written == FileFormat.ORC ? spec.withFreshRows() : spec);
  }

  static <T> void writeInserts(
      RowForm<T> form,
      List<DataChangeTask> tasks,
      List<Twins> twins,
      ChangeReader reader,
      FileFormat format,
      TargetFiles target)
      throws IOException {
    List<CloseableIterable<T>> sources =
        Stream.concat(
                tasks.stream().map(task -> reader.inserts(task, form.model())),
                twins.stream().map(each -> reader.rows(each, form.model())))
            .toList();
    Table table = target.table();
    FileWriterFactory<T> writers = form.dataWriters(table);
    OutputFileFactory names = OutputFileFactory.builderFor(table, 0, 0).build();
    new PartitionedWriter<T, DataWriteResult>(
            table.spec(),
            table.schema(),
            form.partitionView(table.schema()),
            partition ->
                new RollingDataWriter<>(
                    writers, names, table.io(), fileBytes(table), table.spec(), partition),
            result -> result.dataFiles().forEach(target::add))
        .write(sources, rows -> rows, OrcLimits.guard(format, table.schema(), form.model()));
  }

  static long fileBytes(Table table) {
    return PropertyUtil.propertyAsLong(
        table.properties(),
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }
}
