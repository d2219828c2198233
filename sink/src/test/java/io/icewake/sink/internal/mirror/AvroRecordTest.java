package io.icewake.sink.internal.mirror;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icewake.testing.TestTable;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.io.InputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroRecordTest {
  /** A mirror reads manifests for as long as it runs. */
  @Test
  void nothingKeepsTheSchemaOfAFileThatWasRead(@TempDir Path folder) throws IOException {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"));

    WeakReference<?> schema =
        read(table.table().io().newInputFile(table.head().manifestListLocation()));

    await()
        .untilAsserted(
            () -> {
              System.gc();
              assertThat(schema.refersTo(null)).isTrue();
            });
  }

  private static WeakReference<?> read(InputFile file) throws IOException {
    try (DataFileStream<GenericRecord> in = AvroRecord.open(file)) {
      return new WeakReference<>(in.next().getSchema());
    }
  }
}
