package io.icewake.sink.internal.replica;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import io.icewake.source.internal.base.Faults;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;

/** A window is applied once, whatever races with its commit or goes wrong in it. */
class CommitTest {
  @TempDir Path folder;

  @EachWay
  void aCommitWhoseReplyIsLostIsAppliedOnce(Way way) {
    Pair pair =
        withNextCommit(
            way,
            commit -> {
              commit.run();
              throw new CommitStateUnknownException(new IOException("no reply"));
            });

    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a2"), row(2, "eu", "b")));
    assertThat(pair.target().table().snapshots()).hasSize(2);
  }

  @EachWay
  void aCommitThatLandsAfterItWasGivenUpStillHasItsFiles(Way way) {
    List<Runnable> late = new ArrayList<>();
    Pair pair =
        withNextCommit(
            way,
            commit -> {
              late.add(commit);
              throw new CommitStateUnknownException(new IOException("timed out"));
            });
    assertThatThrownBy(pair::catchUp).isInstanceOf(CommitStateUnknownException.class);
    late.get(0).run();

    assertThat(pair.restart(way.options()).sync())
        .isEqualTo(Rows.of(row(1, "eu", "a2"), row(2, "eu", "b")));
    assertThat(pair.target().table().snapshots()).hasSize(2);
  }

  @EachWay
  void aRejectedCommitLeavesNoFile(Way way) {
    Pair pair =
        withNextCommit(
            way,
            commit -> {
              throw new ForbiddenException("not now");
            });
    List<String> before = pair.filesOnDisk();

    assertThatThrownBy(pair::catchUp).isInstanceOf(ForbiddenException.class);
    assertThat(pair.filesOnDisk()).isEqualTo(before);
    assertThat(pair.sync().size()).isEqualTo(2);
  }

  @EachWay
  void aSchemaChangeSurvivesTheRetryOfItsCommit(Way way) {
    Pair pair =
        withNextCommit(
            way,
            commit -> {
              TestTable.load(folder.resolve("target"))
                  .table()
                  .updateProperties()
                  .set("owner", "dr")
                  .commit();
              commit.run();
            });
    pair.source.table().updateSchema().addColumn("note", Types.StringType.get()).commit();
    pair.source.append(row(3, "eu", "c", "x"));

    assertThat(pair.sync()).contains(row(3, "eu", "c", "x"));
    assertThat(pair.target().table().properties()).containsEntry("owner", "dr");
  }

  @EachWay
  void theLoserOfARaceAppliesNothingAndRemovesItsFiles(Way way) {
    Pair pair = loaded(way);
    Pair rival = new Pair(pair.source, pair.targetFolder(), way.options());
    pair.source.append(row(3, "eu", "c"));
    pair.afterNextPiece(rival::catchUp);

    assertThat(pair.sync().size()).isEqualTo(3);
    assertThat(pair.target().table().snapshots()).hasSize(2);
    assertThat(pair.filesOnDisk()).hasSize(2);
  }

  @EachWay
  void theFenceHoldsWhenASourceIdComesRoundAgain(Way way) {
    Pair pair = loaded(way);
    Pair rival = new Pair(pair.source, pair.targetFolder(), way.options());
    Snapshot first = pair.source.head();
    pair.source.positionDelete(row -> row.get(0).equals(1));
    pair.afterNextPiece(
        () -> {
          pair.source.copyOnWrite(row -> true, row -> row(2, "us", "moved"));
          rival.catchUp();
          pair.source.rollbackTo(first);
          rival.catchUp();
        });

    assertThat(Faults.await(pair.replicator().advance(pair))).isFalse();
    assertThat(pair.commits).hasSize(1);
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a"), row(2, "eu", "b")));
  }

  @EachWay
  void aSlowJobCannotTakeTheSchemaBack(Way way) {
    Pair pair = loaded(way);
    Pair rival = new Pair(pair.source, pair.targetFolder(), way.options());
    pair.source.table().updateSchema().renameColumn("data", "older").commit();
    pair.source.append(row(3, "eu", "c"));
    pair.afterNextPiece(
        () -> {
          pair.source.table().updateSchema().renameColumn("older", "newer").commit();
          rival.catchUp();
        });

    assertThat(Faults.await(pair.replicator().advance(pair))).isFalse();
    assertThat(pair.target().table().schema().findColumnName(3)).isEqualTo("newer");
  }

  private Pair loaded(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.sync();
    return pair;
  }

  /**
   * A replica that lacks one upsert, and whose next commit is in the hands of the catalog given.
   */
  private Pair withNextCommit(Way way, Consumer<Runnable> catalog) {
    Pair pair = loaded(way);
    pair.source.upsert(row(1, "eu", "a2"));
    AtomicReference<Consumer<Runnable>> next = new AtomicReference<>(catalog);
    return pair.wrapTarget(
            real -> {
              TableOperations faulty = mock(TableOperations.class, delegatesTo(real));
              doAnswer(
                      call -> {
                        next.getAndSet(Runnable::run)
                            .accept(() -> real.commit(call.getArgument(0), call.getArgument(1)));
                        return null;
                      })
                  .when(faulty)
                  .commit(any(), any());
              return faulty;
            })
        .restart(way.options());
  }
}
