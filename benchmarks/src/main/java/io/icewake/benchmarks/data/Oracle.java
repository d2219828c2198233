package io.icewake.benchmarks.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.BaseCombinedScanTask;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Scan;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.encryption.InputFilesDecryptor;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.flink.source.RowDataFileScanTaskReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;

/** What Iceberg's own planner and reader say. Every result is checked against it. */
public final class Oracle {
  private Oracle() {}

  public static Digest rows(Table table) {
    return rows(table, Orders::hash);
  }

  static Digest rows(Table table, ToLongFunction<RowData> hash) {
    return rows(table, row -> true, hash);
  }

  public static Digest rows(Table table, Predicate<RowData> kept, ToLongFunction<RowData> hash) {
    table.refresh();
    return read(table, plan(table.newScan()), kept, hash);
  }

  public static List<FileScanTask> plan(Scan<?, FileScanTask, ?> scan) {
    List<FileScanTask> tasks = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
      planned.forEach(tasks::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return tasks;
  }

  /** The rows of the files that came after the first commit, whether or not they still live. */
  static Digest rowsWrittenLater(Table table) {
    String schema = SchemaParser.toJson(table.schema());
    String spec = PartitionSpecParser.toJson(table.spec());
    ResidualEvaluator all = ResidualEvaluator.unpartitioned(Expressions.alwaysTrue());
    return read(
        table,
        plan(table.newScan()).stream()
            .filter(task -> task.file().dataSequenceNumber() > 1)
            .<FileScanTask>map(task -> new BaseFileScanTask(task.file(), null, schema, spec, all))
            .toList(),
        Orders::hash);
  }

  static Digest read(Table table, List<FileScanTask> tasks, ToLongFunction<RowData> hash) {
    return read(table, tasks, row -> true, hash);
  }

  private static Digest read(
      Table table,
      List<FileScanTask> tasks,
      Predicate<RowData> kept,
      ToLongFunction<RowData> hash) {
    // Not on the common pool: Hadoop needs that one to close a file, and would wait for ever.
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      return tasks.stream()
          .map(task -> CompletableFuture.supplyAsync(() -> read(table, task, kept, hash), threads))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .reduce(Digest.EMPTY, Digest::plus);
    } finally {
      threads.shutdownNow();
    }
  }

  private static Digest read(
      Table table, FileScanTask task, Predicate<RowData> kept, ToLongFunction<RowData> hash) {
    var reader =
        new RowDataFileScanTaskReader(table.schema(), table.schema(), null, true, List.of());
    var files =
        new InputFilesDecryptor(new BaseCombinedScanTask(task), table.io(), table.encryption());
    long count = 0;
    long sum = 0;
    try (CloseableIterator<RowData> rows = reader.open(task, files)) {
      while (rows.hasNext()) {
        RowData row = rows.next();
        if (kept.test(row)) {
          count++;
          sum += hash.applyAsLong(row);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Digest(count, sum);
  }
}
