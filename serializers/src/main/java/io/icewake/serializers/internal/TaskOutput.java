package io.icewake.serializers.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes the binary form that {@link TaskInput} reads. A file, schema or spec that this stream has
 * already written becomes a back-reference.
 */
public final class TaskOutput {
  static final int KEY_DELETE = 0;
  static final int ADDED = 1;
  static final int REMOVED = 2;
  static final int KEPT = 3;
  static final int TWINS = 4;

  private static final Memo<PartitionSpec, String> SPEC_JSON =
      new Memo<>(PartitionSpecParser::toJson);

  private final ByteOutput out = new ByteOutput();
  // By identity: two entries of one location may differ in sequence number, offset or statistics.
  private final IdentityHashMap<ContentFile<?>, Integer> files = new IdentityHashMap<>();
  private final Map<String, Integer> texts = new HashMap<>();
  private byte[] previousPath = {};

  private TaskOutput() {}

  /** What the body writes, in a frame that carries the version of the form. */
  public static byte[] toBytes(Consumer<TaskOutput> body) {
    TaskOutput output = new TaskOutput();
    body.accept(output);
    return Frame.wrap(output.out.toBytes());
  }

  /** For the caller's own numbers and strings. */
  public ByteOutput raw() {
    return out;
  }

  public void writeTask(ChangeTask task) {
    if (task instanceof DataChangeTask data) {
      out.writeByte(
          switch (data.kind()) {
            case ADDED -> ADDED;
            case REMOVED -> REMOVED;
            case KEPT -> KEPT;
          });
      writeDataFile(data.file());
      out.writeVarLong(data.start());
      out.writeVarLong(data.length());
      writeList(data.deletesBefore(), this::writeDeleteFile);
      writeList(data.deletesAfter(), this::writeDeleteFile);
    } else if (task instanceof TwinTask twins) {
      out.writeByte(TWINS);
      writeList(twins.keyIds(), this::writeInt);
      writeTasks(twins.dying());
      writeTasks(twins.kept());
    } else {
      out.writeByte(KEY_DELETE);
      writeDeleteFile(((KeyDeleteTask) task).file());
    }
  }

  public void writeTasks(List<? extends ChangeTask> tasks) {
    writeList(tasks, this::writeTask);
  }

  public void writeDataFile(DataFile file) {
    writeFile(file);
  }

  public void writeDeleteFile(DeleteFile file) {
    writeFile(file);
  }

  public void writeSchema(Schema schema) {
    writeText(SchemaText.of(schema));
  }

  /** Writes the spec with the schema that it is bound to. */
  public void writeSpec(PartitionSpec spec) {
    writeSchema(spec.schema());
    writeSpecFields(spec);
  }

  public <T> void writeList(Collection<T> values, Consumer<T> writer) {
    out.writeVarInt(values.size());
    values.forEach(writer);
  }

  public <T> void writeNullable(@Nullable T value, Consumer<T> writer) {
    out.writeBoolean(value != null);
    if (value != null) {
      writer.accept(value);
    }
  }

  void writeSpecFields(PartitionSpec spec) {
    writeText(SPEC_JSON.get(spec));
  }

  /** Text that is likely to come again. */
  void writeText(String text) {
    if (isNew(texts, text)) {
      writeBytes(text.getBytes(UTF_8));
    }
  }

  void writePath(String path) {
    if (isNew(texts, path)) {
      writePathBytes(path.getBytes(UTF_8));
    }
  }

  /** Leaves out the start that the path has in common with the one before it. */
  void writePathBytes(byte[] path) {
    int mismatch = Arrays.mismatch(previousPath, path);
    int common = mismatch < 0 ? path.length : mismatch;
    out.writeVarInt(common);
    out.writeVarInt(path.length - common);
    out.writeBytes(path, common, path.length - common);
    previousPath = path;
  }

  void writeBytes(byte[] bytes) {
    out.writeVarInt(bytes.length);
    out.writeBytes(bytes);
  }

  void writeLong(long value) {
    out.writeVarLong(value);
  }

  void writeInt(int value) {
    out.writeVarInt(value);
  }

  void writeFile(ContentFile<?> file) {
    if (isNew(files, file)) {
      FileFields.write(this, file);
      ColumnStats.write(this, file);
    }
  }

  /** Writes the value's number if it has one, or else zero, which announces the value itself. */
  private <T> boolean isNew(Map<T, Integer> written, T value) {
    Integer number = written.putIfAbsent(value, written.size() + 1);
    out.writeVarInt(number == null ? 0 : number);
    return number == null;
  }
}
