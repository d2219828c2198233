package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;

/** Writes the rows of one table into another, or into itself, within a lease. */
final class Rewrite {
  final List<DataFile> data = new ArrayList<>();
  final List<DeleteFile> deletes = new ArrayList<>();
  final List<String> opened = new ArrayList<>();
  final Destination destination;

  Rewrite(TestTable target, long lease) {
    Table table = target.table();
    destination =
        new Destination(
            table, lease, () -> OutputFileFactory.builderFor(table, 0, 0), data::add, deletes::add);
  }

  static List<DataChangeTask> tasks(TestTable source) {
    return StockReader.tasks(source.table(), source.head()).stream()
        .map(task -> DataChangeTask.added(task.file(), task.deletes()))
        .toList();
  }

  static ReadSpec spec(TestTable source, Schema columns) {
    Table table = source.table();
    return ReadSpec.of(table, columns, table.schema(), Expressions.alwaysTrue());
  }

  void write(TestTable source, Schema columns, List<DataChangeTask> tasks) throws IOException {
    ReadSpec rows = spec(source, columns);
    FileFormat format = InsertWriter.format(destination.table());
    ChangeReader reader =
        new ChangeReader(new Watched(source.table().io(), opened), OrcLimits.reading(rows, format));
    InsertWriter.write(RowForm.suiting(rows), rows, tasks, List.of(), reader, destination);
  }

  void append(TestTable source) throws IOException {
    write(source, source.table().schema(), tasks(source));
    AppendFiles append = destination.table().newAppend();
    data.forEach(append::appendFile);
    append.commit();
  }

  private record Watched(FileIO io, List<String> opened) implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      opened.add(location);
      return io.newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void deleteFile(String location) {
      throw new UnsupportedOperationException();
    }
  }
}
