package io.icewake.source.internal.read;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.source.internal.keys.IndexFigures;
import io.icewake.source.internal.keys.IndexSettings;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.testing.IndexState;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With a key index, a window has the changes that Iceberg's reader finds. */
class IndexedReadTest {
  @TempDir Path folder;

  private KeyIndexes indexes;

  @AfterEach
  void close() {
    indexes.close();
  }

  @ParameterizedTest
  @EnumSource
  void forAnyPairOfSnapshotsOfRandomHistories(IndexState state) {
    open(state);
    long first = Long.getLong("icewake.seed", 0);
    for (long seed = first; seed < first + Long.getLong("icewake.histories", 4); seed++) {
      TestTable table = scatteredDeletes(seed);
      Random random = new Random(seed);
      List<Snapshot> snapshots = new ArrayList<>();
      table.table().snapshots().forEach(snapshots::add);
      Map<Snapshot, Rows> rows =
          snapshots.stream().collect(Collectors.toMap(each -> each, table::rows));
      for (int pair = 1; pair < 2 * snapshots.size(); pair++) {
        boolean inOrder = pair < snapshots.size();
        Snapshot from = snapshots.get(inOrder ? pair - 1 : random.nextInt(snapshots.size()));
        Snapshot to = snapshots.get(inOrder ? pair : random.nextInt(snapshots.size()));
        assertThat(read(table, table.table().io(), from, to).net())
            .as("seed %d, from commit %d to %d", seed, from.sequenceNumber(), to.sequenceNumber())
            .isEqualTo(Changes.between(rows.get(from), rows.get(to)));
      }
    }
    assertThat(IndexFigures.of(indexes, "hits") > 0).isEqualTo(state != IndexState.OFF);
    assertThat(IndexFigures.of(indexes, "evictions") > 0).isEqualTo(state == IndexState.EVICTED);
  }

  @Test
  void aFileThatHasItsIndexIsNotRead() {
    open(IndexState.ON);
    TestTable table = TestTable.at(folder.resolve("table")).create();
    table.appendAll(IntStream.range(0, 100).mapToObj(id -> row(id, "eu", "d")).toList());
    DataFile file = table.dataFiles().get(0);
    List<Long> bytesRead = new ArrayList<>();
    for (int id = 0; id < 3; id++) {
      table.deleteKeys(id);
      CountingFileIO io = new CountingFileIO(table.table().io());
      ChangeReader reader = new ChangeReader(io, Changes.wholeRows(table.table()), indexes);
      assertThat(reader.deadPositions(file, table.deleteFiles()).cardinality()).isEqualTo(id + 1);
      bytesRead.add(io.bytesRead(file));
    }
    assertThat(bytesRead).containsExactly(file.fileSizeInBytes(), file.fileSizeInBytes(), 0L);
  }

  @Test
  void aKeyThatIsWidenedGetsANewIndex() {
    open(IndexState.ON);
    TestTable table = TestTable.at(folder.resolve("table")).create();
    table.appendAll(IntStream.range(0, 9).mapToObj(id -> row(id, "eu", "d")).toList());
    for (int id = 0; id < 6; id++) {
      if (id == 3) {
        table.table().updateSchema().updateColumn("id", Types.LongType.get()).commit();
      }
      Object key = id < 3 ? (Object) id : (Object) (long) id;
      Snapshot before = table.head();
      Snapshot after = table.equalityDelete(List.of("id", "region"), row(key, "eu"));
      assertThat(read(table, table.table().io(), before, after).deletes())
          .isEqualTo(Rows.of(row(key, "eu", "d")));
    }
    assertThat(IndexFigures.of(indexes, "builds")).isEqualTo(2);
  }

  private void open(IndexState state) {
    indexes = KeyIndexes.open(new IndexSettings(folder.resolve("index").toString(), state.bytes));
  }

  private Changes read(TestTable table, FileIO io, Snapshot from, Snapshot to) {
    Table source = table.table();
    return Changes.read(
        new ChangeReader(io, Changes.wholeRows(source), indexes),
        source,
        from,
        to,
        source.schema(),
        1);
  }

  /**
   * Keys repeat and are null, and deletes by several sets of columns and by position meet in each
   * file.
   */
  private TestTable scatteredDeletes(long seed) {
    Random random = new Random(seed);
    TestTable table =
        TestTable.at(folder.resolve("table" + seed))
            .noKey()
            .formatVersion(2 + random.nextInt(2))
            .fileFormat(
                List.of(FileFormat.PARQUET, FileFormat.AVRO, FileFormat.ORC).get((int) (seed % 3)))
            .create();
    Supplier<List<Object>> any =
        () ->
            row(random.nextInt(12), random.nextInt(8) == 0 ? null : "r" + random.nextInt(12), "d");
    for (int commit = 0; commit < 16; commit++) {
      List<Object> key = any.get();
      switch (commit < 2 ? 0 : random.nextInt(7)) {
        case 0 -> table.appendAll(Stream.generate(any).limit(10).toList());
        case 1 -> table.equalityDelete(List.of("region"), key.subList(1, 2));
        case 2 ->
            table.equalityDelete(
                List.of("id", "region"), key.subList(0, 2), any.get().subList(0, 2));
        case 3 -> table.positionDelete(each -> each.get(0).equals(key.get(0)));
        default -> table.equalityDelete(List.of("id"), key.subList(0, 1));
      }
    }
    return table;
  }
}
