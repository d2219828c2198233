package io.icewake.services;

import static io.icewake.services.Web.first;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The MySQL example, by the commands of its page, on Flink 1.20. */
class MySqlIT {
  private static final String PAGE = "docs/mysql.md";
  private static final List<String> TABLES = List.of("customers", "orders", "order_lines");

  private Path example;
  private Path lake;
  @AutoClose private Shop shop;
  @AutoClose private FlinkCluster cluster;

  @Test
  void replicasEqualMySqlAfterChangesThroughRestartsOfBothJobs() throws Exception {
    copyExample();
    shop = new Shop(Files.readString(example.resolve("shop.sql")));
    cluster = FlinkCluster.session(FlinkLine.V1_20, Manual.script(PAGE, "The jars"));
    cluster.awaitTwoTaskManagers();
    shop.startChanging();

    String ingest = ingest("");
    String replicate = replicate();
    awaitNewCommits();
    // Whichever machine a job is on, it loses it.
    for (int i = 0; i < 2; i++) {
      cluster.addTaskManager();
      cluster.killATaskManager();
    }
    awaitNewCommits();
    for (String job : List.of(ingest, replicate)) {
      cluster
          .whileHealthy()
          .untilAsserted(
              () ->
                  assertThat(cluster.metric("/jobs/" + job + "/metrics", "numRestarts"))
                      .isPositive());
    }
    cluster.get("/jobs/" + replicate + "/yarn-cancel");
    ingest("SET 'execution.state-recovery.path' = '%s';\n".formatted(cluster.stop(ingest)));
    replicate();
    awaitNewCommits();

    assertThat(shop.stopChanging())
        .hasSize(12)
        .allSatisfy((kind, rows) -> assertThat(rows).isPositive());
    List<String> expected = shop.rows();
    cluster
        .whileHealthy()
        .untilAsserted(() -> assertThat(read()).containsExactlyInAnyOrderElementsOf(expected));
    for (String table : TABLES) {
      assertThat(staged(table).deleteFiles())
          .as("PyIceberg cannot read the source")
          .anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES);
    }
  }

  /** With the folder and the port of this run, beside the jars as in the tarball. */
  private void copyExample() throws Exception {
    lake = Workspace.folder("mysql-example/lake");
    example = Workspace.folder("mysql-example/examples/mysql");
    Files.createSymbolicLink(lake.resolveSibling("flink-1.20"), Cli.home().resolve("flink-1.20"));
    String port = first(":(\\d+)/", Servers.MYSQL.uri());
    for (String file : List.of("shop.sql", "ingest.sql", "icewake.yaml", "read.py")) {
      Files.writeString(
          example.resolve(file),
          Manual.text("examples/mysql/" + file)
              .replace("/tmp/shop", lake.toString())
              .replace("3306", port));
    }
  }

  private String ingest(String firstLines) throws Exception {
    return first(
        "Job ID: (\\w+)",
        cluster.sql(firstLines + Files.readString(example.resolve("ingest.sql"))));
  }

  private String replicate() throws Exception {
    return first("JobID (\\w+)", cluster.shell(example, command("flink run")));
  }

  private List<String> read() throws Exception {
    Path tools = Workspace.INSTALLED.resolve("tools/bin");
    List<String> rows = new ArrayList<>();
    for (String line : cluster.shell(example, tools + "/" + command("python")).lines().toList()) {
      String[] parts = line.split(" ", 2);
      List<String> values = new ArrayList<>();
      new ObjectMapper().readTree(parts[1]).forEach(value -> values.add(value.asText()));
      rows.add(parts[0] + values);
    }
    return rows;
  }

  private static String command(String start) throws Exception {
    return first("(?m)^(" + start + " .*)", Manual.script(PAGE, "Running it"));
  }

  /** Waits until each replica has followed two more commits of its source. */
  private void awaitNewCommits() throws Exception {
    Map<String, Long> before = new HashMap<>();
    for (String table : TABLES) {
      before.put(
          table,
          ((HasTableOperations) staged(table).table()).operations().current().lastSequenceNumber());
    }
    Map<String, String> share =
        Map.of(
            "type",
            "jdbc",
            "uri",
            "jdbc:sqlite:" + lake + "/share.db",
            "warehouse",
            lake + "/share");
    cluster.whileHealthy().until(() -> Files.exists(lake.resolve("share/shop")));
    try (JdbcCatalog replicas =
        (JdbcCatalog) CatalogUtil.buildIcebergCatalog("share", share, TestTable.hadoop())) {
      for (String table : TABLES) {
        cluster
            .whileHealthy()
            .ignoreException(NoSuchTableException.class)
            .until(
                () ->
                    position(replicas.loadTable(TableIdentifier.of("shop", table)), table)
                        > before.get(table) + 1);
      }
    }
  }

  private long position(Table replica, String table) {
    Snapshot head = replica.currentSnapshot();
    String id = head == null ? null : head.summary().get("icewake.source.snapshot-id");
    return id == null ? 0 : staged(table).table().snapshot(Long.parseLong(id)).sequenceNumber();
  }

  private TestTable staged(String table) {
    // With Hadoop's own file system, a table can seem absent during another process's commit.
    return await()
        .pollDelay(Duration.ZERO)
        .ignoreException(NoSuchTableException.class)
        .until(() -> TestTable.load(lake.resolve("staging/shop/" + table)), Objects::nonNull);
  }
}
