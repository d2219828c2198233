package io.icewake.source.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Manifests of many blocks, which every few commits merge. The files exist only as entries. */
class MergedManifestsTest {
  private static final int FILES = 700;
  private static final int FILES_A_REGION = 200;

  @TempDir Path folder;
  private final Random random = new Random(1);
  private Table table;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void plansTheDifferenceOfTwoStockPlans(boolean keepStatistics) throws IOException {
    table =
        TestTable.at(folder)
            .partitionBy(spec -> spec.identity("region"))
            .property(TableProperties.MANIFEST_MIN_MERGE_COUNT, "4")
            .create()
            .table();
    List<DataFile> live = new ArrayList<>();
    for (int id = 0; id < FILES; id++) {
      live.add(dataFile(id));
    }
    AppendFiles load = table.newAppend();
    live.forEach(load::appendFile);
    load.commit();
    WindowPlanner planner = new WindowPlanner();
    PlanOptions options =
        new PlanOptions(
            table.schema(), Expressions.alwaysTrue(), PassThrough.none(), keepStatistics, null);

    for (int commit = 0; commit < 15; commit++) {
      Snapshot from = table.currentSnapshot();
      RowDelta delta = table.newRowDelta().addRows(dataFile(random.nextInt(FILES)));
      delta.addDeletes(equalityDelete(random.nextInt(FILES)));
      delta.addDeletes(positionDelete(live.get(random.nextInt(live.size()))));
      if (commit % 6 == 5) {
        delta.validateFromSnapshot(from.snapshotId());
        delta.removeRows(live.remove(random.nextInt(live.size())));
      }
      delta.commit();
      Snapshot to = table.currentSnapshot();

      List<DataChangeTask> tasks =
          planner.plan(table, new Window(from, to), options).tasks().stream()
              .map(DataChangeTask.class::cast)
              .toList();

      Map<String, Set<String>> replayed = stockPlan(from);
      for (DataChangeTask task : tasks) {
        boolean added = task.kind() == DataChangeTask.Kind.ADDED;
        assertThat(replayed.remove(task.location()))
            .isEqualTo(added ? null : locations(task.deletesBefore()));
        assertThat(task.file().lowerBounds() != null).isEqualTo(added && keepStatistics);
        if (task.kind() != DataChangeTask.Kind.REMOVED) {
          replayed.put(task.location(), locations(task.deletesAfter()));
        }
      }
      assertThat(replayed).isEqualTo(stockPlan(to));
      assertThat(tasks).hasSizeLessThan(10);
    }
  }

  private Map<String, Set<String>> stockPlan(Snapshot snapshot) throws IOException {
    Map<String, Set<String>> deletes = new HashMap<>();
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().useSnapshot(snapshot.snapshotId()).planFiles()) {
      tasks.forEach(task -> deletes.put(task.file().location(), locations(task.deletes())));
    }
    return deletes;
  }

  private static Set<String> locations(List<DeleteFile> files) {
    return files.stream().map(DeleteFile::location).collect(Collectors.toSet());
  }

  private DataFile dataFile(int id) {
    return DataFiles.builder(table.spec())
        .withPath(newLocation())
        .withPartitionPath(region(id))
        .withFileSizeInBytes(100)
        .withMetrics(ids(id, id))
        .build();
  }

  private DeleteFile equalityDelete(int firstId) {
    return FileMetadata.deleteFileBuilder(table.spec())
        .ofEqualityDeletes(1)
        .withPath(newLocation())
        .withPartitionPath(region(firstId))
        .withFileSizeInBytes(100)
        .withMetrics(ids(firstId, firstId + 3))
        .build();
  }

  private DeleteFile positionDelete(DataFile file) {
    return FileMetadata.deleteFileBuilder(table.spec())
        .ofPositionDeletes()
        .withPath(newLocation())
        .withPartition(file.partition())
        .withReferencedDataFile(file.location())
        .withFileSizeInBytes(100)
        .withRecordCount(1)
        .build();
  }

  private String newLocation() {
    return folder.resolve(random.nextLong() + ".parquet").toString();
  }

  private static String region(int id) {
    return "region=r" + id / FILES_A_REGION;
  }

  private static Metrics ids(int lower, int upper) {
    return new Metrics(
        1L, Map.of(), Map.of(1, 1L), Map.of(1, 0L), Map.of(), bound(lower), bound(upper));
  }

  private static Map<Integer, ByteBuffer> bound(int id) {
    return Map.of(1, Conversions.toByteBuffer(Types.IntegerType.get(), id));
  }
}
