package io.icewake.sink.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.base.Secrets;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogAddressTest {
  private static final AtomicInteger OPENED = new AtomicInteger();

  @TempDir Path warehouse;

  @Test
  void allTablesAndTheirCopiesShareOneCatalog() {
    CatalogLoader loader = new InMemory(warehouse.toString());
    int before = OPENED.get();

    for (String name : new String[] {"orders", "items", "with.dot"}) {
      TableAddress address =
          TableAddresses.inCatalog(loader, TableIdentifier.of("eu", "shop", name));
      TableLoader copy =
          SerializationUtil.deserializeFromBytes(
              SerializationUtil.serializeToBytes(address.loader()));
      copy.open();
      assertThat(address.create(Map.of()).uuid()).isEqualTo(copy.loadTable().uuid());
    }

    assertThat(OPENED).hasValue(before + 1);
  }

  @Test
  void createsATableAndItsNamespaceInAHadoopCatalog() {
    CatalogLoader loader =
        CatalogLoader.hadoop("prod", TestTable.hadoop(), Map.of("warehouse", warehouse.toString()));
    NamespaceAddress shop =
        new SharedCatalog("prod", loader, Secrets.none()).namespace(Namespace.of("shop"));
    TableAddress orders = shop.table("orders");
    assertThatThrownBy(shop::tableNames).hasMessageContaining("prod.shop");
    assertThatThrownBy(orders::load).isInstanceOf(NoSuchTableException.class);

    orders.create(Map.of()).updateProperties().set("owner", "me").commit();

    assertThat(shop.tableNames()).containsExactly("orders");
    assertThat(orders.name()).isEqualTo("prod.shop.orders");
    assertThat(orders.load().properties()).containsEntry("owner", "me");
    assertThatThrownBy(() -> orders.create(Map.of())).isInstanceOf(AlreadyExistsException.class);
  }

  @Test
  void losingTheRaceForANamespaceIsNoFault() {
    TableAddress address =
        TableAddresses.inCatalog(new Raced(), TableIdentifier.of("shop", "orders"));

    assertThat(address.create(Map.of()).uuid()).isEqualTo(address.load().uuid());
  }

  @Test
  void usersLoaderIsNamedWithoutItsCredentialsAndCannotCreate() {
    TableAddress address =
        TableAddresses.of(
            TableLoader.fromCatalog(
                CatalogLoader.rest("prod", TestTable.hadoop(), Map.of("token", "hunter2")),
                TableIdentifier.of("shop", "orders")));

    assertThat(address.name()).isEqualTo("shop.orders");
    assertThatThrownBy(() -> address.create(Map.of()))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("create the table first");
  }

  /** Like Iceberg's JDBC catalog, it reports a lost race as a fault of the database. */
  private record Raced() implements CatalogLoader {
    @Override
    public Catalog loadCatalog() {
      Catalog catalog =
          new InMemoryCatalog() {
            @Override
            public void createNamespace(Namespace namespace, Map<String, String> metadata) {
              super.createNamespace(namespace, metadata);
              throw new UncheckedSQLException("A primary key constraint failed");
            }
          };
      catalog.initialize("raced", Map.of());
      return catalog;
    }

    @Override
    public CatalogLoader clone() {
      return this;
    }
  }

  private record InMemory(String warehouse) implements CatalogLoader {
    @Override
    public Catalog loadCatalog() {
      OPENED.incrementAndGet();
      Catalog catalog = new InMemoryCatalog();
      catalog.initialize("memory", Map.of("warehouse", warehouse));
      return catalog;
    }

    @Override
    public CatalogLoader clone() {
      return this;
    }
  }
}
