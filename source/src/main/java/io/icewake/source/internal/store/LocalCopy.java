package io.icewake.source.internal.store;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.OptionalLong;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Has the kernel copy between two local files, which spares the bytes their way through the heap.
 */
final class LocalCopy {
  private static final long STEP_BYTES = 8 << 20;

  private LocalCopy() {}

  /**
   * Fills a copy that has just been created, and says its length. Nothing if Hadoop must see the
   * bytes.
   */
  static OptionalLong fill(InputFile original, OutputFile copy) throws IOException {
    File from =
        original instanceof HadoopInputFile file
            ? withoutChecksum(file.getFileSystem(), file.getPath())
            : null;
    File to =
        copy instanceof HadoopOutputFile file
            ? withoutChecksum(file.getFileSystem(), file.getPath())
            : null;
    if (from == null || to == null) {
      return OptionalLong.empty();
    }
    try (FileChannel in = FileChannel.open(from.toPath());
        FileChannel out = FileChannel.open(to.toPath(), StandardOpenOption.WRITE)) {
      long length = 0;
      for (long step; (step = in.transferTo(length, STEP_BYTES, out)) > 0; ) {
        length += step;
      }
      return OptionalLong.of(length);
    }
  }

  private static @Nullable File withoutChecksum(FileSystem files, Path path) {
    return files instanceof LocalFileSystem local
            && !local.pathToFile(local.getChecksumFile(path)).exists()
        ? local.pathToFile(path)
        : null;
  }
}
