package io.icewake.services;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SparkIT {
  private static final Map<String, String> TABLES =
      Map.of(
          "copy_on_write", properties(2, "copy-on-write"),
          "merge_on_read", properties(2, "merge-on-read"),
          "deletion_vectors", properties(3, "merge-on-read"));
  private static final List<String> STATEMENTS =
      List.of(
          """
          INSERT INTO lake.shop.%s
          SELECT id, IF(id %% 2 = 0, 'eu', 'us'), CAST(id / 8 AS DECIMAL(9, 2)), ARRAY('a', STRING(id))
          FROM RANGE(200)""",
          """
          MERGE INTO lake.shop.%s t USING (SELECT id FROM RANGE(180, 220)) s ON t.id = s.id
          WHEN MATCHED AND s.id %% 3 = 0 THEN DELETE
          WHEN MATCHED THEN UPDATE SET amount = -1
          WHEN NOT MATCHED THEN INSERT (id, region, amount, tags) VALUES (s.id, 'asia', 0, NULL)""",
          "UPDATE lake.shop.%s SET region = 'us' WHERE id %% 10 = 0",
          "DELETE FROM lake.shop.%s WHERE id %% 7 = 0",
          "CALL lake.system.rewrite_data_files('shop.%s', options => MAP('rewrite-all', 'true'))",
          "DELETE FROM lake.shop.%s WHERE id %% 11 = 0");

  @Test
  void sparkReadsTheSameRowsFromTheReplicaAfterEachOfItsStatements() throws Exception {
    Path lake = Workspace.folder("spark-lake");
    try (Engine spark = Engine.spark(lake)) {
      for (Map.Entry<String, String> table : TABLES.entrySet()) {
        spark.ask(
            """
            CREATE TABLE lake.shop.%s (id BIGINT NOT NULL, region STRING, amount DECIMAL(9, 2), tags ARRAY<STRING>)
            USING iceberg PARTITIONED BY (region) TBLPROPERTIES (%s)"""
                .formatted(table.getKey(), table.getValue()));
      }
      for (String statement : STATEMENTS) {
        for (String table : TABLES.keySet()) {
          spark.ask(statement.formatted(table));
        }

        Cli.run("replicate", lake + "/shop/*", lake + "/copied", "--once");
        Cli.run(
            "replicate",
            lake + "/shop/*",
            lake + "/rewritten",
            "--once",
            "--mode=rows",
            "--key=id");

        for (String table : TABLES.keySet()) {
          List<String> expected = spark.ask("SELECT * FROM lake.shop." + table);
          assertThat(expected).hasSizeGreaterThan(150);
          for (String replica : List.of("lake.copied." + table, "lake.rewritten." + table)) {
            assertThat(spark.ask("SELECT * FROM " + replica))
                .as("%s after %s", replica, statement)
                .containsExactlyInAnyOrderElementsOf(expected);
          }
        }
      }
    }
    assertThat(TestTable.load(lake.resolve("shop/copy_on_write")).deleteFiles()).isEmpty();
    assertThat(TestTable.load(lake.resolve("shop/merge_on_read")).deleteFiles()).isNotEmpty();
    assertThat(TestTable.load(lake.resolve("shop/deletion_vectors")).deleteFiles())
        .anyMatch(file -> file.contentOffset() != null);
  }

  private static String properties(int formatVersion, String mode) {
    return "'format-version' = '%1$d', 'write.merge.mode' = '%2$s', 'write.update.mode' = '%2$s', 'write.delete.mode' = '%2$s'"
        .formatted(formatVersion, mode);
  }
}
