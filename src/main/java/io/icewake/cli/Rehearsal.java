package io.icewake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.cli.internal.process.Logs;
import io.icewake.sink.internal.table.HadoopSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Runs the short commands on a table of its own, so that the launcher can archive the classes that
 * they load.
 */
final class Rehearsal {
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              NestedField.required(1, "id", Types.LongType.get()),
              NestedField.optional(2, "name", Types.StringType.get()),
              NestedField.optional(3, "time", Types.TimestampType.withZone())),
          Set.of(1));

  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    Logs.configure(false);
    Path folder = Files.createTempDirectory("icewake-");
    try {
      String source = folder.resolve("source").toString();
      String files = folder.resolve("files").toString();
      String rows = folder.resolve("rows").toString();
      Table table = new HadoopTables(HadoopSettings.forLocation(source)).create(SCHEMA, source);
      for (int round = 0; round < 2; round++) {
        append(table, round);
        run("replicate", "--once", source, files);
        run("replicate", "--once", "--mode=rows", source, rows);
      }
      run("status", source, files);
      run("verify", source, files);
      run("changes", source, "--format=jsonl");
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
    System.exit(0);
  }

  private static void append(Table table, long id) throws IOException {
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(
                OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(),
                table.spec(),
                null);
    try (writer) {
      writer.write(GenericRecord.create(SCHEMA).copy("id", id, "name", "row"));
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
  }

  private static void run(String... words) {
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    if (Icewake.run(new PrintWriter(Writer.nullWriter()), err, words) != 0) {
      throw new IllegalStateException("Cannot rehearse " + words[0]);
    }
  }
}
