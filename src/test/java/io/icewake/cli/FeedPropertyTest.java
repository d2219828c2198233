package io.icewake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.FeedConsumer.Changelog;
import io.icewake.cli.FeedConsumer.Marker;
import io.icewake.testing.IndexState;
import io.icewake.testing.Life;
import io.icewake.testing.RandomHistory;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs of {@code changes --state} between the steps of a random history, some of which fail. */
class FeedPropertyTest {
  private static final int RUNS = 8;

  @TempDir Path folder;
  private RandomHistory history;
  private TestTable table;
  private FeedConsumer consumer;

  static LongStream seeds() {
    long first = Long.getLong("icewake.seed", 0);
    return LongStream.range(first, first + Long.getLong("icewake.histories", 3));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aConsumerHoldsTheRowsOfEachCommit(long seed) {
    Random random = new Random(new SplittableRandom(seed).split().nextLong());
    history = RandomHistory.seeded(seed).life(Life.values()).create(folder.resolve("source"));
    table = history.table();
    Changelog changelog =
        !table.key().isEmpty() && random.nextBoolean() ? Changelog.UPSERT : Changelog.FULL;
    consumer = new FeedConsumer(changelog);
    List<String> arguments = arguments(changelog, seed % 2 == 1);
    arguments.add("--index-size=" + IndexState.of(seed).bytes + "B");
    history.note(String.join(" ", arguments));
    try {
      for (int run = 1; run <= RUNS; run++) {
        history.steps(random.nextInt(7));
        boolean mayFail = run < RUNS && random.nextInt(3) == 0;
        run(arguments, mayFail ? 1 + random.nextInt(3) : Integer.MAX_VALUE);
      }
    } catch (AssertionError | RuntimeException failure) {
      throw new AssertionError(history.toString(), failure);
    }
  }

  private List<String> arguments(Changelog changelog, boolean net) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "changes",
                table.location(),
                "--format=jsonl",
                "--commit-markers",
                "--parallelism=1",
                "--state=" + folder.resolve("feed.state")));
    if (changelog == Changelog.UPSERT) {
      arguments.add("--changelog=upsert");
    }
    if (net) {
      arguments.add("--net");
    }
    return arguments;
  }

  private void run(List<String> arguments, int failingWrite) {
    FailingOutput out = new FailingOutput(failingWrite);
    StringWriter err = new StringWriter();
    int code = Icewake.run(out, new PrintWriter(err), arguments.toArray(String[]::new));
    history.note("a run ended with code " + code);
    out.text.toString().lines().forEach(this::accept);

    assertThat(code).as(err::toString).isEqualTo(out.hasFailed() ? 3 : 0);
    if (code == 0) {
      Snapshot head = table.head();
      assertThat(consumer.isAt(head == null ? null : head.snapshotId())).as("at the head").isTrue();
    }
  }

  private void accept(String line) {
    if (consumer.accept(line) instanceof Marker marker) {
      history.note(marker.toString());
      // A repeat starts from the one, and the next commit from the other.
      history.spare(Arrays.asList(marker.from(), marker.to()));
      assertThat(consumer.rows()).isEqualTo(rowsOf(marker.to()));
    }
  }

  private Rows rowsOf(Long snapshotId) {
    return snapshotId == null
        ? Rows.of()
        : StockReader.rows(table.table(), table.table().snapshot(snapshotId), consumer.schema());
  }

  /** Delivers a write and reports it as failed, so that the next run repeats its commit. */
  private static final class FailingOutput extends PrintWriter {
    private final StringBuffer text;
    private int writesLeft;

    FailingOutput(int failingWrite) {
      super(new StringWriter());
      text = ((StringWriter) out).getBuffer();
      writesLeft = failingWrite;
    }

    @Override
    public PrintWriter append(CharSequence lines) {
      writesLeft--;
      return super.append(lines);
    }

    @Override
    public boolean checkError() {
      return hasFailed();
    }

    boolean hasFailed() {
      return writesLeft <= 0;
    }
  }
}
