package io.icewake.sink;

import static io.icewake.sink.Replicas.INTERVAL;
import static io.icewake.sink.Replicas.awaitEqual;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.icewake.testing.Mirrors;
import io.icewake.testing.Rows;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ReplicationTest {
  @TempDir Path folder;
  private TestTable source;
  private Path target;

  @BeforeEach
  void createSource() {
    source = TestTable.at(folder.resolve("source")).create();
    target = folder.resolve("target");
  }

  @AfterEach
  void cancelJobs() throws Exception {
    SharedCluster.cancelJobs();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows", "files"})
  void followsTheOverwritesOfTheStockUpsertSink(String mode) throws Exception {
    upsert(
        change(RowKind.INSERT, 1, "a"),
        change(RowKind.INSERT, 2, "b"),
        change(RowKind.INSERT, 3, "c"));
    StreamExecutionEnvironment env = SharedCluster.environment(3);
    Replication replication = byFolder().interval(INTERVAL);
    (mode.equals("rows") ? replication.rowsMode() : replication.filesMode()).appendTo(env);
    env.executeAsync();
    awaitEqual(source, target);

    upsert(
        change(RowKind.UPDATE_AFTER, 1, "stale"),
        change(RowKind.UPDATE_AFTER, 1, "updated"),
        change(RowKind.DELETE, 2, "b"),
        change(RowKind.INSERT, 4, "d"));

    assertThat(source.head().operation()).isEqualTo("overwrite");
    assertThat(source.rows())
        .isEqualTo(Rows.of(row(1, "eu", "updated"), row(3, "eu", "c"), row(4, "eu", "d")));
    awaitEqual(source, target);
  }

  @Test
  void mirrorsIntoAnEmptyTableAndSavesWhatDivergesThere() throws Exception {
    source.append(row(1, "eu", "a"));
    source.upsert(row(1, "eu", "b"));
    TestTable mirror = TestTable.at(target).create();
    run(
        Replication.between(source.loader(), mirror.loader())
            .mirrorMode()
            .retain(Duration.ofDays(1))
            .once());
    Mirrors.assertExact(source.table(), mirror.table());
    mirror.append(row(2, "eu", "stray"));
    Rows diverged = mirror.rows();

    run(byFolder().keepDivergedAs(folder + "/saved").once());

    Mirrors.assertExact(source.table(), mirror.table());
    assertThat(TestTable.load(folder.resolve("saved")).rows()).isEqualTo(diverged);
  }

  @Test
  void fillsAnEmptyTableBetweenTwoLoaders() throws Exception {
    source.append(row(1, "eu", "a"), row(2, "us", "b"));
    source.upsert(row(2, "us", "c"));
    TestTable empty = TestTable.at(target).create();

    run(Replication.between(source.loader(), empty.loader()).once());

    assertThat(empty.rows()).isEqualTo(source.rows());
  }

  @Test
  void createsTheTargetInACatalogAlsoInBatchMode() throws Exception {
    CatalogLoader catalog = catalog(folder);
    source.append(row(1, "eu", "a"));
    TableIdentifier copy = TableIdentifier.of("dr", "copy");
    StreamExecutionEnvironment env =
        SharedCluster.environment(2).setRuntimeMode(RuntimeExecutionMode.BATCH);

    Replication.between(catalog, TableIdentifier.of("source"), catalog, copy).once().appendTo(env);
    env.execute();

    assertThat(StockReader.rows(catalog.loadCatalog().loadTable(copy))).isEqualTo(source.rows());
  }

  @Test
  void shapesARowsReplicaAndStopsAtASnapshot() throws Exception {
    Snapshot wanted = source.append(row(1, "eu", "a"), row(2, "us", "b"));
    source.append(row(3, "eu", "c"));

    run(
        byFolder()
            .key("id")
            .filter(Expressions.equal("region", "eu"))
            .columns("id", "data")
            .partitionBy("bucket(4, id)")
            .fileFormat(FileFormat.AVRO)
            .toSnapshot(wanted.snapshotId()));

    TestTable replica = TestTable.load(target);
    assertThat(replica.rows()).isEqualTo(Rows.of(row(1, "a")));
    assertThat(replica.table().spec().isPartitioned()).isTrue();
    assertThat(replica.dataFiles()).allMatch(file -> file.format() == FileFormat.AVRO);
  }

  @Test
  void resolvesTheEqualityDeletesOfABranchIntoVectorsAndPinsIt() throws Exception {
    source.append(row(1, "eu", "a"), row(2, "us", "b"));
    source.table().manageSnapshots().createBranch("audit").commit();
    source.onBranch("audit").deleteKeys(1);

    run(byFolder().branch("audit").resolveEqualityDeletes().formatVersion(3).pin("dr").once());

    TestTable replica = TestTable.load(target);
    assertThat(replica.rows()).isEqualTo(Rows.of(row(2, "us", "b")));
    assertThat(replica.deleteFiles())
        .isNotEmpty()
        .allMatch(
            file ->
                file.content() == FileContent.POSITION_DELETES
                    && file.format() == FileFormat.PUFFIN);
    source.table().refresh();
    assertThat(source.table().refs()).containsKey("dr");
  }

  @Test
  void twoReplicationsShareAJob() throws Exception {
    source.append(row(1, "eu", "a"));
    Path other = folder.resolve("other");
    StreamExecutionEnvironment env = SharedCluster.environment(2);

    byFolder().once().appendTo(env);
    Replication.between(source.location(), other.toString())
        .rowsMode()
        .once()
        .parallelism(1)
        .appendTo(env);
    env.execute();

    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
    assertThat(TestTable.load(other).rows()).isEqualTo(source.rows());
  }

  @Test
  void targetsOfOneNameInTwoCatalogsShareAJob() throws Exception {
    source.append(row(1, "eu", "a"));
    StreamExecutionEnvironment env = SharedCluster.environment(1);
    for (String lake : List.of("east", "west", "north")) {
      Replication replication =
          Replication.between(
              catalog(folder),
              TableIdentifier.of("source"),
              catalog(folder.resolve(lake)),
              TableIdentifier.of("shop", "orders"));
      (lake.equals("north") ? replication.uid("mine") : replication).once().appendTo(env);
    }

    assertThat(env.getStreamGraph(false).getStreamNodes())
        .extracting(StreamNode::getTransformationUID)
        .contains("icewake-shop.orders", "icewake-shop.orders#2", "mine");
    env.execute();

    for (String lake : List.of("east", "west", "north")) {
      assertThat(TestTable.load(folder.resolve(lake + "/shop/orders")).rows())
          .isEqualTo(source.rows());
    }
  }

  @Test
  void refusesBeforeAnythingIsWrittenOrAdded() {
    StreamExecutionEnvironment env = SharedCluster.environment(2);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> byFolder().key("missing").appendTo(env))
        .withMessageContaining("missing");

    assertThat(target).doesNotExist();
    assertThat(env.getTransformations()).isEmpty();
  }

  private static CatalogLoader catalog(Path warehouse) {
    return CatalogLoader.hadoop(
        "lake", TestTable.hadoop(), Map.of("warehouse", warehouse.toString()));
  }

  private Replication byFolder() {
    return Replication.between(source.location(), target.toString());
  }

  private static void run(Replication replication) throws Exception {
    StreamExecutionEnvironment env = SharedCluster.environment(2);
    replication.appendTo(env);
    env.execute();
  }

  private void upsert(RowData... changes) throws Exception {
    StreamExecutionEnvironment env = SharedCluster.environment(1);
    InternalTypeInfo<RowData> type = InternalTypeInfo.of(FlinkSchemaUtil.convert(TestTable.SCHEMA));
    IcebergSink.forRowData(env.fromData(List.of(changes), type))
        .tableLoader(source.loader())
        .upsert(true)
        .writeParallelism(2)
        .append();
    env.execute();
  }

  private static RowData change(RowKind kind, int id, String data) {
    return GenericRowData.ofKind(
        kind, id, StringData.fromString("eu"), StringData.fromString(data));
  }
}
