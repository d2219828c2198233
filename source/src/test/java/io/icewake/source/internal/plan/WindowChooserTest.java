package io.icewake.source.internal.plan;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WindowChooserTest {
  @TempDir Path folder;
  private TestTable table;

  @BeforeEach
  void createTable() {
    table = TestTable.at(folder).create();
  }

  @Test
  void loadsTheHeadAndThenTakesUpToItsCap() {
    assertThat(next(2, null)).isEmpty();
    List<Snapshot> commits =
        IntStream.range(0, 4).mapToObj(id -> table.upsert(row(id, "eu", "a"))).toList();

    assertThat(next(2, null)).contains(new Window(null, commits.get(3)));
    assertThat(next(2, commits.get(0))).contains(new Window(commits.get(0), commits.get(2)));
    assertThat(next(2, commits.get(2))).contains(new Window(commits.get(2), commits.get(3)));
    assertThat(next(2, commits.get(3))).isEmpty();
  }

  @Test
  void endsAWindowBeforeACompactionAndStepsOverIt() {
    Snapshot first = table.append(row(1, "eu", "a"));
    Snapshot second = table.upsert(row(1, "eu", "b"));
    Snapshot compaction = table.compact();
    assertThat(next(9, first)).contains(new Window(first, second));
    assertThat(next(9, second)).contains(new Window(compaction, compaction));

    Snapshot last = table.deleteKeys(1);
    assertThat(next(9, second)).contains(new Window(compaction, last));
    assertThat(
            new WindowChooser(new WindowPlanner(), 9, false)
                .next(table.table(), first.snapshotId(), last))
        .contains(new Window(first, last));
  }

  @Test
  void undoesARolledBackLineBeforeItFollowsTheNewOne() {
    Snapshot fork = table.append(row(1, "eu", "a"));
    Snapshot abandoned = table.append(row(2, "eu", "b"));
    table.rollbackTo(fork);
    Snapshot head = table.append(row(3, "eu", "c"));

    assertThat(next(1, abandoned)).contains(new Window(abandoned, fork));
    assertThat(next(9, abandoned)).contains(new Window(abandoned, head));
  }

  @Test
  void neverSkipsAnExpiredPosition() {
    Snapshot position = table.append(row(1, "eu", "a"));
    table.append(row(2, "eu", "b"));
    table.expireAllButHead();

    assertThatThrownBy(() -> next(1, position)).isInstanceOf(PositionExpired.class);
  }

  private Optional<Window> next(int cap, Snapshot position) {
    Snapshot head = table.head();
    return new WindowChooser(new WindowPlanner(), cap, true)
        .next(table.table(), position == null ? null : position.snapshotId(), head);
  }
}
