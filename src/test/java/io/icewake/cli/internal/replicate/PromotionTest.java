package io.icewake.cli.internal.replicate;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.testing.Mirrors;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PromotionTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"mirror", "files", "rows"})
  void needsNoSourceCanBeRepeatedAndFencesTheOldJob(String mode) throws Exception {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    long head = source.append(row(1, "eu", "a")).snapshotId();
    Path target = folder.resolve("target");
    Object[] job = {"replicate", source.location(), target, "--once", "--mode=" + mode};
    exits(0, job);
    Path away = Files.move(folder.resolve("source"), folder.resolve("away"));

    assertThat(exits(0, "status", target, "--json", "--max-lag=1h").out())
        .contains("\"position\":\"" + head, "\"head\":null", "\"state\":\"following\"");
    exits(1, "status", target, "--max-lag=1ms");
    assertThat(exits(0, "promote", target, "--dry-run").out())
        .contains("would be promoted", "snapshot " + head);
    assertThat(exits(0, "promote", target).out())
        .startsWith("Promoted")
        .contains("snapshot " + head);
    assertThat(exits(0, "promote", target).out()).contains("already", "snapshot " + head);
    assertThat(exits(0, "status", target).out()).contains("promoted", "snapshot " + head);

    TestTable standby = TestTable.load(target);
    assertThat(standby.table().properties())
        .doesNotContainKeys(TableProperties.MAX_SNAPSHOT_AGE_MS, "icewake.mode");
    standby.append(row(2, "eu", "b"));
    Files.move(away, folder.resolve("source"));
    assertThat(exits(2, ArrayUtils.add(job, "--resync")).err())
        .contains("was promoted")
        .hasLineCount(1);
    assertThat(standby.rows()).isEqualTo(Rows.of(row(1, "eu", "a"), row(2, "eu", "b")));

    assertThat(exits(2, "replicate", target, source.location(), "--once").err())
        .contains("--mode mirror");
    Object[] failback = {"replicate", target, source.location(), "--once", "--mode=mirror"};
    if (!mode.equals("mirror")) {
      assertThat(exits(2, failback).err()).contains("never got", "snapshot " + head);
    }
    exits(0, ArrayUtils.add(failback, "--keep-diverged-as=" + folder.resolve("saved")));
    Mirrors.assertExact(standby.table(), source.table());
    assertThat(Files.exists(folder.resolve("saved"))).isEqualTo(!mode.equals("mirror"));
  }

  @Test
  void theOldPrimaryKeepsAPropertyThatTheStandbyNeverSaw() throws Exception {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source
        .table()
        .updateProperties()
        .set("late", "old")
        .set("changed", "old")
        .set("dropped", "old")
        .commit();
    Path target = folder.resolve("target");
    exits(0, "replicate", source.location(), target, "--once", "--mode=mirror");
    source.table().updateProperties().set("late", "new").commit();
    exits(0, "promote", target);
    TestTable.load(target)
        .table()
        .updateProperties()
        .set("changed", "new")
        .remove("dropped")
        .commit();

    exits(0, "replicate", target, source.location(), "--once", "--mode=mirror");

    source.table().refresh();
    assertThat(source.table().properties())
        .containsAllEntriesOf(Map.of("late", "new", "changed", "new"))
        .doesNotContainKeys("dropped", TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED);
  }

  @Test
  void aFailbackCountsOnlyWhatItCopies() throws Exception {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    source.positionDelete(row -> row.get(0).equals(1));
    Path target = folder.resolve("a-standby-with-a-longer-name");
    exits(0, "replicate", source.location(), target, "--once", "--mode=mirror");
    exits(0, "promote", target);
    TestTable.load(target).append(row(3, "eu", "c"));
    Object[] failback = {"replicate", target, source.location(), "--once", "--mode=mirror"};

    assertThat(exits(0, ArrayUtils.add(failback, "--dry-run")).out()).contains("would copy 1 file");
    assertThat(exits(0, failback).out()).contains("1 row, 0 deletes, 1 file");
  }

  @Test
  void aFailbackRestoresWhatTheOldPrimaryHasLostOrExpired() throws Exception {
    TestTable source =
        TestTable.at(folder.resolve("source"))
            .property(TableProperties.WRITE_DATA_LOCATION, folder + "/data")
            .create();
    source.append(row(1, "eu", "a"), row(2, "eu", "b"));
    Path target = folder.resolve("a-standby-with-a-longer-name");
    Object[] job = {
      "replicate", source.location(), target, "--once", "--mode=mirror", "--retain=1d"
    };
    exits(0, job);
    source.compact();
    source.positionDelete(row -> row.get(0).equals(1));
    source.emptyCommit();
    exits(0, job);
    source.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(2).commit();
    exits(0, job);
    exits(0, "promote", target);
    for (ContentFile<?> lost : List.of(source.dataFiles().get(0), source.deleteFiles().get(0))) {
      Files.delete(Path.of(lost.location()));
    }

    exits(0, "replicate", target, source.location(), "--once", "--mode=mirror");

    Mirrors.assertExact(
        TestTable.load(target).table(), TestTable.load(folder.resolve("source")).table());
    exits(0, "verify", target, source.location());
  }

  @Test
  void aJobOfAPatternEndsWhenItsReplicasArePromoted() throws Exception {
    try (TwoCatalogs lakes = new TwoCatalogs(folder)) {
      String config = "--config=" + lakes.config();
      lakes.table("shop.a");
      lakes.table("shop.b");
      try (Invocation job = lakes.follow("prod.**", "dr", "--mode=mirror")) {
        Invocation.soon().untilAsserted(() -> lakes.assertReplicated("shop.a", "shop.b"));

        exits(0, "promote", config, "dr.**", "--exclude=b");
        Invocation.soon().until(() -> job.err().contains("dr.shop.a was promoted"));
        lakes.dr.dropTable(TwoCatalogs.id("shop.a"), false);
        TestTable.of(lakes.prod.loadTable(TwoCatalogs.id("shop.b"))).append(row(2, "eu", "later"));
        Invocation.soon().untilAsserted(() -> lakes.assertReplicated("shop.b"));
        exits(0, "promote", config, "dr.**");

        assertThat(job.code()).isEqualTo(2);
      }
      assertThat(lakes.replicas("shop")).containsExactly("b");
      exits(1, "status", config, "prod.shop.b", "dr.shop.b", "--max-lag=1h");
      exits(2, "status", config, "prod.**", "--max-lag=1h");
      exits(2, "verify", config, "prod.**", "--quick");
    }
  }

  @Test
  void aMirrorTakesOverTheFolderOfADroppedTableAndOfNoOther() throws Exception {
    try (TwoCatalogs lakes = new TwoCatalogs(folder)) {
      lakes.table("shop.a");
      Object[] job = {"prod.shop.a", "dr.shop.a", "--mode=mirror"};
      lakes.once(0, job);
      lakes.dr.createNamespace(Namespace.of("archive"));
      lakes.dr.renameTable(TwoCatalogs.id("shop.a"), TwoCatalogs.id("archive.kept"));

      assertThat(lakes.once(2, job).err()).contains("dr.archive.kept", "--target-location");
      assertThat(lakes.replicas("shop")).isEmpty();

      lakes.dr.dropTable(TwoCatalogs.id("archive.kept"), false);
      assertThat(lakes.once(0, job).out()).contains("0 files");
      lakes.assertReplicated("shop.a");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mirror", "files"})
  void aStrayWriteIsToldWithoutTheSource(String mode) throws Exception {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.append(row(1, "eu", "a"));
    Path target = folder.resolve("target");
    exits(0, "replicate", source.location(), target, "--once", "--mode=" + mode);
    TestTable.load(target).append(row(2, "eu", "stray"));

    assertThat(exits(1, "status", target, "--json", "--max-lag=1h").out())
        .contains("\"target_changed\":true");
    assertThat(exits(0, "promote", target).out()).contains("Something else has changed it");
  }

  @Test
  void anUnfinishedFirstLoadIsNeitherWholeNorASource() throws Exception {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.append(row(1, "eu", "a"));
    Files.delete(Path.of(source.dataFiles().get(0).location()));
    Path target = folder.resolve("target");
    exits(3, "replicate", source.location(), target, "--once", "--mode=mirror", "--retry-for=1ms");

    assertThat(exits(2, "verify", target, "--quick").err()).contains("first load");
    assertThat(
            exits(2, "replicate", target, folder.resolve("third"), "--once", "--mode=mirror").err())
        .contains("first load");
    assertThat(exits(0, "promote", target).out()).contains("no data");
  }

  @Test
  void aWholeCatalogFailsOverAndBackWithARenameAndANewTable() throws Exception {
    try (TwoCatalogs lakes = new TwoCatalogs(folder)) {
      String config = "--config=" + lakes.config();
      TestTable orders = lakes.table("shop.orders");
      lakes.table("crm.eu.users");
      lakes.once(0, "prod.**", "dr", "--mode=mirror");
      orders.append(row(2, "eu", "late"));
      lakes.table("shop.fresh");

      assertThat(exits(1, "status", config, "prod.**", "dr", "--max-lag=1ms").out().lines())
          .satisfiesExactlyInAnyOrder(
              line -> assertThat(line).contains("users", "up to date"),
              line -> assertThat(line).contains("fresh", "not replicated yet"),
              line -> assertThat(line).contains("orders", "1 snapshot and", "over --max-lag"));
      assertThat(exits(2, "verify", config, "prod.**", "dr", "--json").out())
          .hasLineCount(3)
          .contains("\"error\"", "\"equal\":true");
      lakes.once(0, "prod.**", "dr", "--mode=mirror");
      assertThat(exits(2, "promote", config, "prod.**").err()).contains("not the primary");
      assertThat(exits(0, "promote", config, "dr.**").out()).hasLineCount(3);
      lakes.once(2, "prod.**", "dr", "--mode=mirror");
      lakes.dr.renameTable(TwoCatalogs.id("shop.orders"), TwoCatalogs.id("shop.sales"));
      TestTable.of(lakes.dr.createTable(TwoCatalogs.id("shop.outage"), TestTable.SCHEMA))
          .append(row(3, "eu", "new"));
      assertThat(exits(0, "promote", config, "dr.**").out())
          .contains("outage is no replica", "already");

      assertThat(
              lakes.once(2, "dr.**", "prod", "--mode=mirror", "--keep-diverged-as=prod.a.b").err())
          .contains("on its own");
      lakes.once(0, "dr.**", "prod", "--mode=mirror");
      assertThat(lakes.prod.loadTable(TwoCatalogs.id("shop.sales")).location())
          .isEqualTo(orders.location());
      exits(0, "promote", config, "prod.**");
      TwoCatalogs.view(lakes.dr, "shop.stale", "select 1");
      lakes.dr.createTable(TwoCatalogs.id("shop.stray"), TestTable.SCHEMA);
      lakes.once(2, "dr.**", "prod", "--mode=mirror");
      assertThat(lakes.prod.viewExists(TwoCatalogs.id("shop.stale"))).isFalse();
      assertThat(lakes.prod.tableExists(TwoCatalogs.id("shop.stray"))).isFalse();
      lakes.once(0, "prod.**", "dr", "--mode=mirror");

      assertThat(exits(0, "verify", config, "prod.**", "dr").out().lines())
          .hasSize(4)
          .allMatch(line -> line.startsWith("Equal: "));
      lakes.assertReplicated("shop.sales", "shop.outage", "shop.fresh", "crm.eu.users");
    }
  }
}
