package io.icewake.sink.internal.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import io.icewake.sink.internal.kind.Position;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.work.PieceExecutor;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.keys.KeyIndexes;
import io.icewake.source.internal.plan.FileChanges;
import io.icewake.source.internal.plan.Homes;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableOperations;

/** A source and its replica, with a replicator whose pieces run one at a time. */
final class Pair implements ReplicaListener, Workers {
  final TestTable source;
  final List<ReplicaCommit> commits = new ArrayList<>();
  final List<FileChanges> compactions = new ArrayList<>();
  final List<Throwable> compactionFailures = new ArrayList<>();
  private final Path targetFolder;
  private final PieceExecutor runner = new PieceExecutor(KeyIndexes.NONE);
  private Replicator replicator;
  private TableAddress targetAddress;
  private Runnable afterNextPiece = () -> {};

  Pair(TestTable source, Path targetFolder, Options options) {
    this.source = source;
    this.targetFolder = targetFolder;
    this.targetAddress = TableAddresses.folder(targetFolder.toString());
    restart(options);
  }

  static Pair in(Path folder, Way way, UnaryOperator<TestTable.Builder> shape) {
    return new Pair(
        shape.apply(TestTable.at(folder.resolve("source"))).create(),
        folder.resolve("target"),
        way.options());
  }

  static Pair in(Path folder, Way way) {
    return in(folder, way, table -> table);
  }

  Pair restart(Options options) {
    replicator =
        new Replicator(TableAddresses.folder(source.location()), targetAddress, options, this);
    return this;
  }

  /** From the next restart on, the target's commits go through the wrapper. */
  Pair wrapTarget(UnaryOperator<TableOperations> wrapper) {
    TableAddress real = targetAddress;
    targetAddress = mock(TableAddress.class, delegatesTo(real));
    doAnswer(call -> new BaseTable(wrapper.apply(TableHandle.operations(real.load())), real.name()))
        .when(targetAddress)
        .load();
    return this;
  }

  /** Runs the action in mid-window. */
  void afterNextPiece(Runnable action) {
    afterNextPiece = action;
  }

  Replicator replicator() {
    return replicator;
  }

  TestTable target() {
    return TestTable.load(targetFolder);
  }

  Path targetFolder() {
    return targetFolder;
  }

  void catchUp() {
    for (int windows = 0; !Faults.await(replicator.advance(this)); windows++) {
      assertThat(windows).as("windows").isLessThan(50);
    }
  }

  /** Catches up, and holds the replica against the source by Iceberg's own reader. */
  Rows sync() {
    catchUp();
    Rows rows = target().rows();
    assertThat(rows).isEqualTo(source.rows());
    Snapshot head = source.head();
    assertThat(
            Position.require(source.table(), target().table())
                .map(found -> found.marker().snapshotId())
                .orElse(null))
        .isEqualTo(head == null ? null : head.snapshotId());
    assertThat(replicator.preview().pending()).as("work left").isFalse();
    return rows;
  }

  void assertRefuses(String... phrases) {
    assertThatThrownBy(this::catchUp).isInstanceOf(Refusal.class).hasMessageContainingAll(phrases);
  }

  ReplicaCommit lastCommit() {
    return commits.get(commits.size() - 1);
  }

  /** The names of the files in the target's data folder, whether or not the table holds them. */
  List<String> filesOnDisk() {
    try (Stream<Path> files = Files.walk(targetFolder)) {
      return files
          .filter(
              file -> Files.isRegularFile(file) && file.startsWith(targetFolder.resolve("data")))
          .map(file -> file.getFileName().toString())
          .filter(name -> !name.startsWith("."))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void committed(ReplicaCommit commit) {
    commits.add(commit);
  }

  @Override
  public void compacted(FileChanges changes) {
    compactions.add(changes);
  }

  @Override
  public void compactionFailed(Throwable failure) {
    compactionFailures.add(failure);
  }

  /** Ends the upkeep that may still be running. */
  void close() {
    replicator.close();
    runner.close();
  }

  @Override
  public Homes homes() {
    return Homes.together(3);
  }

  @Override
  public CompletableFuture<byte[]> submit(byte[] work, int home) {
    CompletableFuture<byte[]> result = runner.run(work);
    result.handle((bytes, failure) -> true).join();
    Runnable action = afterNextPiece;
    afterNextPiece = () -> {};
    action.run();
    return result;
  }
}
