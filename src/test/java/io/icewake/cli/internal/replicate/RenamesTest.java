package io.icewake.cli.internal.replicate;

import static io.icewake.cli.internal.replicate.TwoCatalogs.id;
import static io.icewake.cli.internal.replicate.TwoCatalogs.view;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.cli.internal.config.Config;
import io.icewake.cli.internal.config.ListedReplication;
import io.icewake.sink.internal.schedule.TableSelection;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenamesTest {
  private TwoCatalogs lake;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    lake = new TwoCatalogs(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void aReplicaIsRenamedAndItsOldNameAndFolderAreNotShared() throws Exception {
    lake.table("shop.a");
    lake.table("shop.b");
    lake.once(0, "prod.**", "dr");
    Table before = lake.replica("shop.a");
    before.updateProperties().remove("icewake.source.table-uuid").commit();
    String copied = TestTable.of(before).dataFiles().get(0).location();
    String folder = before.location();
    lake.prod.createNamespace(Namespace.of("archive"));
    lake.rename("shop.a", "archive.a");
    lake.table("shop.a");
    lake.rename("shop.b", "shop.c");
    view(lake.prod, "shop.b", "select * from c");

    assertThat(lake.once(0, "prod.**", "dr", "--dry-run").out())
        .contains("would rename dr.shop.a to dr.archive.a", "would rename dr.shop.b to dr.shop.c");
    assertThat(lake.replicas("shop")).containsExactlyInAnyOrder("a", "b");

    lake.once(0, "prod.**", "dr");
    lake.assertReplicated("archive.a", "shop.a", "shop.c");
    assertThat(TestTable.of(lake.replica("archive.a")).dataFiles())
        .extracting(file -> file.location())
        .containsExactly(copied);
    assertThat(lake.replica("shop.a").location()).startsWith(folder + "-");
    assertThat(lake.dr.loadView(id("shop.b")).location())
        .startsWith(lake.replica("shop.c").location() + "-");
  }

  @Test
  void namesThatGoRoundAreFollowedInRowsModeToo() throws Exception {
    List.of("shop.a", "shop.b", "shop.c").forEach(lake::table);
    lake.once(0, "prod.shop.?", "dr.shop", "--mode=rows", "--key=id");
    UUID first = lake.replica("shop.a").uuid();
    lake.rename("shop.a", "shop.spare");
    lake.rename("shop.b", "shop.a");
    lake.rename("shop.c", "shop.b");
    lake.rename("shop.spare", "shop.c");

    assertThat(lake.once(0, "prod.shop.?", "dr.shop", "--mode=rows", "--key=id").out())
        .doesNotContain("snapshot");

    lake.assertReplicated("shop.a", "shop.b", "shop.c");
    assertThat(lake.replicas("shop")).hasSize(3);
    assertThat(lake.replica("shop.c").uuid()).isEqualTo(first);
  }

  @Test
  void aFolderKeepsItsName() throws Exception {
    lake.table("shop.a");
    Path copy = lake.folder.resolve("copy");
    lake.once(0, "prod.**", copy);
    lake.rename("shop.a", "shop.b");
    TestTable renamed = TestTable.of(lake.prod.loadTable(id("shop.b")));
    renamed.append(row(2, "eu", "later"));
    lake.table("shop.a");

    assertThat(lake.once(2, "prod.**", copy).err())
        .contains("keeps the name " + copy + "/shop/a", "is the replica of prod.shop.b");

    assertThat(TestTable.load(copy.resolve("shop/a")).rows()).isEqualTo(renamed.rows());
    assertThat(copy.resolve("shop/b")).doesNotExist();
    Config config = lake.names();
    TableSelection tables =
        TableNames.resolve(
            new ListedReplication("prod.**", copy.toString(), Options.by(Caller.KEY)), config);
    assertThat(tables.list()).containsExactly("shop.a", "shop.b");
    assertThat(tables.pair("shop.b").target().name()).isEqualTo(copy + "/shop/a");
    assertThat(config.pattern("prod.**").orElseThrow().tables(List.of()))
        .extracting(TableAddress::name)
        .containsExactly("prod.shop.a", "prod.shop.b");
  }

  @Test
  void aTableThatWasCreatedAgainIsReportedUntilItsOldReplicaStepsAside() throws Exception {
    Rows old = lake.table("shop.a").rows();
    lake.table("shop.b");
    lake.table("shop.next");
    lake.once(0, "prod.**", "dr");
    lake.prod.dropTable(id("shop.a"), false);
    lake.table("shop.a");
    lake.prod.dropTable(id("shop.b"), false);
    lake.rename("shop.next", "shop.b");
    lake.table("shop.sound");

    assertThat(lake.once(2, "prod.**", "dr").err())
        .contains("icewake: prod.shop.a: ", "dr.shop.b is in the way");
    lake.assertReplicated("shop.sound");

    lake.dr.renameTable(id("shop.a"), id("shop.a_old"));
    lake.dr.renameTable(id("shop.b"), id("shop.b_old"));
    lake.once(0, "prod.**", "dr");
    lake.assertReplicated("shop.a", "shop.b");
    assertThat(StockReader.rows(lake.replica("shop.a_old"))).isEqualTo(old);
    assertThat(lake.replica("shop.a").location())
        .isNotEqualTo(lake.replica("shop.a_old").location());
  }

  @Test
  void aPromotedTableAndAnotherReplicationsReplicaAreNotRenamed() throws Exception {
    lake.table("shop.a");
    lake.once(0, "prod.shop.*", "dr.shop");
    Invocation.exits(0, "promote", "dr.shop.a", "--config", lake.config());
    lake.rename("shop.a", "shop.b");
    lake.table("shop.c");
    lake.once(0, "prod.shop.c", "dr.shop.second");
    Files.writeString(
        lake.config(),
        """
        replications:
          - {source: "prod.**", target: dr}
          - {source: prod.shop.c, target: dr.shop.second}
        """,
        StandardOpenOption.APPEND);

    lake.once(0);

    assertThat(lake.replicas("shop")).containsExactlyInAnyOrder("a", "b", "c", "second");
  }

  @Test
  void onlyAMirrorTakesTheOldPrimaryForTheReplicaOfAPromotedTable() throws Exception {
    TestTable primary = lake.table("shop.a");
    lake.once(0, "prod.**", "dr", "--mode=mirror");
    Invocation.exits(0, "promote", "dr.**", "--config", lake.config());
    lake.dr.renameTable(id("shop.a"), id("shop.b"));

    assertThat(lake.once(0, "dr.**", "prod", "--dry-run").out()).doesNotContain("renam");
    lake.once(0, "dr.**", "prod", "--mode=mirror");

    assertThat(lake.prod.loadTable(id("shop.b")).uuid()).isEqualTo(primary.table().uuid());
  }
}
