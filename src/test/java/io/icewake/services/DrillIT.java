package io.icewake.services;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.testing.Mirrors;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A failover and a failback between a REST catalog on S3 and a Hive catalog, under Spark. */
class DrillIT {
  private static final Map<String, Lake> LAKES =
      Map.of("rest", Lake.REST_ON_S3, "hive", Lake.HIVE_ON_HDFS);

  private static Engine spark;
  private static String config;

  @BeforeAll
  static void start() throws Exception {
    spark = Engine.spark(LAKES);
    String yaml =
        "catalog:\n"
            + Lake.yaml("rest", Lake.REST_ON_S3.properties())
            + Lake.yaml("hive", Lake.HIVE_ON_HDFS.properties());
    config =
        "--config=" + Files.writeString(Workspace.folder("config").resolve("drill.yaml"), yaml);
  }

  @AfterAll
  static void stop() {
    spark.close();
  }

  @ParameterizedTest(name = "from {0} to {1}, v{2}")
  @CsvSource({"rest, hive, 2", "hive, rest, 3"})
  @Timeout(400)
  void sparkWritesBeforeAndAfterAndReadsEverySnapshot(String prod, String dr, int version)
      throws Exception {
    String name = "drill" + version + ".orders";
    String primary = prod + "." + name;
    String standby = dr + "." + name;
    create(primary, version);
    spark.ask("ALTER TABLE %s CREATE TAG monday".formatted(primary));
    spark.ask("DELETE FROM %s WHERE id %% 7 = 0".formatted(primary));
    spark.ask("ALTER TABLE %s CREATE BRANCH audit".formatted(primary));
    spark.ask("DELETE FROM %s.branch_audit WHERE id %% 2 = 0".formatted(primary));

    try (Program job =
        Cli.start(
            Map.of(), "replicate", config, primary, standby, "--mode=mirror", "--interval=300ms")) {
      awaitCaughtUp(job, primary, standby);
      Mirrors.assertExact(load(primary), load(standby));
      spark.ask("ALTER TABLE %s ADD COLUMN note STRING".formatted(primary));
      spark.ask("UPDATE %s SET note = 'late' WHERE id %% 5 = 0".formatted(primary));
      spark.ask("CALL %s.system.compute_table_stats('%s')".formatted(prod, name));
      awaitCaughtUp(job, primary, standby);
      assertSparkReadsTheSame(primary, standby, version);

      assertThat(Cli.run("promote", config, standby))
          .contains("Promoted", "snapshot " + load(primary).currentSnapshot().snapshotId());
      assertThat(job.finish(2)).contains("was promoted");
    }
    spark.ask("DELETE FROM %s WHERE id %% 11 = 0".formatted(standby));
    spark.ask("INSERT INTO %s VALUES (1000, 'eu', 'on the standby')".formatted(standby));
    spark.ask("ALTER TABLE %s CREATE TAG tuesday".formatted(standby));

    Set<String> before = Mirrors.files(load(primary));
    assertThat(Cli.run("replicate", config, standby, primary, "--mode=mirror", "--once"))
        .contains(": 1 row, ");
    assertThat(Mirrors.files(load(primary))).containsAll(before);
    assertSparkReadsTheSame(standby, primary, version);

    Cli.run("promote", config, primary);
    spark.ask("UPDATE %s SET note = 'home' WHERE id %% 3 = 0".formatted(primary));
    spark.ask(
        "CALL %s.system.expire_snapshots('%s', older_than => TIMESTAMP '2999-01-01', retain_last => 2)"
            .formatted(prod, name));
    Cli.run("replicate", config, primary, standby, "--mode=mirror", "--once");
    assertSparkReadsTheSame(primary, standby, version);
    if (version == 3) {
      assertThat(spark.ask("SELECT _row_id FROM " + standby)).doesNotHaveDuplicates();
    }
  }

  @ParameterizedTest(name = "from {0} to {1}, v{2}")
  @CsvSource({"rest, hive, 2", "rest, hive, 3", "hive, rest, 2"})
  @Timeout(400)
  void whatOnlyTheOldPrimaryHasIsSavedFirst(String prod, String dr, int version) throws Exception {
    String namespace = "split_" + prod + version;
    String primary = prod + "." + namespace + ".orders";
    String standby = dr + "." + namespace + ".orders";
    String rescue = prod + "." + namespace + ".lost";
    create(primary, version);
    Cli.run("replicate", config, primary, standby, "--mode=mirror", "--once");
    spark.ask("INSERT INTO %s VALUES (500, 'lost')".formatted(primary));
    List<String> lost = spark.ask("SELECT * FROM " + primary);
    long lostId = load(primary).currentSnapshot().snapshotId();
    Cli.run("promote", config, standby);
    spark.ask("UPDATE %s SET region = 'asia' WHERE id %% 4 = 0".formatted(standby));

    Object[] failback = {"replicate", config, standby, primary, "--mode=mirror", "--once"};
    assertThat(Invocation.exits(2, failback).err()).contains("never got", "snapshot " + lostId);
    Object[] saving = ArrayUtils.add(failback, "--keep-diverged-as=" + rescue);
    if (version == 3) {
      assertThat(Invocation.exits(2, saving).err())
          .contains("is saved as", "Drop the table without purge");
      spark.ask("DROP TABLE " + primary);
    }
    Cli.run(saving);

    assertSparkReadsTheSame(standby, primary, version);
    assertThat(spark.ask("SELECT * FROM " + rescue)).containsExactlyInAnyOrderElementsOf(lost);
    spark.ask("DELETE FROM %s WHERE id = 500".formatted(rescue));
  }

  private static void create(String table, int version) throws Exception {
    spark.ask("CREATE NAMESPACE " + StringUtils.substringBeforeLast(table, "."));
    spark.ask(
        """
        CREATE TABLE %s (id BIGINT, region STRING) USING iceberg PARTITIONED BY (region)
        TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read')"""
            .formatted(table, version));
    spark.ask("INSERT INTO %s SELECT id, IF(id < 50, 'eu', 'us') FROM RANGE(100)".formatted(table));
  }

  private static void awaitCaughtUp(Program job, String source, String target) {
    job.whileAlive()
        .untilAsserted(
            () -> {
              assertThat(Cli.run("status", config, source, target, "--json"))
                  .contains("\"snapshots_behind\":0");
              Mirrors.assertHolds(load(source), load(target));
            });
  }

  private static void assertSparkReadsTheSame(String source, String mirror, int version)
      throws Exception {
    Table original = load(source);
    Mirrors.assertHolds(original, load(mirror));
    assertThat(Mirrors.facts(load(mirror))).isEqualTo(Mirrors.facts(original));
    assertThat(Mirrors.files(load(mirror)))
        .allMatch(file -> file.startsWith(load(mirror).location() + "/"));
    List<String> versions = new ArrayList<>();
    original.refs().keySet().stream()
        .filter(ref -> !ref.startsWith("icewake"))
        .forEach(ref -> versions.add("'" + ref + "'"));
    original.snapshots().forEach(snapshot -> versions.add(Long.toString(snapshot.snapshotId())));
    for (String each : versions) {
      String query =
          "SELECT *%s FROM %%s VERSION AS OF %s".formatted(version == 3 ? ", _row_id" : "", each);
      assertThat(spark.ask(query.formatted(mirror)))
          .as("%s at %s", mirror, each)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(spark.ask(query.formatted(source)));
    }
    assertThat(Cli.run("verify", config, source, mirror)).startsWith("Equal: ");
  }

  private static Table load(String name) {
    String[] parts = name.split("\\.", 2);
    try {
      return LAKES.get(parts[0]).load(parts[1]);
    } catch (Exception e) {
      return ExceptionUtils.rethrow(e);
    }
  }
}
