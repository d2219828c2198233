package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.source.internal.read.Twins;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.io.FileIO;

final class InsertWriter {
  static ChangeReader reader(FileIO io, ReadSpec s, TargetFiles t) {
    return new ChangeReader(io, s.withFreshRows());
  }

  static void write(
      ReadSpec rows,
      List<DataChangeTask> tasks,
      List<Twins> twins,
      ChangeReader reader,
      TargetFiles target)
      throws IOException {
    RowsWriter.writeInserts(
        RowForm.suiting(rows), tasks, twins, reader, FileFormat.PARQUET, target);
  }
}
