package io.icewake.sink.internal.rows;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.PackedStats;
import io.icewake.sink.internal.work.TargetFiles;
import io.icewake.source.internal.read.ChangeReader;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.source.internal.read.Twins;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileWriterFactory;

/** Writes the rows that tasks insert as data files of the target, within the piece's lease. */
public final class InsertWriter {
  private InsertWriter() {}

  /** A reader whose rows suit the format of the target's data files. */
  public static ChangeReader reader(FileIO source, ReadSpec rows, TargetFiles target) {
    return new ChangeReader(source, OrcLimits.reading(rows, format(target.table())));
  }

  /**
   * Reads each task once, and adds the files to the target.
   *
   * @param rows has the target's columns in their order. Those of row lineage may follow, and are
   *     then stored.
   * @param reader from {@link #reader}
   */
  public static void write(
      ReadSpec rows,
      List<DataChangeTask> tasks,
      List<Twins> twins,
      ChangeReader reader,
      TargetFiles target)
      throws IOException {
    write(RowForm.suiting(rows), rows, tasks, twins, reader, Destination.of(target));
  }

  static <T> void write(
      RowForm<T> form,
      ReadSpec rows,
      List<DataChangeTask> tasks,
      List<Twins> twins,
      ChangeReader reader,
      Destination target)
      throws IOException {
    PartitionedWriter<T> writer = writer(form, rows, target);
    Function<DataChangeTask, CloseableIterable<T>> inserts =
        task -> CloseableIterable.transform(reader.inserts(task, form.model()), form.shaping());
    Collection<List<DataChangeTask>> groups =
        twins.isEmpty() ? SourcePartitions.group(tasks, rows, target.table()) : List.of(tasks);
    reader.expect(
        groups.stream()
            .flatMap(List::stream)
            .filter(task -> task.kind() == DataChangeTask.Kind.ADDED)
            .toList());
    if (twins.isEmpty()) {
      for (List<DataChangeTask> group : groups) {
        writer.write(group.stream().map(inserts).toList());
      }
    } else {
      writer.write(
          Stream.concat(
                  tasks.stream().map(inserts),
                  twins.stream()
                      .map(
                          each ->
                              CloseableIterable.transform(
                                  reader.rows(each, form.model()), form.shaping())))
              .toList());
    }
  }

  private static <T> PartitionedWriter<T> writer(
      RowForm<T> form, ReadSpec rows, Destination target) {
    Table table = target.table();
    Schema schema =
        rows.rowSchema().findField(MetadataColumns.ROW_ID.fieldId()) == null
            ? table.schema()
            : MetadataColumns.schemaWithRowLineage(table.schema());
    FileFormat format = format(table);
    NewFiles files = new NewFiles(target, table.spec(), schema, format, target.names().get());
    FileWriterFactory<T> writers = form.writers().create(table, schema, files.settings());
    return new PartitionedWriter<>(
        table.spec(),
        schema,
        form.partitionView(schema),
        OrcLimits.guard(format, schema, form.model()),
        () -> form.codecs().apply(schema),
        files.opener(
            writers::newDataWriter,
            // The statistics of a thousand wide files would outgrow the lease as maps.
            result ->
                result.dataFiles().forEach(file -> target.data().accept(PackedStats.pack(file)))),
        target.memoryBytes());
  }

  static FileFormat format(Table table) {
    return FileFormat.fromString(
        table
            .properties()
            .getOrDefault(
                TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT));
  }
}
