package io.icewake.source;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.Rows;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.sink.FlinkSink;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.apache.iceberg.flink.source.StreamingStartingStrategy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Iceberg's own Flink sinks, writing the source and taking its changelog. */
class StockSinkTest {
  @TempDir Path folder;
  private TestTable source;
  private TestTable target;

  @BeforeEach
  void createTables() {
    source = TestTable.at(folder.resolve("source")).create();
    target =
        TestTable.at(folder.resolve("target")).partitionBy(spec -> spec.bucket("id", 2)).create();
  }

  @AfterEach
  void cancelJobs() throws Exception {
    SharedCluster.cancelJobs();
  }

  @Test
  void theExampleGetsTheUpdatesAndDeletesOfFlinksUpsertSink() throws Exception {
    upsert(
        change(RowKind.INSERT, 1, "a"),
        change(RowKind.INSERT, 2, "b"),
        change(RowKind.INSERT, 3, "c"));
    StreamExecutionEnvironment environment = SharedCluster.environment(2).enableCheckpointing(200);

    try (URLClassLoader example = compile(Path.of("../examples/changelog/Mirror.java"))) {
      example
          .loadClass("Mirror")
          .getMethod("add", StreamExecutionEnvironment.class, TableLoader.class, TableLoader.class)
          .invoke(null, environment, source.loader(), target.loader());
    }
    environment.executeAsync();
    awaitTarget(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "eu", "c"));
    upsert(change(RowKind.UPDATE_AFTER, 1, "new"), change(RowKind.DELETE, 2, "b"));

    assertThat(source.table().snapshots())
        .map(Snapshot::operation)
        .containsOnly(DataOperations.OVERWRITE);
    awaitTarget(row(1, "eu", "new"), row(3, "eu", "c"));
  }

  @ParameterizedTest
  @EnumSource(names = {"FULL", "UPSERT"})
  @Tag("flink-2.1") // On 1.20 that sink loses the last rows of any stream that ends.
  void icebergSinkTakesEitherChangelog(Changelog changelog) throws Exception {
    source.append(row(1, "eu", "a"), row(2, "us", "b"), row(3, "eu", "c"));
    source.upsert(row(1, "us", "moved"));
    source.deleteKeys(2);
    source.copyOnWrite(row -> row.get(0).equals(3), row -> row(3, "eu", "rewritten"));
    StreamExecutionEnvironment environment = SharedCluster.environment(3).enableCheckpointing(200);

    DataStream<RowData> changes =
        IcewakeSource.forRowData()
            .tableLoader(source.loader())
            .changelog(changelog)
            .streaming(false)
            .streamingStartingStrategy(StreamingStartingStrategy.INCREMENTAL_FROM_EARLIEST_SNAPSHOT)
            .buildStream(environment);
    IcebergSink.forRowData(changes)
        .tableLoader(target.loader())
        .equalityFieldColumns(List.of("id"))
        .upsert(changelog == Changelog.UPSERT)
        .append();
    environment.execute();

    assertThat(target.rows()).isEqualTo(source.rows());
  }

  @Test
  void aSinkMayGoByAKeyThatTheSourceDoesNotDeclare() throws Exception {
    TestTable keyless = TestTable.at(folder.resolve("keyless")).noKey().create();
    keyless.appendAll(IntStream.range(0, 200).mapToObj(id -> row(id, "eu", "old")).toList());
    keyless.copyOnWrite(row -> true, row -> row(row.get(0), "eu", "new"));
    StreamExecutionEnvironment environment = SharedCluster.environment(4).enableCheckpointing(200);
    DataStream<RowData> changes =
        IcewakeSource.forRowData()
            .tableLoader(keyless.loader())
            .streaming(false)
            .streamingStartingStrategy(StreamingStartingStrategy.INCREMENTAL_FROM_EARLIEST_SNAPSHOT)
            .buildStream(environment);
    FlinkSink.forRowData(changes)
        .tableLoader(target.loader())
        .equalityFieldColumns(List.of("id"))
        .append();
    environment.execute();

    assertThat(target.rows()).isEqualTo(keyless.rows());
  }

  private void upsert(RowData... changes) throws Exception {
    StreamExecutionEnvironment environment = SharedCluster.environment(1);
    FlinkSink.forRowData(
            environment.fromData(
                List.of(changes), InternalTypeInfo.of(FlinkSchemaUtil.convert(TestTable.SCHEMA))))
        .tableLoader(source.loader())
        .upsert(true)
        .append();
    environment.execute();
    source.table().refresh();
  }

  private void awaitTarget(List<?>... rows) {
    assertThat(source.rows()).isEqualTo(Rows.of(rows));
    ChangelogJob.soon()
        .pollInterval(Duration.ofMillis(100))
        .untilAsserted(() -> assertThat(target.rows()).isEqualTo(Rows.of(rows)));
  }

  private URLClassLoader compile(Path file) throws IOException {
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), file.toString()))
        .isZero();
    return new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
  }

  private static RowData change(RowKind kind, int id, String data) {
    return GenericRowData.ofKind(
        kind, id, StringData.fromString("eu"), StringData.fromString(data));
  }
}
