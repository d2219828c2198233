package io.icewake.cli.internal.replicate;

import static io.icewake.cli.Invocation.soon;
import static io.icewake.cli.internal.replicate.TwoCatalogs.id;
import static io.icewake.cli.internal.replicate.TwoCatalogs.view;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeCatalogTest {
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
  void takesNestedNamespacesWithTheirPropertiesAndViews() throws Exception {
    lake.prod.createNamespace(
        Namespace.of("shop"),
        Map.of("team", "sales", "location", "/elsewhere", "api-key", "hunter2", "home", "s3://a"));
    lake.prod.createNamespace(Namespace.of("empty", "inner"));
    lake.table("shop.orders");
    TestTable odd = lake.table(TableIdentifier.of("shop", "eu", "a.b`c"));
    view(lake.prod, "shop.sales", "select 1");

    assertThat(lake.once(0, "prod.**", "fresh", "--dry-run").out())
        .contains("create the namespace fresh.empty.inner", "create the view fresh.shop.sales");
    assertThat(lake.folder.resolve("fresh.db")).doesNotExist();
    assertThat(lake.folder.resolve("fresh")).doesNotExist();

    assertThat(lake.once(0, "prod.**", "dr.**").err()).containsOnlyOnce("still names the source");
    lake.assertReplicated("shop.orders");
    assertThat(StockReader.rows(lake.dr.loadTable(TableIdentifier.of("shop", "eu", "a.b`c"))))
        .isEqualTo(odd.rows());
    assertThat(lake.dr.namespaceExists(Namespace.of("empty", "inner"))).isTrue();
    assertThat(lake.dr.loadNamespaceMetadata(Namespace.of("shop")))
        .containsOnlyKeys("team", "location", "icewake.synced")
        .containsEntry("location", lake.folder + "/dr/shop");
    assertThat(lake.once(0, "prod.**", "dr").out().lines())
        .allMatch(line -> line.matches("Replicating.*|.*Nothing to do.*"));
  }

  @Test
  void propertiesFollowInBothDirectionsAndAConflictIsTold() throws Exception {
    Namespace shop = Namespace.of("shop");
    Map<String, String> many = new HashMap<>(Map.of("a", "1", "b", "1", "c", "1", "d", "1"));
    IntStream.range(0, 60).forEach(i -> many.put("k" + i, "v"));
    lake.prod.createNamespace(shop, many);
    lake.once(0, "prod.**", "dr");

    lake.prod.setProperties(shop, Map.of("a", "2", "c", "prod's"));
    lake.prod.removeProperties(shop, Set.of("b"));
    lake.dr.setProperties(shop, Map.of("c", "dr's", "d", "2"));
    assertThat(lake.once(0, "prod.**", "dr").err()).contains("own value of c,");
    assertThat(lake.dr.loadNamespaceMetadata(shop))
        .containsAllEntriesOf(Map.of("a", "2", "c", "dr's", "d", "2"))
        .doesNotContainKey("b")
        .allSatisfy((name, value) -> assertThat(value).hasSizeLessThan(1000));

    assertThat(lake.once(0, "dr.**", "prod").err()).contains("own value of c,");
    assertThat(lake.prod.loadNamespaceMetadata(shop))
        .containsAllEntriesOf(Map.of("a", "2", "c", "prod's", "d", "2"));
  }

  @Test
  void excludesByNameAndByPathAndNestsTheLocation() throws Exception {
    for (String name : List.of("eu.orders", "eu.tmp_1", "eu.audit", "us.a.b", "stage.x", "old.y")) {
      lake.table("shop." + name);
    }

    lake.once(
        0,
        "prod.shop.**",
        "dr.backup.shop",
        "--exclude=tmp_*,eu.audit,prod.shop.us,stage.*,shop.old.**",
        "--target-location=" + lake.folder + "/copies");

    assertThat(lake.dr.listNamespaces(Namespace.of("backup", "shop")))
        .containsExactly(Namespace.of("backup", "shop", "eu"));
    assertThat(lake.replicas("backup", "shop", "eu")).containsExactly("orders");
    assertThat(lake.replica("backup.shop.eu.orders").location()).endsWith("/copies/eu/orders");
  }

  @Test
  void foldersAndCatalogsMix() throws Exception {
    TestTable orders = lake.table("shop.eu.orders");
    lake.table(TableIdentifier.of("shop", "../out"));
    lake.prod.setProperties(Namespace.of("shop"), Map.of("team", "sales"));
    view(lake.prod, "shop.one", "select 1");
    view(lake.prod, "shop.two", "select 2");

    assertThat(lake.once(2, "prod.**", "paths").err())
        .containsOnlyOnce("has no views")
        .containsOnlyOnce("no place for the properties")
        .contains("folder named ../out");
    lake.once(0, "paths.**", lake.folder + "/copy");
    TestTable.at(lake.folder.resolve("copy/top")).create();
    TestTable.at(lake.folder.resolve("copy/skip/t")).create();
    Files.createDirectories(lake.folder.resolve("copy/shop/unborn/data"));
    assertThat(
            lake.once(2, lake.folder + "/copy/**", "dr", "--exclude", lake.folder + "/copy/skip")
                .err())
        .contains("dr.top: a table in a catalog needs a namespace");

    assertThat(StockReader.rows(lake.replica("shop.eu.orders"))).isEqualTo(orders.rows());
    assertThat(lake.dr.listNamespaces()).containsExactly(Namespace.of("shop"));
    assertThat(lake.dr.listNamespaces(Namespace.of("shop"))).hasSize(1);
  }

  @Test
  void refusesATargetInsideTheSourceAndAMistypedCatalog() throws Exception {
    for (List<String> pair :
        List.of(
            List.of("prod.**", "prod"),
            List.of("prod.shop.**", "PROD.shop.copy"),
            List.of(lake.folder + "/lake/**", lake.folder + "/lake/copy/**"),
            List.of(lake.folder + "/lake/**", "paths"))) {
      assertThat(lake.once(2, pair.toArray()).err()).contains("lies inside");
    }
    assertThat(lake.once(2, "prod.**", "drr").err()).contains("Did you mean dr?");
    assertThat(lake.once(2, "prod.shop.*", "dr.**").err()).contains("into the pattern");
  }

  @Test
  void aStarTakesNeitherViewsNorProperties() throws Exception {
    lake.prod.createNamespace(Namespace.of("shop"), Map.of("team", "sales"));
    lake.table("shop.orders");
    view(lake.prod, "shop.sales", "select 1");

    lake.once(0, "prod.shop.*", "dr.shop");

    assertThat(lake.dr.listViews(Namespace.of("shop"))).isEmpty();
    assertThat(lake.dr.loadNamespaceMetadata(Namespace.of("shop"))).containsOnlyKeys("location");
  }

  @Test
  void aJobThatFollowsPicksUpNamespacesViewsAndRenames() throws Exception {
    lake.table("shop.a");
    lake.table("shop.b");
    try (Invocation job = lake.follow("prod.**", "dr")) {
      soon().untilAsserted(() -> lake.assertReplicated("shop.a", "shop.b"));
      UUID first = lake.replica("shop.a").uuid();

      lake.table("crm.eu.people");
      view(lake.prod, "crm.eu.names", "select 1");
      lake.rename("shop.a", "shop.spare");
      lake.rename("shop.b", "shop.a");
      lake.rename("shop.spare", "shop.b");
      TestTable.of(lake.prod.loadTable(id("shop.b"))).append(row(2, "eu", "later"));

      soon().untilAsserted(() -> lake.assertReplicated("shop.a", "shop.b", "crm.eu.people"));
      soon().until(() -> lake.dr.viewExists(id("crm.eu.names")));
      assertThat(lake.replica("shop.b").uuid()).isEqualTo(first);
      assertThat(lake.replicas("shop")).containsExactlyInAnyOrder("a", "b");
      assertThat(job.err()).doesNotContain("another table");
    }
  }
}
