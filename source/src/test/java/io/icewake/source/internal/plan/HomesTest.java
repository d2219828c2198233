package io.icewake.source.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.serializers.internal.ChangeTask;
import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.Test;

class HomesTest {
  private static final UUID FIRST = new UUID(0, 1);
  private static final UUID SECOND = new UUID(0, 2);
  private static final Homes HOMES = new Homes(3, Map.of(0, FIRST, 1, SECOND, 2, FIRST));
  private static final DeleteFile KEYS =
      FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
          .ofEqualityDeletes(1)
          .withPath("keys.parquet")
          .withFileSizeInBytes(1)
          .withRecordCount(1)
          .build();

  @Test
  void eachFileKeepsItsProcessWhateverElseIsInTheWindow() {
    Map<String, UUID> all = processes(HOMES, IntStream.range(0, 300));

    assertThat(all).hasSize(300).containsAllEntriesOf(processes(HOMES, IntStream.range(100, 120)));
    assertThat(all.values()).filteredOn(FIRST::equals).hasSizeBetween(170, 230);
    // Before the workers have told their processes, the pieces are only smaller.
    assertThat(processes(new Homes(3, Map.of()), IntStream.range(0, 300))).isEqualTo(all);
  }

  @Test
  void otherWorkGoesAnywhereAndOneProcessNeedsNoDivision() {
    List<ChangeTask> tasks =
        List.of(
            kept(1),
            DataChangeTask.added(file(2), List.of(KEYS)),
            kept(3),
            new KeyDeleteTask(KEYS));

    assertThat(Splits.pack(tasks, 1 << 30, HOMES))
        .filteredOn(piece -> HOMES.of(piece) == Homes.ANYWHERE)
        .flatMap(piece -> piece)
        .containsExactlyInAnyOrder(tasks.get(1), tasks.get(3));
    assertThat(Splits.pack(tasks, 1 << 30, Homes.together(1))).containsExactly(tasks);
  }

  private static Map<String, UUID> processes(Homes known, IntStream files) {
    Map<String, UUID> processes = new HashMap<>();
    for (List<ChangeTask> piece :
        Splits.pack(files.mapToObj(HomesTest::kept).toList(), 1 << 30, known)) {
      piece.forEach(task -> processes.put(task.location(), HOMES.processes().get(known.of(piece))));
    }
    return processes;
  }

  private static ChangeTask kept(int number) {
    return DataChangeTask.kept(file(number), List.of(), List.of(KEYS));
  }

  private static DataFile file(int number) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(number + ".parquet")
        .withFileSizeInBytes(1000)
        .withRecordCount(1)
        .build();
  }
}
