package io.icewake.serializers.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.KryoException;
import io.icewake.serializers.internal.DataChangeTask.Kind;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.jspecify.annotations.Nullable;

/** Reads what {@link TaskOutput} wrote, in the same order. What was shared there is shared here. */
public final class TaskInput {
  private final ByteInput in;
  private final List<ContentFile<?>> files = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();
  private byte[] previousPath = {};

  private TaskInput(byte[] body) {
    in = new ByteInput(body);
  }

  /**
   * Reads one frame.
   *
   * @throws KryoException if the bytes are truncated, damaged or of a newer version
   */
  public static <T> T fromBytes(byte[] bytes, Function<TaskInput, T> body) {
    return fromStream(new ByteArrayInputStream(bytes), body);
  }

  static <T> T fromStream(InputStream stream, Function<TaskInput, T> body) {
    return body.apply(new TaskInput(Frame.unwrap(stream)));
  }

  /** For the caller's own numbers and strings. */
  public ByteInput raw() {
    return in;
  }

  public ChangeTask readTask() {
    int tag = in.readByte();
    return switch (tag) {
      case TaskOutput.KEY_DELETE -> new KeyDeleteTask(readDeleteFile());
      case TaskOutput.ADDED -> readDataTask(Kind.ADDED);
      case TaskOutput.REMOVED -> readDataTask(Kind.REMOVED);
      case TaskOutput.KEPT -> readDataTask(Kind.KEPT);
      case TaskOutput.TWINS ->
          new TwinTask(readList(this::readInt), readDataTasks(), readDataTasks());
      default -> throw new KryoException("Cannot read a task of unknown kind: " + tag);
    };
  }

  public List<ChangeTask> readTasks() {
    return readList(this::readTask);
  }

  public DataFile readDataFile() {
    return (DataFile) readFile();
  }

  public DeleteFile readDeleteFile() {
    return (DeleteFile) readFile();
  }

  public Schema readSchema() {
    return SchemaParser.fromJson(SchemaText.toJson(readText()));
  }

  public PartitionSpec readSpec() {
    Schema schema = readSchema();
    return PartitionSpecParser.fromJson(schema, readText());
  }

  /** The list cannot be changed. */
  public <T> List<T> readList(Supplier<T> reader) {
    int size = readInt();
    List<T> values = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      values.add(reader.get());
    }
    return Collections.unmodifiableList(values);
  }

  public <T> @Nullable T readNullable(Supplier<T> reader) {
    return in.readBoolean() ? reader.get() : null;
  }

  String readText() {
    return readShared(texts, () -> new String(readBytes(), UTF_8));
  }

  String readPath() {
    return readShared(texts, () -> new String(readPathBytes(), UTF_8));
  }

  byte[] readPathBytes() {
    int common = readInt();
    int rest = readInt();
    previousPath = Arrays.copyOf(previousPath, common + rest);
    in.readBytes(previousPath, common, rest);
    return previousPath;
  }

  byte[] readBytes() {
    return in.readBytes(readInt());
  }

  long readLong() {
    return in.readVarLong();
  }

  int readInt() {
    return in.readVarInt();
  }

  private List<DataChangeTask> readDataTasks() {
    return readList(() -> (DataChangeTask) readTask());
  }

  private DataChangeTask readDataTask(Kind kind) {
    return new DataChangeTask(
        kind,
        readDataFile(),
        readLong(),
        readLong(),
        readList(this::readDeleteFile),
        readList(this::readDeleteFile));
  }

  ContentFile<?> readFile() {
    return readShared(
        files,
        () -> {
          FileFields fields = FileFields.read(this);
          ColumnStats stats = ColumnStats.read(this);
          return fields.content() == FileContent.DATA
              ? new DecodedDataFile(fields, () -> stats)
              : new DecodedDeleteFile(fields, () -> stats);
        });
  }

  private <T> T readShared(List<T> known, Supplier<T> reader) {
    int number = readInt();
    if (number > 0) {
      return known.get(number - 1);
    }
    T value = reader.get();
    known.add(value);
    return value;
  }
}
