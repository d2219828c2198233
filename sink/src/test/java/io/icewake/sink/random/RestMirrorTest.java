package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.RETAIN;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.sink.internal.replica.Promoter;
import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.sink.internal.verify.Verdict;
import io.icewake.sink.internal.verify.Verifier;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Mirrors;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a REST catalog can store of a history, and what it cannot. */
class RestMirrorTest implements ReplicaListener {
  private final ThreadWorkers workers = new ThreadWorkers();
  private final List<String> warnings = new ArrayList<>();

  @TempDir Path folder;

  @AfterEach
  void stopWorkers() {
    workers.close();
  }

  @Override
  public void warned(String warning) {
    warnings.add(warning);
  }

  @ParameterizedTest
  @EnumSource(LocalRest.Service.class)
  void aFirstLoadIsExactIfItIsRegisteredAndSaysSoIfNot(LocalRest.Service service) {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    Snapshot first = source.append(row(1, "eu", "a"));
    source.append(row(2, "eu", "b"));
    source.rollbackTo(first);
    source.append(row(3, "eu", "c"));

    Table mirror = mirror(source, service, null);

    Mirrors.assertHolds(source.table(), mirror);
    assertThat(Mirrors.contents(mirror)).isEqualTo(Mirrors.contents(source.table()));
    boolean registers = service == LocalRest.Service.COMPLETE;
    assertThat(mirror.history().equals(source.table().history())).isEqualTo(registers);
    assertThat(warnings.get(warnings.size() - 1))
        .contains(registers ? "After a first load" : "replayed");
  }

  @Test
  void aBacklogGetsAnEntryInTheLogForEachCommit() {
    TestTable source = TestTable.at(folder.resolve("source")).formatVersion(1).create();
    source.append(row(1, "eu", "a"));
    mirror(source, LocalRest.Service.COMPLETE, null);
    source.append(row(2, "eu", "b"));
    source.upgradeTo(2);
    source.upsert(row(1, "eu", "c"));
    source.upgradeTo(3);
    source.positionDelete(row -> row.get(0).equals(2));
    source.append(row(3, "eu", "d"));

    Mirrors.assertExact(source.table(), mirror(source, LocalRest.Service.COMPLETE, null));
  }

  @Test
  void idsThatCameAndWentUnseenAreNeverGivenAgain() {
    TestTable source = TestTable.at(folder.resolve("source")).formatVersion(3).create();
    Snapshot seen = source.append(row(1, "eu", "a"));
    mirror(source, LocalRest.Service.COMPLETE, Duration.ofDays(1));
    Table table = source.table();
    table.updateSchema().addColumn("gone", Types.IntegerType.get()).commit();
    table.updateSpec().addField("region").commit();
    source.append(row(2, "eu", "b", 7));
    table.updateSpec().removeField("region").addField(Expressions.bucket("id", 2)).commit();
    table.updateSchema().deleteColumn("gone").renameColumn("data", "text").commit();
    source.compact();
    source.emptyCommit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).cleanExpiredMetadata(true).commit();
    assertThat(table.schemas()).hasSize(1);

    Table mirror = mirror(source, LocalRest.Service.COMPLETE, null);

    Mirrors.assertHolds(table, mirror);
    assertThat(Mirrors.metadata(mirror).nextRowId()).isEqualTo(Mirrors.metadata(table).nextRowId());
    assertThat(Mirrors.rows(mirror, mirror.snapshot(seen.snapshotId())).size()).isOne();
    assertThat(mirror.history()).as("the log is cut at the gap").isEqualTo(table.history());
  }

  @Test
  void aCommitThatIsOlderThanTheLogsLastEntryStillArrives() {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    Snapshot first = source.append(row(1, "eu", "a"));
    mirror(source, LocalRest.Service.COMPLETE, null);
    Snapshot late = source.append(row(2, "eu", "b"));
    TableMetadata now = Mirrors.metadata(source.table());
    // As a writer with a slow clock would have made it, since its own log has no earlier entry.
    String json =
        TableMetadataParser.toJson(now)
            .replaceAll("\\{\"timestamp-ms\":\\d+,\"snapshot-id\":" + first.snapshotId() + "},", "")
            .replaceAll("\"metadata-log\":\\[.*]", "\"metadata-log\":[]")
            .replace(
                "\"timestamp-ms\":" + late.timestampMillis(),
                "\"timestamp-ms\":" + (late.timestampMillis() - 3_600_000));
    TableHandle.operations(source.table()).commit(now, TableMetadataParser.fromJson(json));

    Table mirror = mirror(source, LocalRest.Service.COMPLETE, null);

    Mirrors.assertHolds(source.table(), mirror);
    assertThat(StockReader.rows(mirror)).isEqualTo(source.rows());
  }

  @Test
  void aSnapshotThatTheMirrorHasLostIsLeftOutWithAWarning() throws IOException {
    TestTable source = TestTable.at(folder.resolve("source")).formatVersion(3).create();
    Snapshot first = source.append(row(1, "eu", "a"));
    source.append(row(2, "eu", "b"));
    TestTable.of(mirror(source, LocalRest.Service.COMPLETE, null)).expire(first);
    source.append(row(3, "eu", "c"));

    Table mirror = mirror(source, LocalRest.Service.COMPLETE, null);

    assertThat(StockReader.rows(mirror)).isEqualTo(source.rows());
    assertThat(warnings)
        .anyMatch(
            line -> line.contains("goes without 1 of") && line.contains("" + first.snapshotId()));
    Verdict verdict =
        Verifier.verify(
            TableAddresses.folder(source.location()),
            new LocalRest(folder.toString(), LocalRest.Service.COMPLETE).table("mirror"),
            1,
            1);
    assertThat(verdict.isEqual()).isTrue();
    assertThat(verdict.history().notes()).anyMatch(note -> note.contains("" + first.snapshotId()));
  }

  @Test
  void aPromotionOfAnEmptyMirrorStopsTheCommitInFlight() {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    mirror(source, LocalRest.Service.COMPLETE, null);
    source.append(row(1, "eu", "a"));
    TableAddress target =
        new LocalRest(folder.toString(), LocalRest.Service.COMPLETE).table("mirror");
    try (InjectedFaults faults = new InjectedFaults()) {
      faults.beforeNextCommit(() -> Promoter.promote(target));

      assertThatThrownBy(() -> catchUp(source, new FaultyAddress(target, faults.id()), null))
          .hasMessageContaining("was promoted");
    }
    assertThat(StockReader.rows(target.load())).isEmpty();
  }

  private Table mirror(TestTable source, LocalRest.Service service, Duration retain) {
    catchUp(source, new LocalRest(folder.toString(), service).table("mirror"), retain);
    return TestTable.load(folder.resolve("db/mirror")).table();
  }

  @SuppressWarnings("try") // The hold only has to be open.
  private void catchUp(TestTable source, TableAddress target, Duration retain) {
    Options options = Options.by(Caller.FLAG).with(MODE, "mirror").with(RETAIN, retain);
    try (Hold catalog = target.hold();
        Replicator job =
            new Replicator(
                TableAddresses.folder(source.location(), TestTable.hadoop()),
                target,
                options,
                this)) {
      assertThat(IntStream.range(0, 3).anyMatch(step -> Faults.await(job.advance(workers))))
          .isTrue();
      assertThat(job.preview().pending()).isFalse();
    }
  }
}
