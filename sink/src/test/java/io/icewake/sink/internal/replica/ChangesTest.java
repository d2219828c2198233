package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.READ_COMPACTIONS;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.Compaction;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of change that a source can take reaches the replica. */
class ChangesTest {
  @TempDir Path folder;

  @EachWay
  void followsOverwritesOfEveryKind(Way way) {
    Pair pair = Pair.in(folder, way, table -> table.partitionBy(spec -> spec.identity("region")));
    TestTable source = pair.source;
    source.upsert(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "us", "c"), row(4, "us", "d"));
    pair.sync();
    source.delta().upsert(row(1, "eu", "a2")).delete(row(2, "eu", "b")).commit();
    pair.sync();
    source.positionDelete(row -> row.get(2).equals("c"));
    pair.sync();
    source.copyOnWrite(row -> row.get(2).equals("d"), row -> row(4, "us", "d2"));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a2"), row(4, "us", "d2")));
    source.commit(
        source
            .table()
            .newReplacePartitions()
            .addFile(source.write(List.of(row(5, "us", "e"))).get(0)));
    pair.sync();
    source.commit(
        source
            .table()
            .newOverwrite()
            .overwriteByRowFilter(Expressions.equal("region", "eu"))
            .addFile(source.write(List.of(row(6, "eu", "f"))).get(0)));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(5, "us", "e"), row(6, "eu", "f")));
    source.commit(source.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()));
    assertThat(pair.sync()).isEmpty();
  }

  @EachWay
  void anUpsertOutlivesTheCompactionThatItRaced(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"));
    pair.source.append(row(2, "eu", "b"));
    Compaction compaction = pair.source.planCompaction(file -> true);
    pair.source.upsert(row(1, "eu", "new"));
    pair.sync();
    compaction.commit();
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "new"), row(2, "eu", "b")));
    if (way == Way.ROWS) {
      assertThat(pair.lastCommit().filesAdded()).isZero();
    } else {
      assertThat(pair.target().dataFiles()).hasSameSizeAs(pair.source.dataFiles());
    }
  }

  @EachWay
  void showsARowThatAFaultyCompactionBroughtBack(Way way) {
    Pair pair = Pair.in(folder, way).restart(way.options().with(READ_COMPACTIONS, way == Way.ROWS));
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.source.positionDelete(row -> row.get(2).equals("a"));
    pair.sync();
    pair.source.planCompaction(file -> true).adding(row(1, "eu", "a")).commit();
    assertThat(pair.sync().size()).isEqualTo(2);
  }

  @Test
  void readsACompactionThatTakesRowsOutOfTheReachOfTheirDeletes() {
    Pair pair =
        Pair.in(folder, Way.ROWS, table -> table.partitionBy(spec -> spec.identity("region")));
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.source.table().updateSpec().removeField("region").commit();
    Compaction compaction = pair.source.planCompaction(file -> true);
    pair.source.delta().deleteKeyOf(pair.source.liveRows().get(0)).commit();
    assertThat(pair.sync().size()).isEqualTo(1);
    compaction.commit();
    assertThat(pair.sync().size()).isEqualTo(2);
  }

  @EachWay
  void readsACompactionWhoseCommitDroppedALaterDelete(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    Compaction compaction = pair.source.planCompaction(file -> true);
    pair.source.deleteKeys(1);
    pair.source.append(row(3, "eu", "c"));
    assertThat(pair.sync().size()).isEqualTo(2);
    compaction.commit();
    assertThat(pair.sync().size()).isEqualTo(3);
  }

  @EachWay
  void retractsWhatWasRolledBack(Way way) {
    Pair pair = Pair.in(folder, way);
    Snapshot first = pair.source.append(row(1, "eu", "a"));
    pair.source.upsert(row(1, "eu", "gone"), row(2, "eu", "gone"));
    pair.sync();
    pair.source.rollbackTo(first);
    Snapshot upsert = pair.source.upsert(row(3, "eu", "c"));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a"), row(3, "eu", "c")));
    pair.source.compact();
    pair.source.upsert(row(3, "eu", "gone"));
    pair.sync();
    // The old equality delete of key 3 comes back, and must not kill the row written with it.
    pair.source.rollbackTo(upsert);
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a"), row(3, "eu", "c")));
  }

  @EachWay
  void movesARowToItsNewPartition(Way way) {
    Pair pair = Pair.in(folder, way, table -> table.partitionBy(spec -> spec.identity("region")));
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.sync();
    pair.source.delta().delete(row(1, "eu", "a")).upsert(row(1, "us", "a")).commit();
    pair.sync();
    pair.source.copyOnWrite(row -> row.get(2).equals("b"), row -> row(2, "asia", "b"));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "us", "a"), row(2, "asia", "b")));
  }

  @EachWay
  void keepsARowWhoseKeyIsDeletedInAnotherPartition(Way way) {
    Pair pair =
        Pair.in(
            folder,
            way,
            table -> table.schema(requiredRegion()).partitionBy(spec -> spec.identity("region")));

    pair.source.append(row(1, "eu", "a"));
    pair.sync();
    pair.source.equalityDeleteIn(row("us"), List.of("id"), row(1));
    pair.sync();
    pair.source.equalityDeleteIn(row("us"), List.of("id", "region"), row(1, "eu"));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a")));
  }

  @EachWay
  void mirrorsTheTwoRowsOfAnUpsertThatMissedAnOlderSpec(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "old"));
    pair.sync();
    pair.source.table().updateSpec().addField("region").commit();
    pair.source.upsert(row(1, "eu", "new"));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "old"), row(1, "eu", "new")));
  }

  @EachWay
  void appliesOnlyTheLastWriteOfAKeyInOneCommit(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.upsert(row(1, "eu", "a"));
    pair.sync();
    pair.source.upsert(row(1, "eu", "b"), row(1, "eu", "c"));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "c")));
  }

  @EachWay
  void followsPositionDeletesIntoVectorsAndTheFilesRemoval(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(
        row(1, "eu", "a"),
        row(2, "eu", "b"),
        row(3, "eu", "c"),
        row(4, "eu", "d"),
        row(5, "eu", "e"));
    pair.source.positionDelete(row -> row.get(2).equals("a"));
    pair.sync();
    for (String value : List.of("b", "c", "d")) {
      pair.source.positionDelete(row -> row.get(2).equals(value));
      pair.sync();
      if (way == Way.ROWS) {
        assertThat(pair.lastCommit().deletesAdded()).isEqualTo(1);
      } else {
        assertThat(pair.target().deleteFiles()).hasSize(1);
      }
      pair.source.upgradeTo(3);
    }
    pair.source.removeFiles(pair.source.dataFiles().get(0));
    assertThat(pair.sync()).isEmpty();
    if (way == Way.ROWS) {
      assertThat(pair.lastCommit().deletesAdded()).isEqualTo(1);
    } else {
      assertThat(pair.target().deleteFiles()).isEmpty();
    }
  }

  @EachWay
  void advancesOverCommitsThatChangeNothing(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.sync();
    assertThat(pair.target().table().schema().asStruct())
        .isEqualTo(pair.source.table().schema().asStruct());
    pair.source.emptyCommit();
    pair.sync();
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.source.append(row(3, "eu", "a"), row(4, "eu", "b"));
    pair.sync();
    pair.source.positionDelete(row -> row.get(2).equals("a"));
    assertThat(pair.source.deleteFiles()).hasSize(1);
    pair.sync();
    pair.source.emptyCommit();
    pair.source.rewriteManifests();
    assertThat(pair.sync().size()).isEqualTo(2);
  }

  @EachWay
  void coalescesABacklogIntoOneCommit(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.sync();
    pair.source.upsert(row(1, "eu", "x"), row(3, "eu", "x"));
    pair.source.deleteKeys(3, 2);
    pair.source.upsert(row(2, "eu", "y"));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "x"), row(2, "eu", "y")));
    assertThat(pair.commits).hasSize(2);
  }

  private static Schema requiredRegion() {
    return new Schema(
        List.of(
            NestedField.required(1, "id", Types.IntegerType.get()),
            NestedField.required(2, "region", Types.StringType.get()),
            NestedField.optional(3, "data", Types.StringType.get())),
        Set.of(1, 2));
  }
}
