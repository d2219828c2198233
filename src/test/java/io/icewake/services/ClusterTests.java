package io.icewake.services;

import static io.icewake.services.Web.first;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.internal.config.ConfiguredCredentials;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What works on a real cluster of each line. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClusterTests {
  FlinkCluster cluster;

  private final FlinkLine line;

  /** The namespace, and the folder, of this line's tables. */
  private final String space;

  ClusterTests(FlinkLine line) {
    this.line = line;
    this.space = line.name().toLowerCase(Locale.ROOT);
  }

  @BeforeAll
  void startCluster() throws Exception {
    cluster = FlinkCluster.session(line);
  }

  @BeforeEach
  void fillCluster() throws Exception {
    cluster.awaitTwoTaskManagers();
  }

  @AfterEach
  void cancelJobs() throws Exception {
    cluster.cancelJobs();
  }

  @AfterAll
  void stopCluster() {
    cluster.close();
  }

  @Test
  void jobSurvivesTheLossOfATaskManagerAndShowsItsMetrics() throws Exception {
    TestTable source = Lake.REST_ON_S3.create(space + ".orders");
    source.append(row(1, "eu", "a"), row(2, "us", "b"), row(3, "asia", "c"));
    Path config = Lake.config(Lake.REST_ON_S3, Lake.POSTGRES_ON_S3);
    // Profiles and Glue's keys go through this class of the job's jar, which Iceberg loads by name.
    Files.writeString(
        config,
        """
                client.credentials-provider: %1$s
                client.credentials-provider.access-key-id: %2$s
                client.credentials-provider.secret-access-key: %3$s
            replications:
              - {source: rest_on_s3.%4$s.orders, target: postgres_on_s3.%4$s.copied}
              - {source: rest_on_s3.%4$s.orders, target: postgres_on_s3.%4$s.mirrored, mode: mirror}
              - {source: rest_on_s3.%4$s.orders, target: postgres_on_s3.%4$s.resolved, equality-deletes: resolve, format-version: 3}
              - {source: rest_on_s3.%4$s.orders, target: postgres_on_s3.%4$s.reshaped, mode: files, partition-by: "bucket(2, id)"}
              - source: rest_on_s3.%4$s.orders
                target: postgres_on_s3.%4$s.rewritten
                mode: rows
                compact-interval: 3s
            """
            .formatted(ConfiguredCredentials.class.getName(), Servers.USER, Servers.SECRET, space),
        StandardOpenOption.APPEND);
    List<Callable<Table>> replicas =
        List.of(
            () -> Lake.POSTGRES_ON_S3.load(space + ".copied"),
            () -> Lake.POSTGRES_ON_S3.load(space + ".rewritten"),
            () -> Lake.POSTGRES_ON_S3.load(space + ".reshaped"),
            () -> Lake.POSTGRES_ON_S3.load(space + ".resolved"),
            () -> Lake.POSTGRES_ON_S3.load(space + ".mirrored"));

    String job =
        "/jobs/"
            + cluster.submit(
                "replicate", "--config", config, "--parallelism=2", "--interval=300ms");
    replicas.forEach(replica -> awaitRows(replica, source.rows()));
    assertThat(cluster.get("/taskmanagers"))
        .as("both are at work")
        .doesNotContain("\"freeSlots\":2");

    source.upsert(row(1, "eu", "before"), row(4, "us", "d"));
    cluster.killATaskManager();
    source.upsert(row(2, "us", "after"), row(5, "asia", "e"));
    source.positionDelete(row -> row.get(0).equals(3));

    replicas.forEach(replica -> awaitRows(replica, source.rows()));
    cluster
        .whileHealthy()
        .untilAsserted(
            () -> assertThat(cluster.metric(job + "/metrics", "numRestarts")).isPositive());
    String vertex =
        first(
            "\"id\":\"(\\w+)\",(?:\"slotSharingGroupId\":\"\\w+\",)?\"name\":\"Source: Icewake",
            cluster.get(job));
    String metrics = job + "/vertices/" + vertex + "/jm-operator-metrics";
    source.upsert(row(6, "eu", "counted"));
    cluster
        .whileHealthy()
        .untilAsserted(
            () -> {
              assertThat(cluster.metric(metrics, "icewake_commits_total")).isPositive();
              assertThat(cluster.metric(metrics, "icewake_lag_seconds")).isZero();
              assertThat(cluster.get(job + "/vertices/" + vertex + "/subtasks/metrics"))
                  .contains(
                      "Source__Icewake.numRecordsIn", "Source__Icewake.currentEmitEventTimeLag");
            });
    cluster
        .whileHealthy()
        .untilAsserted(
            () ->
                assertThat(replicas.get(1).call().snapshots())
                    .map(Snapshot::operation)
                    .contains(DataOperations.REPLACE));
    replicas.forEach(replica -> awaitRows(replica, source.rows()));
    String prefix = first("(flink_\\w+_)icewake_lag_seconds", Manual.text("docs/operations.md"));
    cluster.whileHealthy().untilAsserted(() -> Monitoring.assertServedBy(cluster.export(), prefix));
    assertThat(cluster.get(job + "/config") + cluster.get(job + "/exceptions"))
        .doesNotContain(Servers.SECRET);
  }

  @Test
  void attachedCommandsReportTheirOutcome() throws Exception {
    TestTable source = TestTable.at(Workspace.folder(space + "/attached/source")).create();
    source.append(row(1, "eu", "a"), row(2, "us", "b"));
    source.deleteKeys(2);
    Path target = Workspace.folder(space + "/attached/target");

    cluster.flinkRun(List.of(), "replicate", source.location(), target, "--once").finish(0);

    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
    cluster.flinkRun(List.of(), "verify", source.location(), target).finish(0);
    assertThat(cluster.flinkRun(List.of(), "replicate", target + "-absent", target).finish(2))
        .contains("target-absent")
        .doesNotContain("Exception");
  }

  @Test
  void stockSqlClientAggregatesAChangelog() throws Exception {
    TestTable source = Lake.HIVE_ON_HDFS.create(space + ".orders");
    source.append(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "us", "c"));
    source.delta().delete(row(1, "eu", "a")).upsert(row(1, "us", "moved")).commit();
    Path warehouse = Workspace.folder(space + "/sql");

    cluster.sql(
        """
        SET 'execution.checkpointing.interval' = '1s';
        CREATE CATALOG reports WITH ('type' = 'iceberg', 'catalog-type' = 'hadoop', 'warehouse' = '%s');
        CREATE DATABASE reports.shop;
        CREATE TABLE reports.shop.totals (region STRING, orders BIGINT, PRIMARY KEY (region) NOT ENFORCED)
          WITH ('write.upsert.enabled' = 'true');
        CREATE TABLE orders (id INT, region STRING) WITH (
          'connector' = 'icewake', 'catalog-name' = 'hive', 'catalog-type' = 'hive', 'uri' = '%s',
          'catalog-database' = '%s', 'catalog-table' = 'orders', 'monitor-interval' = '300ms');
        INSERT INTO reports.shop.totals SELECT region, COUNT(*) FROM orders GROUP BY region;
        """
            .formatted(warehouse, Servers.HIVE.uri(), space));

    Callable<Table> totals = () -> TestTable.load(warehouse.resolve("shop/totals")).table();
    awaitRows(totals, Rows.of(row("eu", 1L), row("us", 2L)));
    source.delta().delete(row(2, "eu", "b")).upsert(row(4, "us", "d")).commit();
    awaitRows(totals, Rows.of(row("us", 3L)));
  }

  @Test
  void jobJarOfTheOtherLineIsRefusedInOneLine() throws Exception {
    FlinkLine other = line == FlinkLine.V2_1 ? FlinkLine.V1_20 : FlinkLine.V2_1;

    assertRefused(
        cluster.flinkRun(other.jobJar(), List.of(), "replicate", "a", "b"),
        "this is " + line.title);
  }

  void assertRefused(Program client, String cause) throws Exception {
    assertThat(client.finish(2).lines().filter(printed -> !printed.startsWith("SLF4J")))
        .singleElement()
        .asString()
        .contains(cause, "tarball's " + line.folder + "/ folder");
  }

  void awaitRows(Callable<Table> table, Rows expected) {
    cluster
        .whileHealthy()
        .ignoreException(NoSuchTableException.class)
        .untilAsserted(() -> assertThat(StockReader.rows(table.call())).isEqualTo(expected));
  }
}
