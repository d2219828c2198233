package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Digest;
import io.icewake.benchmarks.data.Expected;
import io.icewake.benchmarks.data.Folders;
import io.icewake.benchmarks.data.Oracle;
import io.icewake.benchmarks.data.Orders;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.flink.FlinkConfigOptions;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.apache.iceberg.flink.source.IcebergSource;
import org.apache.iceberg.io.FileIO;

/** The peers that Iceberg itself offers, set up to be as fast as they can. */
public final class Stock {
  private Stock() {}

  /** {@code IcebergSource} chained to {@code IcebergSink}, so no row is shuffled or copied. */
  public static Map<String, Double> copy(Bench bench) throws Exception {
    Path target = bench.newFolder();
    // Identifier fields would make the sink shuffle by key and remember every key that it writes.
    Table copy =
        Folders.create(target, new Schema(Orders.SCHEMA.columns()), PartitionSpec.unpartitioned());
    Map<String, Double> time = copy(bench, target, source -> source, rows -> rows);
    Oracle.rows(copy).check("the rows of the stock copy", Expected.of(bench.table()).head());
    return time;
  }

  static Map<String, Double> copy(
      Bench bench,
      Path target,
      UnaryOperator<IcebergSource.Builder<RowData>> scan,
      UnaryOperator<DataStream<RowData>> work)
      throws Exception {
    return bench.time(
        batch(),
        env ->
            IcebergSink.forRowData(work.apply(scan.apply(source(bench.source())).buildStream(env)))
                .tableLoader(Folders.loader(target))
                .distributionMode(DistributionMode.NONE)
                .append());
  }

  public static Map<String, Double> read(Bench bench) throws Exception {
    return read(bench, List.of(bench.source()));
  }

  /** Reads tables that each hold the rows of the bench's, in one job. */
  static Map<String, Double> read(Bench bench, List<Path> tables) throws Exception {
    Map<String, Double> time =
        bench.time(
            batch(),
            env ->
                tables.forEach(table -> source(table).buildStream(env).sinkTo(new DigestSink())));
    Digest each = Expected.of(bench.table()).head();
    DigestSink.check(
        tables.stream().map(table -> each).reduce(Digest.EMPTY, Digest::plus), Digest.EMPTY);
    return time;
  }

  /** Only the bytes of the data files: no job, no metadata and no commit. */
  public static Map<String, Double> copyBytes(Bench bench) throws Exception {
    Table table = bench.table();
    Path target = Files.createDirectories(bench.newFolder());
    List<Path> files = new ArrayList<>();
    List<Callable<Long>> copies = new ArrayList<>();
    for (FileScanTask task : Oracle.plan(table.newScan())) {
      Path file = Path.of(task.file().location());
      files.add(file);
      copies.add(() -> copyFile(table.io(), file, target.resolve(file.getFileName())));
    }
    PageCache.prepare(bench);
    ExecutorService threads = Executors.newFixedThreadPool(bench.parallelism());
    Map<String, Double> time =
        Bench.time(
            () -> {
              for (Future<Long> copy : threads.invokeAll(copies)) {
                copy.get();
              }
            });
    threads.shutdown();
    for (Path file : files) {
      if (Files.mismatch(file, target.resolve(file.getFileName())) >= 0) {
        throw new IllegalStateException("Wrong result: the copy differs from " + file);
      }
    }
    return time;
  }

  private static long copyFile(FileIO io, Path from, Path to) throws Exception {
    byte[] buffer = new byte[256 << 10];
    long total = 0;
    try (InputStream in = io.newInputFile(from.toString()).newStream();
        OutputStream out = io.newOutputFile(to.toString()).create()) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        out.write(buffer, 0, count);
        total += count;
      }
    }
    return total;
  }

  private static IcebergSource.Builder<RowData> source(Path table) {
    Configuration options = new Configuration();
    options.set(FlinkConfigOptions.TABLE_EXEC_ICEBERG_INFER_SOURCE_PARALLELISM, false);
    return IcebergSource.forRowData()
        .tableLoader(Folders.loader(table))
        .flinkConfig(options)
        // With the default of 128 MB, a table of this size would leave a reader idle.
        .splitSize(16L << 20)
        .exposeLocality(false);
  }

  private static Configuration batch() {
    return new Configuration().set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
  }
}
