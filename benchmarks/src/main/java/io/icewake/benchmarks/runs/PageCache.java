package io.icewake.benchmarks.runs;

import io.icewake.benchmarks.data.Oracle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.FileScanTask;

/**
 * A copy on a local disk is as fast as the kernel finds memory for it. On a virtual machine, memory
 * that was just freed is up to three times as fast as other, which would favour whoever runs
 * second.
 */
final class PageCache {
  private PageCache() {}

  /** Reads the table's files, and frees as much memory as their copies will take. */
  static void prepare(Bench bench) throws IOException {
    Path folder = Files.createTempDirectory(bench.scratch(), "pages");
    for (FileScanTask task : Oracle.plan(bench.table().newScan())) {
      Path file = Path.of(task.file().location());
      Files.copy(file, folder.resolve(file.getFileName()));
    }
    FileUtils.deleteDirectory(folder.toFile());
  }
}
