package io.icewake.services;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tables that real engines wrote or imported, replicated a commit at a time. Spark is the oracle.
 */
class OtherWritersIT {
  private static final String ADD_FILE =
      """
      import datetime, decimal, shutil, sys
      import pyarrow as pa, pyarrow.parquet as pq
      from pyiceberg.catalog.sql import SqlCatalog
      folder, step = sys.argv[1], int(sys.argv[2])
      ids = range(step * 10, step * 10 + 10)
      start = datetime.datetime(2024, 1, 1, tzinfo=datetime.timezone.utc)
      rows = pa.table({
        'id': pa.array(ids, pa.int32()),
        'small': pa.array(ids, pa.int8()),
        'name': pa.array([None if i % 4 == 0 else 'größe %d' % i for i in ids], pa.large_string()),
        'at': pa.array([start + datetime.timedelta(hours=i) for i in ids], pa.timestamp('ms', 'UTC')),
        'price': pa.array([decimal.Decimal(i) / 4 for i in ids], pa.decimal128(20, 2)),
        'tags': pa.array([[i, None] for i in ids], pa.list_(pa.int64())),
        'place': pa.array([{'x': i, 'y': None} for i in ids], pa.struct([('x', pa.int32()), ('y', pa.string())])),
      })
      catalog = SqlCatalog('local', uri='sqlite:///catalog.db', warehouse=folder)
      catalog.create_namespace_if_not_exists('shop')
      table = catalog.create_table_if_not_exists('shop.python', rows.schema, location=folder)
      if step == 2:
        table.delete('id < 3')
      else:
        pq.write_table(rows, '%s/imported-%d.parquet' % (folder, step), row_group_size=4)
        table.add_files(['%s/imported-%d.parquet' % (folder, step)])
      shutil.copy(table.metadata_location, '%s/metadata/v%d.metadata.json' % (folder, step + 1))
      open(folder + '/metadata/version-hint.text', 'w').write(str(step + 1))
      """;

  private static Path lake;
  private static Engine spark;

  @BeforeAll
  static void startSpark() throws IOException {
    lake = Workspace.folder("writers-lake");
    spark = Engine.spark(lake);
  }

  @AfterAll
  static void stopSpark() {
    spark.close();
  }

  @Test
  void paimonUpdatesCompactsAndRollsBack() throws Exception {
    try (Engine paimon = Engine.paimon(lake)) {
      paimon.ask("1=a 2=b 3=c compact");
      assertReplicates("shop.db", "orders", 3);
      String updated = paimon.ask("1=A 2= 4=d 5=e compact").get(0);
      assertReplicates("shop.db", "orders", 4);
      // Iceberg's readers see a change only when Paimon has compacted it.
      paimon.ask("3= 4=D");
      assertReplicates("shop.db", "orders", 4);
      paimon.ask("compact");
      assertReplicates("shop.db", "orders", 3);

      String abandoned = head("shop.db/orders");
      paimon.ask("rollback " + updated);
      paimon.ask("6=f");
      paimon.ask("7=g compact");
      assertThat(head("shop.db/orders")).as("the id that is given twice").isEqualTo(abandoned);
      assertReplicates("shop.db", "orders", 6);
      paimon.ask("6=F 1= compact");
      assertReplicates("shop.db", "orders", 5);
    }
  }

  @Test
  void pyIcebergAddsFiles() throws Exception {
    List<Integer> sizes = List.of(10, 20, 17, 27);
    for (int step = 0; step < sizes.size(); step++) {
      Program.run(
          "add-files",
          Workspace.INSTALLED.resolve("tools/bin/python"),
          "-c",
          ADD_FILE,
          lake.resolve("shop/python"),
          step);
      assertReplicates("shop", "python", sizes.get(step));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void sparkAddsFiles(String format) throws Exception {
    String table = "lake.shop." + format + "_files";
    // Spark writes INT96 to Parquet. Its ORC timestamps it cannot read through Iceberg.
    String columns =
        "id BIGINT, tiny TINYINT, at %s, price DECIMAL(9, 2), tags ARRAY<STRING>, place STRUCT<x: INT>, region STRING"
            .formatted(format.equals("orc") ? "DATE" : "TIMESTAMP");
    spark.ask(
        "CREATE TABLE %s (%s) USING iceberg PARTITIONED BY (region) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')"
            .formatted(table, columns));
    for (int step = 0; step < 2; step++) {
      Path files = Workspace.folder("plain").resolve(format + step);
      String plain = "plain_" + format + step;
      spark.ask(
          "CREATE TABLE %s (%s) USING %s PARTITIONED BY (region) LOCATION '%s'"
              .formatted(plain, columns, format, files));
      spark.ask(
          """
          INSERT INTO %s SELECT id, id, TIMESTAMP_MICROS(id * 86400123456), id / 8, ARRAY('a', STRING(id)),
            NAMED_STRUCT('x', INT(id)), IF(id %% 2 = 0, 'eu', 'us') FROM RANGE(%d, %d)"""
              .formatted(plain, step * 10, step * 10 + 10));
      spark.ask("CALL lake.system.add_files('%s', '`%s`.`%s`')".formatted(table, format, files));
      assertReplicates("shop", format + "_files", step * 10 + 10);
    }
    spark.ask("DELETE FROM %s WHERE id %% 5 = 0".formatted(table));
    assertReplicates("shop", format + "_files", 16);
  }

  private static String head(String table) {
    return "" + TestTable.load(lake.resolve(table)).table().currentSnapshot().snapshotId();
  }

  /** The size shows that the writer did what the test means it to. */
  private static void assertReplicates(String namespace, String table, int size)
      throws IOException {
    List<String> expected = spark.ask("SELECT * FROM lake.`%s`.%s".formatted(namespace, table));
    assertThat(expected).hasSize(size);
    Path source = lake.resolve(namespace).resolve(table);
    Cli.run("replicate", source, lake.resolve("files/" + table), "--once");
    Cli.run(
        "replicate", source, lake.resolve("rows/" + table), "--once", "--mode=rows", "--key=id");
    for (String mode : List.of("files", "rows")) {
      assertThat(spark.ask("SELECT * FROM lake.`%s`.%s".formatted(mode, table)))
          .as("%s mode", mode)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(Cli.run("verify", source, lake.resolve(mode).resolve(table)))
          .contains("Equal: ")
          .doesNotContain("behind");
    }
  }
}
