package io.icewake.source.internal.changelog.split;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.serializers.internal.TaskOutput;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.connector.source.SourceEvent;
import org.jspecify.annotations.Nullable;

/** What readers and the enumerator tell each other, apart from splits. */
public sealed interface Signal extends SourceEvent {
  /** A reader's oldest unfinished window. Null asks for a split. */
  record Reading(@Nullable WindowHeader oldest, UUID process) implements Signal {}

  /** Every reader has emitted all its rows of the windows up to this one. */
  record Emitted(long windowNumber) implements Signal {}

  /** What later windows will ask of the kept files of the reader's next split. */
  @SuppressWarnings("ArrayRecordComponent")
  record Upcoming(byte[] bytes) implements Signal {
    private static final int MAX_BYTES = 1 << 20;

    /** The first of the tasks, as many as stay well within Flink's limit on a message. */
    public static Upcoming of(List<DataChangeTask> tasks) {
      byte[] bytes = TaskOutput.toBytes(out -> out.writeTasks(tasks));
      return bytes.length <= MAX_BYTES
          ? new Upcoming(bytes)
          : of(tasks.subList(0, tasks.size() / 2));
    }

    public List<DataChangeTask> tasks() {
      return TaskInput.fromBytes(bytes, TaskInput::readTasks).stream()
          .map(DataChangeTask.class::cast)
          .toList();
    }
  }

  /** A reader misses a file of this window, because one of its snapshots has expired. */
  record Expired(WindowHeader window, long snapshotId) implements Signal {}
}
