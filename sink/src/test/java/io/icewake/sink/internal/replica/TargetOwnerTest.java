package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.EXPIRE_SNAPSHOTS;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.commit.Expiry;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.source.internal.base.Faults;
import io.icewake.testing.Compaction;
import io.icewake.testing.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A replica stays exact, or the job stops, whatever the target's owner does. */
class TargetOwnerTest {
  @TempDir Path folder;

  @Test
  void stampsTheMarkerAgainSoThatCompactionAndExpiryCannotEraseIt() {
    Pair pair = loaded(Way.ROWS);
    pair.target().compact();
    pair.sync();
    pair.target().expireAllButHead();

    pair.source.deleteKeys(2);
    assertThat(pair.restart(Way.ROWS.options()).sync()).isEqualTo(Rows.of(row(1, "eu", "a2")));
  }

  @Test
  void neverAppendsToAReplicaThatLostItsMarker() {
    Pair pair = loaded(Way.ROWS);
    pair.target().compact();
    pair.target().expireAllButHead();

    pair.assertRefuses("marker", "--resync");
    assertThat(pair.restart(Way.ROWS.options().with(RESYNC, true)).sync().size()).isEqualTo(2);
  }

  @Test
  void aCompactionInMidWindowIsHarmlessInRowsMode() {
    Pair pair = loaded(Way.ROWS);
    pair.source.upsert(row(2, "eu", "b2"));
    pair.afterNextPiece(() -> pair.target().compact());

    assertThat(Faults.await(pair.replicator().advance(pair))).isTrue();
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a2"), row(2, "eu", "b2")));
  }

  @Test
  void aCompactionAcrossTheTargetsSpecsIsHarmless() {
    Pair pair =
        Pair.in(folder, Way.ROWS).restart(Way.ROWS.options().with(PARTITION_BY, "bucket(2, id)"));
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.sync();
    pair.source.upsert(row(1, "eu", "a2"));
    pair.sync();
    pair.target().table().updateSpec().addField("region").commit();
    Compaction compaction = pair.target().planCompaction(file -> true);
    pair.source.upsert(row(2, "us", "b2"));
    pair.sync();
    compaction.commit();

    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a2"), row(2, "us", "b2")));
  }

  @Test
  void aCompactionWhoseCommitDroppedALaterDeleteStopsTheJob() {
    Pair pair = loaded(Way.ROWS);
    Compaction compaction = pair.target().planCompaction(file -> true);
    pair.source.deleteKeys(1);
    pair.sync();
    pair.source.append(row(3, "eu", "c"));
    Rows expected = pair.sync();
    compaction.commit();
    assertThat(pair.target().rows().minus(expected).size()).isOne();

    pair.assertRefuses("Something else changed the data", "--resync");
    assertThat(pair.restart(Way.ROWS.options().with(RESYNC, true)).sync()).isEqualTo(expected);
  }

  @Test
  void aCompactionStopsFilesMode() {
    Pair pair = loaded(Way.KEEP);
    pair.target().compact();

    pair.assertRefuses("Something else changed the data", "--resync");
    assertThat(pair.restart(Way.KEEP.options().with(RESYNC, true)).sync().size()).isEqualTo(2);
  }

  @EachWay
  void aForeignRowInMidWindowStopsTheJob(Way way) {
    Pair pair = loaded(way);
    pair.source.append(row(3, "eu", "c"));
    pair.afterNextPiece(() -> pair.target().append(row(9, "eu", "foreign")));

    pair.assertRefuses("Something else changed the data", "--resync");
    assertThat(pair.commits).hasSize(2);
    assertThat(
            StatusReader.read(
                    TableAddresses.folder(pair.source.location()),
                    TableAddresses.folder(pair.target().location()))
                .targetChanged())
        .isTrue();
    assertThat(pair.restart(way.options().with(RESYNC, true)).sync().size()).isEqualTo(3);
  }

  @EachWay
  void catchesUpAgainAfterARollbackAndLosesNoFileToExpiry(Way way) {
    Pair pair = loaded(way);
    pair.target().rollbackTo(SnapshotUtil.oldestAncestor(pair.target().table()));
    pair.sync();
    pair.target().expireAllButHead();

    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a2"), row(2, "eu", "b")));
  }

  @Test
  void aDeleteReachesRowsInTheTargetsOlderSpecs() {
    Pair pair = loaded(Way.ROWS);
    pair.target().table().updateSpec().addField("region").commit();
    pair.source.upsert(row(1, "us", "a3"));
    pair.sync();
    pair.target().table().updateSpec().removeField("region").addField("data").commit();
    pair.source.copyOnWrite(row -> true, row -> row(row.get(0), "asia", "z"));

    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "asia", "z"), row(2, "asia", "z")));
  }

  @EachWay
  void stopsWhenTheTargetIsDropped(Way way) throws IOException {
    Pair pair = loaded(way);
    FileUtils.deleteDirectory(pair.targetFolder().toFile());

    pair.assertRefuses("was dropped");
    assertThat(pair.targetFolder()).doesNotExist();
  }

  @EachWay
  void expiresSnapshotsByTheTargetsOwnRetention(Way way) {
    Pair pair = loaded(way);
    pair.target()
        .table()
        .updateProperties()
        .set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1")
        .set(TableProperties.MIN_SNAPSHOTS_TO_KEEP, "2")
        .commit();
    pair.source.upsert(row(1, "eu", "a3"));
    pair.restart(way.options().with(EXPIRE_SNAPSHOTS, false)).sync();
    assertThat(pair.target().table().snapshots()).hasSize(3);

    pair.source.upsert(row(1, "eu", "a4"));
    pair.restart(way.options()).sync();
    assertThat(pair.target().table().snapshots()).hasSize(2);
  }

  @Test
  void keepsNoMoreSnapshotsThanTheTargetAllows() {
    Pair pair = loaded(Way.KEEP);
    assertThat(pair.target().table().properties()).containsEntry(Expiry.MAX_SNAPSHOTS, "500");
    pair.target().table().updateProperties().set(Expiry.MAX_SNAPSHOTS, "2").commit();
    pair.source.upsert(row(1, "eu", "a3"));
    pair.sync();

    assertThat(pair.target().table().snapshots()).hasSize(2);
  }

  @Test
  void neverWritesThroughACopyOfAReplicasFolder() throws IOException {
    Pair pair = loaded(Way.KEEP);
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(pair.targetFolder().toUri()),
        new org.apache.flink.core.fs.Path(folder.resolve("copy").toUri()),
        false);

    new Pair(pair.source, folder.resolve("copy"), Way.KEEP.options())
        .assertRefuses("copied or moved", pair.targetFolder().toString());
  }

  @EachWay
  void aResyncBringsBackAColumnThatTheReplicaLost(Way way) {
    Pair pair = loaded(way);
    pair.target().table().updateSchema().deleteColumn("data").commit();

    assertThat(pair.restart(way.options().with(RESYNC, true)).sync()).contains(row(1, "eu", "a2"));
  }

  @Test
  void aResyncReplacesACopyThatWasOverwritten() throws IOException {
    Pair pair = loaded(Way.KEEP);
    DataFile copy = pair.target().dataFiles().get(0);
    Files.write(Path.of(copy.location()), new byte[(int) copy.fileSizeInBytes()]);

    assertThat(pair.restart(Way.KEEP.options().with(RESYNC, true)).sync().size()).isEqualTo(2);
  }

  @Test
  void expiryOfAReplacedVectorSparesThoseWrittenWithIt() {
    Pair pair = Pair.in(folder, Way.VECTORS);
    IntStream.range(0, 6)
        .forEach(
            file ->
                pair.source.append(
                    row(file, "eu", "first"),
                    row(10 + file, "eu", "second"),
                    row(20 + file, "eu", "kept")));
    pair.source.equalityDelete(List.of("data"), row("first"));
    pair.sync();
    pair.source.deleteKeys(10);
    pair.sync();
    pair.source.emptyCommit();
    pair.sync();
    pair.target().expireAllButHead();

    assertThat(pair.target().deleteFiles())
        .map(DeleteFile::location)
        .hasSize(6)
        .doesNotHaveDuplicates();
    assertThat(pair.sync().size()).isEqualTo(11);
  }

  private Pair loaded(Way way) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    pair.sync();
    pair.source.upsert(row(1, "eu", "a2"));
    pair.sync();
    return pair;
  }
}
