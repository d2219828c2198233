package io.icewake.sink.internal.files;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.serializers.internal.TaskOutput;
import io.icewake.sink.internal.work.WindowWork;
import io.icewake.source.internal.file.StoredFile;
import io.icewake.source.internal.plan.Homes;
import io.icewake.source.internal.plan.Splits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.jspecify.annotations.Nullable;

/**
 * What files mode does about one task.
 *
 * @param copy where the file's copy lies. For an added file it is only a candidate, to be checked.
 * @param positions the copy's position deletes, which the job replaces whole
 */
record FileJob(ChangeTask task, @Nullable String copy, List<DeleteFile> positions) {
  private static final long OPEN_FILE_BYTES = 128 << 10;
  private static final long KEY_COLUMN_BYTES = 16 << 20;
  private static final long POSITION_WRITER_BYTES = 1 << 20;
  private static final long BYTES_PER_KEY = 96;

  /** Of a kept file only the keys are read, or nothing. */
  private static final int KEPT_FILES_PER_COPY = 8;

  /**
   * Cuts jobs into pieces. What a kept file costs is hard to foresee, so each worker gets its share
   * of those and of the others.
   */
  static <J> List<List<J>> group(List<J> jobs, Function<J, ChangeTask> task, Homes homes) {
    List<J> kept = jobs.stream().filter(job -> isKept(task.apply(job))).toList();
    List<J> others = jobs.stream().filter(job -> !isKept(task.apply(job))).toList();
    List<List<J>> pieces =
        new ArrayList<>(
            homes.divide(
                kept,
                task,
                (own, workers) ->
                    Splits.group(
                        own,
                        job -> task.apply(job).length() / KEPT_FILES_PER_COPY,
                        WindowWork.PIECE_BYTES,
                        workers)));
    pieces.addAll(
        Splits.group(
            others, job -> task.apply(job).length(), WindowWork.PIECE_BYTES, homes.workers()));
    return pieces;
  }

  private static boolean isKept(ChangeTask task) {
    return task instanceof DataChangeTask data && data.kind() == DataChangeTask.Kind.KEPT;
  }

  static FileJob read(TaskInput in) {
    ChangeTask task = in.readTask();
    String copy = in.raw().readNullableString();
    return new FileJob(
        task, copy, Stream.generate(in::readDeleteFile).limit(in.raw().readVarInt()).toList());
  }

  void write(TaskOutput out) {
    out.writeTask(task);
    out.raw().writeString(copy);
    out.writeList(positions, out::writeDeleteFile);
  }

  /** The bytes to copy. */
  long bytes() {
    return copy == null ? task.length() : 0;
  }

  /** Whether it may have to find dead rows, and write their positions. */
  boolean hasDeletes() {
    return !positions.isEmpty()
        || (task instanceof DataChangeTask data && !data.deletesAfter().isEmpty());
  }

  /** What it holds while it runs, apart from the parts of a copy that are under way. */
  long heapBytes() {
    return task instanceof DataChangeTask data && hasDeletes()
        ? bytesForDeletes(data)
        : OPEN_FILE_BYTES + (task.length() <= StoredFile.IN_MEMORY_BYTES ? task.length() : 0);
  }

  /** What it takes to find a file's dead rows, and to write their positions. */
  static long bytesForDeletes(DataChangeTask task) {
    // The cache weighs decoded deletes only when they are whole.
    long deletes =
        Stream.concat(task.deletesBefore().stream(), task.deletesAfter().stream())
            .distinct()
            .mapToLong(FileJob::decodingBytes)
            .sum();
    return Math.min(task.length(), KEY_COLUMN_BYTES) + POSITION_WRITER_BYTES + deletes;
  }

  private static long decodingBytes(DeleteFile file) {
    long rows = Math.min(Math.max(0, file.recordCount()), Integer.MAX_VALUE);
    return Math.min(Math.max(0, file.fileSizeInBytes()), KEY_COLUMN_BYTES)
        + (file.content() == FileContent.EQUALITY_DELETES ? BYTES_PER_KEY : Integer.BYTES) * rows;
  }
}
