package io.icewake.cli.internal.replicate;

import static io.icewake.cli.internal.replicate.TwoCatalogs.id;
import static io.icewake.cli.internal.replicate.TwoCatalogs.sql;
import static io.icewake.cli.internal.replicate.TwoCatalogs.view;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.view.View;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewsTest {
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
  void aViewKeepsItsHistoryAndFollowsWithoutIdleWrites() throws Exception {
    view(lake.prod, "shop.v", "select 1");
    view(lake.prod, "shop.v", "select 2");
    lake.prod
        .loadView(id("shop.v"))
        .updateProperties()
        .set("comment", "Sales")
        .set("password", "hunter2")
        .commit();
    lake.once(0, "prod.**", "dr");
    view(lake.prod, "shop.v", "select 3");
    lake.once(0, "prod.**", "dr");

    View source = lake.prod.loadView(id("shop.v"));
    View copy = lake.dr.loadView(id("shop.v"));
    assertThat(copy.versions()).hasSize(3).containsExactlyElementsOf(source.versions());
    assertThat(copy.history()).isEqualTo(source.history());
    assertThat(copy.uuid()).isNotEqualTo(source.uuid());
    assertThat(copy.location()).endsWith(lake.folder + "/dr/shop/v");
    assertThat(copy.properties()).containsOnlyKeys("comment", "icewake.synced");

    String[] files = metadataFiles("dr");
    String[] sourceFiles = metadataFiles("prod");
    lake.once(0, "prod.**", "dr");
    lake.once(0, "dr.**", "prod");
    assertThat(metadataFiles("dr")).containsExactlyInAnyOrder(files);
    assertThat(metadataFiles("prod")).containsExactlyInAnyOrder(sourceFiles);

    lake.prod.dropView(id("shop.v"));
    view(lake.prod, "shop.v", "select 4");
    lake.once(0, "prod.**", "dr");
    assertThat(sql(lake.dr, "shop.v")).isEqualTo("select 4");
    assertThat(lake.dr.loadView(id("shop.v")).versions()).hasSize(4);
  }

  @Test
  void theStandbysChangeComesBackAndNoneIsOverwritten() throws Exception {
    view(lake.prod, "shop.v", "select 1");
    lake.once(0, "prod.**", "dr");

    view(lake.dr, "shop.v", "select 'dr'");
    assertThat(lake.once(0, "prod.**", "dr").err()).contains("was changed in the target");
    lake.once(0, "dr.**", "prod");
    assertThat(sql(lake.prod, "shop.v")).isEqualTo("select 'dr'");

    view(lake.prod, "shop.v", "select 2");
    lake.once(0, "prod.**", "dr");
    assertThat(sql(lake.dr, "shop.v")).isEqualTo("select 2");

    view(lake.prod, "shop.v", "select 3");
    view(lake.dr, "shop.v", "select 'dr'");
    assertThat(lake.once(2, "prod.**", "dr").err()).contains("Both prod.shop.v and dr.shop.v");
    lake.once(2, "dr.**", "prod");
    assertThat(sql(lake.prod, "shop.v")).isEqualTo("select 3");
    assertThat(sql(lake.dr, "shop.v")).isEqualTo("select 'dr'");
  }

  @Test
  void whatIcewakeDidNotMakeStaysAndTheRestGoesOn() throws Exception {
    for (String name : List.of("shop.theirs", "shop.table", "shop.sound")) {
      view(lake.prod, name, "select 1");
    }
    lake.table("shop.view");
    view(lake.dr, "shop.theirs", "select 2");
    view(lake.dr, "shop.view", "select 2");
    lake.dr.createTable(id("shop.table"), TestTable.SCHEMA);

    assertThat(lake.once(2, "prod.**", "dr").err())
        .contains("Icewake did not make", "a table has that name", "a view has that name");

    assertThat(sql(lake.dr, "shop.theirs")).isEqualTo("select 2");
    assertThat(sql(lake.dr, "shop.sound")).isEqualTo("select 1");
  }

  @Test
  void aJdbcCatalogWithoutViewsSaysHowToGetThem() throws Exception {
    view(lake.prod, "shop.v", "select 1");

    assertThat(lake.once(0, "prod.**", "old").err()).containsOnlyOnce("jdbc.schema-version: V1");
  }

  @Test
  void nothingIsWrittenAroundAPromotedTable() throws Exception {
    lake.table("shop.orders");
    lake.once(0, "prod.**", "dr");
    Invocation.exits(0, "promote", "dr.**", "--config", lake.config());
    view(lake.prod, "shop.v", "select 1");
    lake.prod.createNamespace(Namespace.of("late"));

    assertThat(lake.once(2, "prod.**", "dr").err()).contains("dr.shop.orders has been promoted");

    assertThat(lake.dr.viewExists(id("shop.v"))).isFalse();
    assertThat(lake.dr.namespaceExists(Namespace.of("late"))).isFalse();
  }

  private String[] metadataFiles(String catalog) {
    return lake.folder.resolve(catalog + "/shop/v/metadata").toFile().list();
  }
}
