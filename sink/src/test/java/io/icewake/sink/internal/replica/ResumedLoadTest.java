package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.sink.HookedFileSystem;
import io.icewake.sink.internal.filter.Where;
import io.icewake.sink.internal.work.LocalWorkers;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A load that fails or is killed keeps its finished pieces. A kill leaves the same files. */
class ResumedLoadTest {
  private static final int FILES = 3;

  @TempDir Path folder;
  private TestTable source;
  private Path target;
  private final Set<String> read = ConcurrentHashMap.newKeySet();
  private String last;

  @BeforeEach
  void failALoadAtItsLastFile() {
    source = TestTable.at(folder.resolve("source")).create();
    target = folder.resolve("target");
    for (int id = 0; id < FILES; id++) {
      source.append(row(id, "eu", "a"));
    }
    last = source.dataFiles().get(0).location();
    failALoad(Way.ROWS.options());
  }

  @AfterEach
  void unhook() {
    HookedFileSystem.hook = path -> {};
  }

  @Test
  void goesOnWhereItWasAndThenFollowsTheSource() throws IOException {
    Set<String> loaded =
        source.dataFiles().stream().map(DataFile::location).collect(Collectors.toSet());
    source.upsert(row(1, "eu", "later"));

    catchUp(Way.ROWS.options(), 1);

    assertThat(read).filteredOn(loaded::contains).containsExactly(last);
    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
    assertThat(files("metadata/icewake")).isEmpty();
  }

  @Test
  void doesAgainAPieceWhoseReceiptOrFileIsDamaged() throws IOException {
    Path receipt = files("metadata/icewake").get(0);
    Files.write(receipt, Arrays.copyOf(Files.readAllBytes(receipt), (int) Files.size(receipt) - 1));
    for (Path file : files("data")) {
      Files.delete(file);
    }

    catchUp(Way.ROWS.options(), FILES);

    assertThat(read).hasSize(FILES);
    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
  }

  @Test
  void goesOnAtTheHeadIfTheSnapshotThatItBeganWithCannotBeRead() throws IOException {
    source.removeFiles(source.dataFiles().get(0));
    Files.delete(Path.of(last));

    catchUp(Way.ROWS.options(), FILES);

    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
  }

  @Test
  void takesNothingFromALoadWithOtherOptions() {
    catchUp(Way.ROWS.options().with(WHERE, Where.parse("id = 1")), FILES);

    assertThat(TestTable.load(target).rows()).isEqualTo(Rows.of(row(1, "eu", "a")));
  }

  @Test
  void takesNothingThatAnEarlierLoadHasCommitted() throws IOException {
    Map<Path, byte[]> receipts = new HashMap<>();
    for (Path receipt : files("metadata/icewake")) {
      receipts.put(receipt, Files.readAllBytes(receipt));
    }
    catchUp(Way.ROWS.options(), FILES);
    for (Map.Entry<Path, byte[]> receipt : receipts.entrySet()) {
      Files.write(receipt.getKey(), receipt.getValue());
    }

    catchUp(Way.ROWS.options().with(RESYNC, true), FILES);

    assertThat(read).hasSize(FILES);
    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
  }

  @Test
  void resumesAResyncToo() {
    catchUp(Way.ROWS.options(), FILES);
    failALoad(Way.ROWS.options().with(RESYNC, true));

    catchUp(Way.ROWS.options().with(RESYNC, true), FILES);

    assertThat(read).containsExactly(last);
    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
  }

  private void failALoad(Options options) {
    HookedFileSystem.hook =
        path -> {
          if (path.equals(last)) {
            throw new IOException("The disk hiccuped");
          }
        };
    assertThatThrownBy(() -> advance(options, FILES)).hasStackTraceContaining("hiccuped");
  }

  private void catchUp(Options options, int parallelism) {
    read.clear();
    HookedFileSystem.hook =
        path -> {
          if (path.contains("/source/data/")) {
            read.add(path);
          }
        };
    assertThat(IntStream.range(0, 2).anyMatch(window -> advance(options, parallelism))).isTrue();
  }

  private boolean advance(Options options, int parallelism) {
    try (LocalWorkers workers = new LocalWorkers(parallelism);
        Replicator replicator =
            new Replicator(
                HookedFileSystem.address(source.location()),
                HookedFileSystem.address(target),
                options,
                new ReplicaListener() {})) {
      return Faults.await(replicator.advance(workers.newLane()));
    }
  }

  private List<Path> files(String below) throws IOException {
    try (Stream<Path> files = Files.list(target.resolve(below))) {
      return files.toList();
    }
  }
}
