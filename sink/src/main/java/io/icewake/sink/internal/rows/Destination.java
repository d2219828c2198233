package io.icewake.sink.internal.rows;

import io.icewake.sink.internal.work.TargetFiles;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFileFactory;

/** What the writers of rows need of a target: its layout, a lease, names, and takers of files. */
record Destination(
    Table table,
    long memoryBytes,
    Supplier<OutputFileFactory.Builder> names,
    Consumer<DataFile> data,
    Consumer<DeleteFile> deletes) {

  static Destination of(TargetFiles target) {
    return new Destination(
        target.table(), target.memoryBytes(), target::names, target::add, target::add);
  }
}
