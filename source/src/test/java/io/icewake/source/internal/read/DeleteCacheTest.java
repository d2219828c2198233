package io.icewake.source.internal.read;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeleteCacheTest {
  private static final int KEYS_PER_COMMIT = 500;

  @TempDir Path folder;
  private TestTable table;

  @BeforeEach
  void createTable() {
    table = TestTable.at(folder).create();
    table.appendAll(IntStream.range(0, 4_000).mapToObj(id -> row(id, "eu", "d" + id)).toList());
  }

  @Test
  void aDeleteFileIsDecodedOnceForAllReaders() {
    deleteKeys(0);
    table.positionDelete(row -> row.get(0).equals(3_999));
    DataFile file = table.dataFiles().get(0);
    DeleteCache cache = new DeleteCache(new MemoryBudget(4 << 20));
    reader(table.table().io(), cache).deadPositions(file, table.deleteFiles());
    List<DeleteFile> known = table.deleteFiles();
    deleteKeys(1);
    CountingFileIO io = new CountingFileIO(table.table().io());

    assertThat(reader(io, cache).deadPositions(file, table.deleteFiles()).cardinality())
        .isEqualTo(2 * KEYS_PER_COMMIT + 1);
    assertThat(known).hasSize(2).allMatch(delete -> io.bytesRead(delete) == 0);
  }

  @Test
  void aFullCacheMakesRoomAndRefusesOnlyWhatCannotFitAtOnce() {
    IntStream.range(0, 4).forEach(this::deleteKeys);
    DataFile file = table.dataFiles().get(0);
    List<DeleteFile> deletes = table.deleteFiles();
    ChangeReader reader = reader(table.table().io(), new DeleteCache(new MemoryBudget(128_000)));

    for (int first : new int[] {0, 1, 2, 0}) {
      assertThat(reader.deadPositions(file, deletes.subList(first, first + 2)).cardinality())
          .isEqualTo(2 * KEYS_PER_COMMIT);
    }
    assertThatThrownBy(() -> reader.deadPositions(file, deletes))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("2,000 keys", "Compact the table");
  }

  @Test
  void longKeysCountByTheirBytes() {
    table.equalityDelete(List.of("data"), row("a".repeat(30_000)), row("z"));
    ChangeReader reader = reader(table.table().io(), new DeleteCache(new MemoryBudget(128_000)));

    assertThatThrownBy(() -> reader.deadPositions(table.dataFiles().get(0), table.deleteFiles()))
        .isInstanceOf(Refusal.class);
  }

  @Test
  void threadsThatShareAGrowingIndexSeeOnlyTheirOwnFiles() {
    IntStream.range(0, 8).forEach(this::deleteKeys);
    DataFile file = table.dataFiles().get(0);
    List<DeleteFile> deletes = table.deleteFiles();
    DeleteCache cache = new DeleteCache(new MemoryBudget(4 << 20));
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<CompletableFuture<Long>> counts = new ArrayList<>();
    for (int files = 1; files <= deletes.size(); files++) {
      List<DeleteFile> own = deletes.subList(0, files);
      ChangeReader reader = reader(table.table().io(), cache);
      counts.add(
          CompletableFuture.supplyAsync(
              () -> reader.deadPositions(file, own).cardinality(), threads));
    }
    threads.shutdown();

    assertThat(counts.stream().map(CompletableFuture::join))
        .containsExactlyElementsOf(
            LongStream.rangeClosed(1, 8).map(files -> files * KEYS_PER_COMMIT).boxed().toList());
  }

  private void deleteKeys(int commit) {
    table.deleteKeys(IntStream.range(0, KEYS_PER_COMMIT).mapToObj(i -> i * 8 + commit).toArray());
  }

  private ChangeReader reader(FileIO io, DeleteCache cache) {
    return new ChangeReader(io, Changes.wholeRows(table.table()), cache, KeyIndexes.NONE);
  }
}
