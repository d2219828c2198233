package io.icewake.sink.internal.files;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.serializers.internal.TaskOutput;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.jspecify.annotations.Nullable;

/**
 * What files mode does about one task.
 *
 * @param copy where the file's copy lies. For an added file it is only a candidate, to be checked.
 * @param positions the copy's position deletes, which the job replaces whole
 */
record FileJob(ChangeTask task, @Nullable String copy, List<DeleteFile> positions) {
  static FileJob read(TaskInput in) {
    ChangeTask task = in.readTask();
    String copy = in.raw().readString();
    return new FileJob(
        task, copy, Stream.generate(in::readDeleteFile).limit(in.raw().readVarInt(true)).toList());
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
}
