package io.icewake.benchmarks.data;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.sink.RowDataTaskWriterFactory;
import org.apache.iceberg.io.TaskWriter;
import org.apache.iceberg.io.WriteResult;
import org.apache.iceberg.types.Types;

/** The rows of the end-to-end runs, written by the writers of Iceberg's Flink sink. */
public final class Orders {
  public static final Schema SCHEMA =
      new Schema(
          List.of(
              required(1, "id", Types.LongType.get()),
              optional(2, "customer", Types.IntegerType.get()),
              optional(3, "amount", Types.DoubleType.get()),
              optional(4, "status", Types.StringType.get()),
              optional(5, "note", Types.StringType.get()),
              optional(6, "updated", Types.TimestampType.withZone())),
          Set.of(1));

  private static final List<String> STATUSES = List.of("new", "paid", "shipped", "returned");
  private static final long EPOCH_MILLIS = 1_767_225_600_000L;

  private Orders() {}

  /** The same for the same arguments, and different for each version of an id. */
  public static RowData row(long id, int version) {
    SplittableRandom random = new SplittableRandom(id * 1_000_003 + version);
    return GenericRowData.of(
        id,
        random.nextInt(1_000_000),
        random.nextInt(100_000) / 100.0,
        StringData.fromString(STATUSES.get(random.nextInt(STATUSES.size()))),
        StringData.fromString(HexFormat.of().toHexDigits(random.nextLong())),
        TimestampData.fromEpochMillis(
            EPOCH_MILLIS + version * 86_400_000L + random.nextInt(86_400_000)));
  }

  public static long hash(RowData row) {
    return Digest.hash(
        row.getLong(0),
        row.getInt(1),
        row.getDouble(2),
        row.getString(3).toBytes(),
        row.getString(4).toBytes(),
        row.getTimestamp(5, 6).getMillisecond());
  }

  /** Commits the ids from zero, in files of consecutive ids. */
  public static void load(Table table, long rows, int files) {
    var append = table.newAppend();
    LongStream.range(0, files)
        .parallel()
        .mapToObj(file -> LongStream.range(rows * file / files, rows * (file + 1) / files))
        .map(ids -> write(table, ids.mapToObj(id -> row(id, 0)), List.of()))
        .toList()
        .forEach(written -> Stream.of(written.dataFiles()).forEach(append::appendFile));
    append.commit();
  }

  /** Commits one file. */
  public static void append(Table table, LongStream ids) {
    table
        .newAppend()
        .appendFile(write(table, ids.mapToObj(id -> row(id, 0)), List.of()).dataFiles()[0])
        .commit();
  }

  /** Commits a data file and an equality delete file, as the sink does in upsert mode. */
  public static void upsert(Table table, LongStream ids, int version) {
    upsert(table, ids.mapToObj(id -> row(id, version)), 1);
  }

  static void upsert(Table table, Stream<RowData> rows, int keyId) {
    WriteResult written = write(table, rows, List.of(keyId));
    RowDelta delta = table.newRowDelta();
    Stream.of(written.dataFiles()).forEach(delta::addRows);
    Stream.of(written.deleteFiles()).forEach(delta::addDeletes);
    delta.commit();
  }

  /** Replaces the table's rows with a new version of the ids from zero. */
  public static void rewrite(Table table, int rows, int version) {
    WriteResult written =
        write(table, LongStream.range(0, rows).mapToObj(id -> row(id, version)), List.of());
    table
        .newOverwrite()
        .overwriteByRowFilter(Expressions.alwaysTrue())
        .addFile(written.dataFiles()[0])
        .commit();
  }

  static WriteResult write(Table table, Stream<RowData> rows, List<Integer> upsertKey) {
    RowDataTaskWriterFactory factory =
        new RowDataTaskWriterFactory(
            table,
            FlinkSchemaUtil.convert(table.schema()),
            Long.MAX_VALUE,
            FileFormat.PARQUET,
            table.properties(),
            upsertKey,
            !upsertKey.isEmpty());
    factory.initialize(0, 0);
    try (TaskWriter<RowData> writer = factory.create()) {
      for (var iterator = rows.iterator(); iterator.hasNext(); ) {
        writer.write(iterator.next());
      }
      return writer.complete();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
