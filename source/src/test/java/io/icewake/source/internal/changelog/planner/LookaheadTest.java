package io.icewake.source.internal.changelog.planner;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.changelog.ChangelogSpecs;
import io.icewake.source.internal.changelog.spec.ChangelogSpec;
import io.icewake.source.internal.plan.Homes;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test's thread plays Flink's coordinator. */
class LookaheadTest {
  private static final long HEAP = 4 << 20;

  private final MemoryBudget memory = new MemoryBudget(HEAP);
  private final BlockingQueue<Runnable> mailbox = new LinkedBlockingQueue<>();
  private Lookahead lookahead;

  @BeforeEach
  void followTwoCommits(@TempDir Path folder) {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"));
    table.append(row(2, "eu", "b"));
    ChangelogSpec spec = ChangelogSpecs.of(table.loader());
    lookahead =
        new Lookahead(
            spec,
            mailbox::add,
            () -> Homes.together(1),
            new ChangelogPlanner(
                spec, Shapes.frozen(spec.shape()), Origin.of(spec.range(), table.table())),
            memory,
            () -> {},
            expired -> expired);
  }

  @AfterEach
  void closingGivesBackEverything() throws IOException {
    lookahead.close();
    assertThat(memory.leasedBytes()).isZero();
  }

  @Test
  void aWindowIsLeasedUntilItsSplitsAreHandedOut() throws Exception {
    lookahead.fill();
    for (int answers = 0; answers < 3; answers++) {
      mailbox.take().run();
    }
    long both = memory.leasedBytes();

    lookahead.take();
    assertThat(memory.leasedBytes()).isEqualTo(both).isPositive();
    lookahead.handedOut();
    assertThat(memory.leasedBytes()).isEqualTo(both / 2);
  }

  @Test
  void planningWaitsForRoomWithoutFailing() throws Exception {
    Lease otherTable = memory.forPlan(memory.largestPlan()).join();
    // A plan this small would otherwise go ahead in the reserve.
    List<Lease> reserve =
        Stream.generate(() -> memory.forPlan(HEAP / 128).join()).limit(4).toList();
    lookahead.fill();
    await().during(Duration.ofSeconds(1)).until(mailbox::isEmpty);

    otherTable.close();
    reserve.forEach(Lease::close);
    mailbox.take().run();

    assertThat(lookahead.take().from()).isNull();
  }
}
