package io.icewake.serializers.internal;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.iceberg.CombinedScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;

/**
 * Writes an object as one frame of the binary form. Flink stores the names of the subclasses in
 * savepoints, so they must not change.
 */
public abstract class TaskSerializer<T> extends KryoAdapter<T> {
  private final BiConsumer<TaskOutput, T> writer;
  private final Function<TaskInput, T> reader;

  private TaskSerializer(BiConsumer<TaskOutput, T> writer, Function<TaskInput, T> reader) {
    this.writer = writer;
    this.reader = reader;
  }

  @Override
  public void write(Kryo kryo, Output output, T value) {
    output.writeBytes(TaskOutput.toBytes(out -> writer.accept(out, value)));
  }

  @Override
  T read(Input input) {
    return TaskInput.fromStream(input, reader);
  }

  public static final class OfDataFile extends TaskSerializer<DataFile> {
    public OfDataFile() {
      super(TaskOutput::writeDataFile, TaskInput::readDataFile);
    }
  }

  public static final class OfDeleteFile extends TaskSerializer<DeleteFile> {
    public OfDeleteFile() {
      super(TaskOutput::writeDeleteFile, TaskInput::readDeleteFile);
    }
  }

  public static final class OfFileScanTask extends TaskSerializer<FileScanTask> {
    public OfFileScanTask() {
      super(ScanTasks::write, ScanTasks::read);
    }
  }

  public static final class OfCombinedScanTask extends TaskSerializer<CombinedScanTask> {
    public OfCombinedScanTask() {
      super(ScanTasks::writeCombined, ScanTasks::readCombined);
    }
  }

  public static final class OfChangeTask extends TaskSerializer<ChangeTask> {
    public OfChangeTask() {
      super(TaskOutput::writeTask, TaskInput::readTask);
    }
  }
}
