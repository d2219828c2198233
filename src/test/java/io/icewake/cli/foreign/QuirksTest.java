package io.icewake.cli.foreign;

import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.foreign.Readers.Way;
import io.icewake.sink.internal.filter.Where;
import io.icewake.testing.ForeignTable;
import io.icewake.testing.Life;
import io.icewake.testing.Quirk;
import io.icewake.testing.RandomHistory;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Metadata that is unusual or wrong, over files that are whole. */
class QuirksTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Quirk.class)
  void changesNoRow(Quirk quirk) throws Exception {
    TestTable table =
        TestTable.at(folder.resolve("original"))
            .partitionBy(spec -> spec.identity("region"))
            .create();
    ForeignTable foreign = new ForeignTable(table, folder.resolve("foreign"), List.of(quirk));
    Readers readers = new Readers(foreign.location(), folder);
    table.appendAll(
        IntStream.rangeClosed(1, 12).mapToObj(id -> row(id, id < 9 ? "eu" : "us", "a")).toList());
    table.positionDelete(row -> row.get(0).equals(8));
    foreign.publish();
    Stream.of(Way.values()).forEach(readers::replicate);

    table.upsert(row(1, "eu", "b"), row(6, "eu", "b"));
    table.positionDelete(row -> row.get(0).equals(7));
    table.copyOnWriteDelete(row -> row.get(0).equals(10));
    foreign.publish();

    for (Way way : Way.values()) {
      readers.assertReplicates(way, table.rows());
    }
    readers.assertMirrors(table.rows());
    assertThat(readers.replayChangelog(table.table().schema())).isEqualTo(table.rows());
  }

  @ParameterizedTest
  @EnumSource(names = {"NARROW_BOUNDS", "CUT_BOUNDS"})
  void hidesNoRowFromAFilter(Quirk quirk) throws Exception {
    TestTable table = TestTable.at(folder.resolve("original")).create();
    table.append(row(1, "eu", "a"), row(2, "us", "b"));
    Readers readers =
        new Readers(
            new ForeignTable(table, folder.resolve("foreign"), List.of(quirk)).publish().location(),
            folder);

    TestTable replica =
        readers.replicate(
            Way.ROWS, Way.ROWS.options().with(WHERE, Where.parse("region = 'eu' AND id < 2")));

    assertThat(replica.rows()).isEqualTo(Rows.of(row(1, "eu", "a")));
    readers.assertVerifies(Way.ROWS, replica.rows());
  }

  static LongStream seeds() {
    long first = Long.getLong("icewake.seed", 0);
    return LongStream.range(first, first + Long.getLong("icewake.histories", 6));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aRandomHistoryWithRandomQuirksIsReadAsTheOriginal(long seed) {
    // An expiry would take the position, and the other two would end the changelog's history.
    Life[] life =
        EnumSet.complementOf(EnumSet.of(Life.EXPIRE, Life.REPLACE_TABLE)).toArray(Life[]::new);
    RandomHistory history =
        RandomHistory.seeded(seed).keyed(true).life(life).create(folder.resolve("original"));
    TestTable table = history.table();
    ForeignTable foreign = ForeignTable.seeded(seed, table, folder.resolve("foreign"));
    Readers readers = new Readers(foreign.location(), folder);
    try {
      for (int round = 0; round < 4; round++) {
        history.steps(3);
        foreign.publish();
        for (Way way : Way.values()) {
          readers.assertReplicates(way, table.rows());
        }
      }
      assertThat(readers.replayChangelog(table.table().schema())).isEqualTo(table.rows());
    } catch (Exception | AssertionError e) {
      throw new AssertionError(e + "\n" + foreign + "\n" + history, e);
    }
  }
}
