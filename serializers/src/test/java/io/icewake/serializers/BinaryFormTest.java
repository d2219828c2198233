package io.icewake.serializers;

import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.bucket;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.in;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.PackedStats;
import io.icewake.serializers.internal.TaskInput;
import io.icewake.serializers.internal.TaskOutput;
import io.icewake.serializers.internal.TaskSerializer;
import io.icewake.serializers.internal.TwinTask;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseCombinedScanTask;
import org.apache.iceberg.CombinedScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.Test;

class BinaryFormTest {
  private final DataFile file = Samples.dataFile();
  private final List<DeleteFile> deletes = Samples.deleteFiles();
  private final List<ChangeTask> tasks =
      List.of(
          DataChangeTask.added(file, deletes).range(4, 3_000_000_000L),
          DataChangeTask.removed(file, List.of()),
          DataChangeTask.kept(file, deletes.subList(0, 1), deletes),
          new KeyDeleteTask(deletes.get(0)));
  private final byte[] bytes = TaskOutput.toBytes(out -> out.writeTasks(tasks));

  @Test
  void writesAndReadsTheGoldenChangeTasks() throws IOException {
    assertThat(Facts.of(read(golden("change-tasks-v1.bin")))).isEqualTo(Facts.of(tasks));
    assertThat(bytes).isEqualTo(golden("change-tasks-v1.bin"));
  }

  @Test
  void writesAndReadsTheGoldenTwinTask() throws IOException {
    List<ChangeTask> twins =
        List.of(
            new TwinTask(
                List.of(1, 10),
                List.of(DataChangeTask.removed(file, List.of())),
                List.of(DataChangeTask.kept(file, deletes.subList(0, 1), deletes))));

    assertThat(Facts.of(read(golden("twin-task-v1.bin")))).isEqualTo(Facts.of(twins));
    assertThat(TaskOutput.toBytes(out -> out.writeTasks(twins)))
        .isEqualTo(golden("twin-task-v1.bin"));
  }

  @Test
  void writesAndReadsTheGoldenScanTasks() throws IOException {
    FileScanTask split =
        Samples.task(and(in("day", 1, 2), equal(bucket("text", 4), 3))).split(1).iterator().next();
    CombinedScanTask combined = new BaseCombinedScanTask(Samples.task(alwaysTrue()), split);
    var serializer = new TaskSerializer.OfCombinedScanTask();
    Output output = new Output(1024, -1);
    serializer.write(null, output, combined);

    byte[] golden = golden("scan-tasks-v1.bin");
    assertThat(Facts.of(serializer.read(null, new Input(golden), CombinedScanTask.class)))
        .isEqualTo(Facts.of(combined));
    assertThat(output.toBytes()).isEqualTo(golden);
  }

  /** Only read: another zlib may deflate the same body to other bytes. */
  @Test
  void readsTheGoldenDeflatedFrame() throws IOException {
    List<ChangeTask> many = Collections.nCopies(2000, tasks.get(0));

    assertThat(golden("deflated-v1.bin")).startsWith(1, 1);
    assertThat(read(golden("deflated-v1.bin")))
        .hasSameSizeAs(many)
        .last()
        .extracting(Facts::of)
        .isEqualTo(Facts.of(tasks.get(0)));
  }

  @Test
  void aPackedFileIsTheSameInLessHeap() {
    DataFile packed = PackedStats.pack(file);

    assertThat(Facts.of(packed)).isEqualTo(Facts.of(file));
    assertThat(PackedStats.heapBytes(packed)).isLessThan(PackedStats.heapBytes(file));
  }

  @Test
  void everyTruncationIsNamed() {
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertThatThrownBy(() -> read(cut))
          .isInstanceOf(KryoException.class)
          .hasMessageContaining("truncated");
    }
  }

  @Test
  void everyFlippedBitIsNoticed() {
    for (int position = 0; position < bytes.length; position++) {
      byte[] damaged = bytes.clone();
      damaged[position] ^= (byte) (1 << (position % 8));
      assertThatThrownBy(() -> read(damaged))
          .isInstanceOf(KryoException.class)
          .hasMessageStartingWith("Cannot read serialized tasks");
    }
  }

  @Test
  void newerBytesNameBothVersions() {
    bytes[0] = 2;

    assertThatThrownBy(() -> read(bytes))
        .hasMessageContaining("of version 2")
        .hasMessageContaining("up to version 1");
  }

  @Test
  void sharedDeleteFilesAreWrittenOnceAndStayShared() {
    List<DataChangeTask> many =
        IntStream.range(0, 1000)
            .mapToObj(i -> DataFiles.builder(Samples.SPEC).copy(file).withPath(i + ".parquet"))
            .map(builder -> DataChangeTask.added(builder.build(), deletes))
            .toList();

    byte[] group = TaskOutput.toBytes(out -> out.writeTasks(many));

    List<ChangeTask> copies = read(group);
    assertThat(Facts.of(copies)).isEqualTo(Facts.of(many));
    assertThat(((DataChangeTask) copies.get(999)).deletesAfter().get(2))
        .isSameAs(((DataChangeTask) copies.get(0)).deletesAfter().get(2));
    assertThat(group.length).isLessThan(20 * many.size());
  }

  @Test
  void carriesSpecsAndTheCallersOwnValues() {
    byte[] mixed =
        TaskOutput.toBytes(
            out -> {
              out.raw().writeString("window");
              out.writeSpec(Samples.SPEC);
              out.writeSchema(Samples.SCHEMA);
            });

    List<Object> values =
        TaskInput.fromBytes(
            mixed, in -> List.of(in.raw().readString(), in.readSpec(), in.readSchema().asStruct()));

    assertThat(values).containsExactly("window", Samples.SPEC, Samples.SCHEMA.asStruct());
  }

  @Test
  void filesThatWereReadBackCopyAndJavaSerializeLikeIcebergsOwn() {
    DataFile copy = ((DataChangeTask) read(bytes).get(0)).file();
    DataFile serialized =
        SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(copy));

    assertThat(Facts.of(serialized)).isEqualTo(Facts.of(file));
    assertThat(Facts.of(copy.copy())).isEqualTo(Facts.of(file.copy()));
    assertThat(Facts.of(copy.copyWithoutStats())).isEqualTo(Facts.of(file.copyWithoutStats()));
    assertThat(Facts.of(copy.copyWithStats(Set.of(10))))
        .isEqualTo(Facts.of(file.copyWithStats(Set.of(10))));
  }

  private static List<ChangeTask> read(byte[] bytes) {
    return TaskInput.fromBytes(bytes, TaskInput::readTasks);
  }

  private static byte[] golden(String name) throws IOException {
    try (InputStream in = BinaryFormTest.class.getResourceAsStream("/golden/" + name)) {
      return in.readAllBytes();
    }
  }
}
