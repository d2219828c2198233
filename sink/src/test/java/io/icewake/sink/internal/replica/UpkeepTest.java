package io.icewake.sink.internal.replica;

import static io.icewake.sink.Replicas.soon;
import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_COMMITS;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.Threads;
import io.icewake.source.internal.plan.Homes;
import io.icewake.testing.Compaction;
import io.icewake.testing.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a compaction does with each file, and with whatever is committed while it runs. */
@Timeout(60)
class UpkeepTest {
  private static final int ROWS = 100;

  @TempDir Path folder;
  private final CompletableFuture<Void> mayWrite = new CompletableFuture<>();
  private final Semaphore submitted = new Semaphore(0);
  private Pair pair;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void turnsEqualityDeletesIntoPositionsAndRewritesOnlyWhatIsDead(int formatVersion) {
    List<String> loaded = loadThreeFiles(formatVersion);
    List<String> untouched = locations(pair.target().dataFiles());
    pair.source.deleteKeys(0, ROWS, 2 * ROWS);
    pair.sync();

    compact();
    assertThat(locations(pair.target().dataFiles())).containsExactlyInAnyOrderElementsOf(untouched);
    assertThat(pair.target().deleteFiles()).hasSize(3).allMatch(file -> file.recordCount() == 1);

    pair.source.deleteKeys(IntStream.range(1, ROWS / 2).boxed().toArray());
    pair.source.deleteKeys(ROWS + 1);
    pair.sync();
    compact();
    soon().until(() -> advance() && !locations(pair.target().dataFiles()).containsAll(loaded));

    assertThat(locations(pair.target().dataFiles()))
        .hasSize(3)
        .filteredOn(loaded::contains)
        .hasSize(2);
    assertThat(pair.target().deleteFiles())
        .extracting(DeleteFile::recordCount)
        .containsExactlyInAnyOrder(1L, 2L);
    pair.sync();
  }

  @Test
  void windowsGoOnWhileItRunsAndTheirDeletesReachItsFiles() throws InterruptedException {
    pair = Pair.in(folder, Way.ROWS);
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "a"));
    pair.sync();
    pair.source.upsert(row(1, "eu", "b"));
    pair.sync();
    startCompacting();
    submitted.acquire();

    pair.source.upsert(row(1, "eu", "c"));
    pair.source.deleteKeys(2);
    pair.sync();
    assertThat(pair.compactions).isEmpty();
    mayWrite.complete(null);
    soon().until(() -> advance() && !pair.compactions.isEmpty());

    assertThat(pair.compactions.get(0).removedData()).hasSize(2);
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "c")));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void theDeadRowsOfAFileThatAWindowCopiesMeanwhileStayDead(int formatVersion)
      throws InterruptedException {
    pair = Pair.in(folder, Way.ROWS, table -> table.formatVersion(formatVersion));
    for (int id = 1; id <= 3; id++) {
      pair.source.append(row(-id, "eu", "a"));
      pair.sync();
    }
    startCompacting();
    submitted.acquire();

    pair.source.appendAll(IntStream.range(0, 1500).mapToObj(id -> row(id, "eu", "a")).toList());
    pair.source.deleteKeys(-1, 7);
    Rows expected = pair.sync();
    assertThat(pair.target().deleteFiles())
        .anyMatch(file -> file.content() == FileContent.POSITION_DELETES);
    mayWrite.complete(null);

    soon().until(() -> advance() && !pair.compactions.isEmpty());
    assertThat(pair.compactionFailures).isEmpty();
    assertThat(pair.compactions.get(0).removedData()).hasSize(3);
    assertThat(pair.sync()).isEqualTo(expected);
  }

  /** Iceberg drops a delete that is older than all files but the ones that the commit adds. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aWindowOfDeletesAloneOutlivesARewriteOfEveryFile(int formatVersion)
      throws InterruptedException {
    pair = Pair.in(folder, Way.ROWS, table -> table.formatVersion(formatVersion));
    for (int id = 1; id <= 3; id++) {
      pair.source.append(row(id, "eu", "a"));
      pair.sync();
    }
    startCompacting();
    submitted.acquire();

    pair.source.deleteKeys(1);
    pair.sync();
    pair.source.append(row(4, "eu", "a"));
    Rows expected = pair.sync();
    mayWrite.complete(null);
    soon().until(() -> advance() && !pair.compactions.isEmpty());

    assertThat(pair.sync()).isEqualTo(expected);
    assertThat(pair.compactionFailures).isEmpty();
    assertThat(pair.compactions.get(0).removedData()).as("all but a spared file").hasSize(3);
  }

  @Test
  void givesWayToAnotherEnginesCompaction() throws InterruptedException {
    loadThreeFiles(2);
    Compaction other = pair.target().planCompaction(file -> true);
    pair.source.deleteKeys(0);
    pair.sync();
    startCompacting();
    submitted.acquire();

    // Its file still holds the row, and needs the equality delete that ours would remove.
    other.commit();
    mayWrite.complete(null);
    soon().until(() -> advance() && !pair.compactions.isEmpty());

    assertThat(pair.sync().size()).isEqualTo(3 * ROWS - 1);
    assertThat(pair.compactionFailures).singleElement().asString().contains("changed its files");
  }

  @Test
  void holdsNoMemoryWhileItsCommitWaitsForAWindow() {
    loadThreeFiles(2);
    pair.source.deleteKeys(0);
    pair.sync();
    startCompacting();
    soon().until(() -> submitted.availablePermits() > 0 && MemoryBudget.shared().leasedBytes() > 0);

    mayWrite.complete(null);

    soon().until(() -> MemoryBudget.shared().leasedBytes() == 0);
    assertThat(pair.compactions).isEmpty();
  }

  @Test
  void aFailureIsReportedAndLeavesTheReplicaExact() {
    loadThreeFiles(2);
    pair.source.deleteKeys(0);
    pair.sync();
    mayWrite.completeExceptionally(new IOException("The disk is full"));

    startCompacting();
    soon().until(() -> advance() && !pair.compactionFailures.isEmpty());

    assertThat(pair.compactionFailures.get(0)).hasStackTraceContaining("The disk is full");
    pair.sync();
  }

  @AfterEach
  void stop() {
    pair.close();
  }

  /** None of them counts as small. */
  private List<String> loadThreeFiles(int formatVersion) {
    pair =
        Pair.in(
            folder,
            Way.ROWS,
            table ->
                table
                    .formatVersion(formatVersion)
                    .property(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "1000"));
    for (int file = 0; file < 3; file++) {
      pair.source.appendAll(
          IntStream.range(file * ROWS, (file + 1) * ROWS)
              .mapToObj(id -> row(id, "eu", "a"))
              .toList());
      pair.sync();
    }
    return locations(pair.target().dataFiles());
  }

  private void startCompacting() {
    pair.restart(Way.ROWS.options().with(COMPACT_COMMITS, 1));
    pair.replicator()
        .keepingUp(
            new Workers() {
              @Override
              public Homes homes() {
                return Homes.together(2);
              }

              @Override
              public CompletableFuture<byte[]> submit(byte[] work, int home) {
                submitted.release();
                return mayWrite.thenComposeAsync(now -> pair.submit(work, home), Threads.io());
              }
            });
    advance();
  }

  private void compact() {
    if (mayWrite.complete(null)) {
      startCompacting();
    }
    soon()
        .until(
            () ->
                advance()
                    && pair.target().deleteFiles().stream()
                        .allMatch(file -> file.content() == FileContent.POSITION_DELETES));
    assertThat(pair.compactionFailures).isEmpty();
    pair.sync();
  }

  private boolean advance() {
    return Faults.await(pair.replicator().advance(pair));
  }

  private static List<String> locations(List<DataFile> files) {
    return files.stream().map(DataFile::location).toList();
  }
}
