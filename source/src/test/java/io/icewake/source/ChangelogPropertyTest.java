package io.icewake.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.IndexState;
import io.icewake.testing.Life;
import io.icewake.testing.RandomHistory;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories at parallelism 4, with tasks, readers and the enumerator failing on the way. */
class ChangelogPropertyTest {
  private static final int PARALLELISM = 4;

  @TempDir Path folder;

  static LongStream seeds() {
    long first = Long.getLong("icewake.seed", 0);
    return LongStream.range(first, first + Long.getLong("icewake.histories", 6));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyCommitOfABacklogIsTheDifferenceOfTwoStockReads(long seed) throws Exception {
    // These two would leave little ancestry to read.
    Life[] life =
        EnumSet.complementOf(EnumSet.of(Life.EXPIRE, Life.REPLACE_TABLE)).toArray(Life[]::new);
    RandomHistory history =
        RandomHistory.seeded(seed).keyed(seed % 2 == 0).life(life).create(folder).steps(25);
    TestTable table = history.table();
    Expression filter =
        seed % 3 == 2 ? Expressions.lessThan(idColumn(table), 6) : Expressions.alwaysTrue();
    Oracle oracle = new Oracle(table.table(), table.key(), filter);

    for (Changelog changelog :
        table.key().isEmpty()
            ? List.of(Changelog.FULL)
            : List.of(Changelog.FULL, Changelog.UPSERT)) {
      try (ChangelogJob job = faulty(table, seed).fromEarliest()) {
        job.source.changelog(changelog).filters(List.of(filter));
        List<Event> events = job.run(PARALLELISM);

        try {
          if (changelog == Changelog.FULL) {
            oracle.checkFull(events);
          } else {
            oracle.checkUpsert(events);
          }
        } catch (AssertionError e) {
          throw new AssertionError(changelog + " of " + history, e);
        }
        assertThat(job.recorder.failures()).isPositive();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aPinnedJobFollowsTheLifeOfItsTable(long seed) throws Exception {
    // A promotion of a column in use stops the job.
    Life[] life = EnumSet.complementOf(EnumSet.of(Life.WIDEN_COLUMN)).toArray(Life[]::new);
    RandomHistory history =
        RandomHistory.seeded(~seed).keyed(seed % 3 != 0).life(life).create(folder);
    TestTable table = history.table();
    Schema frozen = table.table().schema();
    List<String> key = table.key();
    history.keepColumns(TypeUtil.indexById(frozen.asStruct()).keySet());
    boolean upsert = seed % 3 == 2;

    try (ChangelogJob job = faulty(table, seed)) {
      job.source.changelog(upsert ? Changelog.UPSERT : Changelog.FULL).pin("job");
      job.start(PARALLELISM);
      for (int step = 0; step < 15; step++) {
        history.step();
        Snapshot head = table.head();
        job.eventually(
            () -> {
              table.table().refresh();
              assertThat(table.table().snapshot("job")).as("%s", history).isEqualTo(head);
              assertThat(table.table().refs()).doesNotContainKey("job-reading");
            });
        Rows expected = StockReader.rows(table.table(), head, frozen);
        job.eventually(
            () -> {
              List<Event> events = job.recorder.events();
              assertThat(
                      upsert ? Oracle.replayUpsert(events, frozen, key) : Oracle.replayFull(events))
                  .as("%s", history)
                  .isEqualTo(expected);
            });
      }
      assertThat(job.recorder.failures()).isPositive();
    }
  }

  private static String idColumn(TestTable table) {
    return table.table().schema().findColumnName(1);
  }

  /** A fault in planning takes the enumerator back to a checkpoint, and the others do not. */
  private static ChangelogJob faulty(TestTable table, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    ChangelogJob job = new ChangelogJob(table).restarting().checkpointEvery(Duration.ofMillis(15));
    job.unaligned(random.nextBoolean());
    job.source
        .indexSize(IndexState.of(seed).bytes)
        .set("max-allowed-planning-failures", "0")
        .set("split-size", random.nextBoolean() ? "700" : "100000000");
    job.recorder.failAt(random.nextInt(2));
    job.recorder.failAt(5 + random.nextInt(40));
    AtomicInteger dataFiles = new AtomicInteger(1 + random.nextInt(60));
    AtomicInteger manifestLists = new AtomicInteger(1 + random.nextInt(15));
    job.storage.failWhen(
        path ->
            path.contains("/data/")
                ? dataFiles.decrementAndGet() == 0
                : path.contains("/snap-") && manifestLists.decrementAndGet() == 0);
    return job;
  }
}
