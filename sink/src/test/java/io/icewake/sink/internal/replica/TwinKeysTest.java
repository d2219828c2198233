package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.Delta;
import io.icewake.testing.Rows;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer that adds a key's new row in one commit, and removes its old row in the next. */
class TwinKeysTest {
  @TempDir Path folder;

  enum Removal {
    POSITION_DELETE,
    COPY_ON_WRITE,
    EQUALITY_DELETE_ON_ANOTHER_COLUMN
  }

  @ParameterizedTest
  @EnumSource(Removal.class)
  void theNewRowOutlivesTheOld(Removal removal) {
    Pair pair = Pair.in(folder, Way.ROWS);
    update(pair, row(1, "eu", "new"), removal);

    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "new"), row(2, "eu", "other")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"region", "bucket(2, id)", "data"})
  void theNewRowMayLieInAnotherPartition(String partitionBy) {
    Pair pair =
        Pair.in(folder, Way.ROWS, table -> table.partitionBy(spec -> spec.identity("region")))
            .restart(Way.ROWS.options().with(PARTITION_BY, partitionBy));
    update(pair, row(1, "us", "new"), Removal.POSITION_DELETE);

    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "us", "new"), row(2, "eu", "other")));
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void wrongBoundsDoNotHideTheNewRow(FileFormat format) {
    Pair pair = Pair.in(folder, Way.ROWS, table -> table.fileFormat(format));
    for (List<Object> other : List.of(row(2, "eu", "old"), row(3, "eu", "new"))) {
      DataFile file = pair.source.write(List.of(row(1, "eu", other.get(2)), other)).get(0);
      Map<Integer, ByteBuffer> bound =
          Map.of(1, Conversions.toByteBuffer(Types.IntegerType.get(), other.get(0)));
      Metrics narrow = new Metrics(2L, null, Map.of(1, 2L), Map.of(1, 0L), null, bound, bound);
      pair.source.commit(
          pair.source
              .table()
              .newAppend()
              .appendFile(
                  DataFiles.builder(pair.source.table().spec())
                      .copy(file)
                      .withMetrics(narrow)
                      .build()));
    }
    pair.sync();
    pair.source.copyOnWriteDelete(TwinKeysTest::isOld);

    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "new"), row(3, "eu", "new")));
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1, 2, 3})
  void randomRowsOfFewKeysComeAndGo(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Pair pair =
        Pair.in(
            folder,
            Way.ROWS,
            table ->
                table
                    .formatVersion(2 + (int) (seed % 2))
                    .partitionBy(spec -> seed < 2 ? spec : spec.identity("region")));
    for (int commit = 0; commit < 20; commit++) {
      Delta delta = pair.source.delta().positionDelete(row -> random.nextInt(4) == 0);
      for (int rows = random.nextInt(3); rows > 0; rows--) {
        delta.insert(row(random.nextInt(3), "r" + random.nextInt(2), "v" + random.nextInt(2)));
      }
      delta.commit();
      if (random.nextBoolean()) {
        pair.sync();
      }
    }
    assertThat(pair.sync()).isEqualTo(pair.source.rows());
  }

  private static void update(Pair pair, List<?> newRow, Removal removal) {
    pair.source.append(row(1, "eu", "old"), row(2, "eu", "other"));
    pair.sync();
    pair.source.append(newRow);
    pair.sync();
    switch (removal) {
      case POSITION_DELETE -> pair.source.positionDelete(TwinKeysTest::isOld);
      case COPY_ON_WRITE -> pair.source.copyOnWriteDelete(TwinKeysTest::isOld);
      case EQUALITY_DELETE_ON_ANOTHER_COLUMN ->
          pair.source.equalityDelete(List.of("data"), row("old"));
    }
  }

  private static boolean isOld(List<Object> row) {
    return row.get(2).equals("old");
  }
}
