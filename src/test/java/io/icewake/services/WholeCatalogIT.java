package io.icewake.services;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A tree of a REST catalog goes to a Hive Metastore, and comes back. */
class WholeCatalogIT {
  private static final Lake REST = Lake.REST_ON_S3;

  @ParameterizedTest
  @EnumSource(names = {"HIVE_ON_HDFS", "HIVE_4_ON_DISK"})
  void viewsPropertiesAndRenamesGoBothWays(Lake hive) throws Exception {
    String tree = "tree_" + hive;
    Namespace namespace = Namespace.of(tree);
    TableIdentifier sales = TableIdentifier.of(tree, "sales");
    Replications commands = new Replications(Lake.config(REST, hive));
    String primary = REST + "." + tree;
    String standby = hive + "." + tree;
    namespaces(REST)
        .createNamespace(
            namespace, new HashMap<>(Map.of("comment", "Shop", "team", "a", "gone", "soon")));
    TestTable orders = REST.create(tree + ".orders");
    orders.append(row(1, "eu", "a"));
    REST.create(tree + ".nested.deep");
    define(REST, sales, "select 1").withQuery("trino", "select 1").create();
    define(REST, sales, "select 2").withQuery("trino", "select 2").replace();

    assertThat(commands.run(2, "replicate", primary + ".**", standby, "--once").err())
        .contains("nested.deep: the target's catalog has only one level");
    assertThat(namespaces(hive).loadNamespaceMetadata(namespace))
        .containsAllEntriesOf(Map.of("comment", "Shop", "team", "a"));
    assertThat(view(hive, sales).history()).hasSize(2).isEqualTo(view(REST, sales).history());

    Table replica = hive.load(tree + ".orders");
    REST.catalog()
        .renameTable(TableIdentifier.of(tree, "orders"), TableIdentifier.of(tree, "bought"));
    TestTable successor = REST.create(tree + ".orders");
    successor.append(row(2, "us", "b"));
    namespaces(REST).setProperties(namespace, new HashMap<>(Map.of("comment", "Store")));
    String said = commands.once(primary + ".**", standby, "--exclude=nested").err();
    // Only the newer metastore lets a comment be changed.
    assertThat(said.contains("own value of comment"))
        .isEqualTo(namespaces(hive).loadNamespaceMetadata(namespace).containsValue("Shop"));
    assertThat(commands.once(primary + ".**", standby, "--exclude=nested").out())
        .doesNotContain("updated");
    assertThat(hive.load(tree + ".bought").uuid()).isEqualTo(replica.uuid());
    assertThat(StockReader.rows(hive.load(tree + ".bought")))
        .isEqualTo(StockReader.rows(REST.load(tree + ".bought")));
    assertThat(StockReader.rows(hive.load(tree + ".orders"))).isEqualTo(successor.rows());
    assertThat(hive.load(tree + ".orders").location()).isNotEqualTo(replica.location());

    define(hive, sales, "select 3").withProperty("replace.drop-dialect.allowed", "true").replace();
    view(hive, sales).updateProperties().remove("replace.drop-dialect.allowed").commit();
    namespaces(hive).setProperties(namespace, Map.of("team", "b"));
    namespaces(hive).removeProperties(namespace, Set.of("gone"));
    commands.once(standby + ".**", primary, "--exclude=orders,bought");
    assertThat(queries(view(REST, sales))).containsExactly("select 1", "select 2", "select 3");
    assertThat(view(REST, sales).properties()).containsOnlyKeys("icewake.synced");
    assertThat(namespaces(REST).loadNamespaceMetadata(namespace))
        .containsOnlyKeys("comment", "team", "location", "icewake.synced")
        .containsEntry("team", "b")
        .containsEntry("comment", "Store");

    String copy = tree + "_copy";
    commands.once(standby + ".**", REST + "." + copy);
    assertThat(queries(view(REST, TableIdentifier.of(copy, "sales"))))
        .containsExactly("select 1", "select 2", "select 3");
    hive.catalog()
        .renameTable(TableIdentifier.of(tree, "orders"), TableIdentifier.of(tree, "placed"));
    hive.create(tree + ".orders");
    assertThat(commands.once(standby + ".**", REST + "." + copy).out())
        .contains("renamed")
        .doesNotContain("the view", "the properties");
    assertThat(StockReader.rows(REST.load(copy + ".placed"))).isEqualTo(successor.rows());
    assertThat(REST.load(copy + ".orders").location())
        .isNotEqualTo(REST.load(copy + ".placed").location());
  }

  private static ViewBuilder define(Lake lake, TableIdentifier name, String sql) throws Exception {
    return ((ViewCatalog) lake.catalog())
        .buildView(name)
        .withSchema(TestTable.SCHEMA)
        .withDefaultNamespace(name.namespace())
        .withQuery("spark", sql);
  }

  private static List<String> queries(View view) {
    return view.history().stream()
        .flatMap(entry -> view.version(entry.versionId()).representations().stream())
        .map(SQLViewRepresentation.class::cast)
        .filter(query -> query.dialect().equals("spark"))
        .map(SQLViewRepresentation::sql)
        .toList();
  }

  private static View view(Lake lake, TableIdentifier name) throws Exception {
    return ((ViewCatalog) lake.catalog()).loadView(name);
  }

  private static SupportsNamespaces namespaces(Lake lake) throws Exception {
    return (SupportsNamespaces) lake.catalog();
  }
}
