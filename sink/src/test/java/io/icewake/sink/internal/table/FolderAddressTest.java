package io.icewake.sink.internal.table;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.table.Locations;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderAddressTest {
  private Path root;

  @BeforeEach
  void resolveRoot(@TempDir Path folder) throws IOException {
    root = folder.toRealPath();
  }

  @Test
  void everySpellingOfAFolderNamesOneTable() throws IOException {
    Path folder = root.resolve("my tables/orders #files");
    Files.createSymbolicLink(root.resolve("link"), Files.createDirectory(folder.getParent()));
    List<String> spellings =
        List.of(
            " " + folder + "/ ",
            Path.of("").toAbsolutePath().relativize(folder).toString(),
            "~/" + Path.of(Locations.resolve("~")).relativize(folder),
            folder.toUri().toString(),
            "file:" + folder,
            "file://localhost" + folder,
            root + "/link/absent/..//orders #files");
    assertThat(spellings).map(Locations::resolve).containsOnly(folder.toString());

    UUID created = TableAddresses.folder(spellings.get(0)).create(Map.of()).uuid();

    assertThat(spellings)
        .map(typed -> TableAddresses.folder(typed).load().uuid())
        .containsOnly(created);
  }

  @Test
  void remoteFolderIsLeftAsItIs() {
    assertThat(Locations.resolve("hdfs://namenode:8020/a b/"))
        .isEqualTo("hdfs://namenode:8020/a b");
  }

  @Test
  void createsAnEmptyTableOnce() {
    TableAddress address = TableAddresses.folder(root + "/new/orders");
    assertThatThrownBy(address::load).isInstanceOf(NoSuchTableException.class);
    assertThat(root).isEmptyDirectory();

    address.create(Map.of("format-version", "3"));

    assertThat(address.load().schema().columns()).isEmpty();
    assertThat(TableUtil.formatVersion(address.load())).isEqualTo(3);
    assertThatThrownBy(() -> address.create(Map.of())).isInstanceOf(AlreadyExistsException.class);
  }

  @Test
  void refusesWhatIsNoHadoopTable() throws IOException {
    Path notes =
        Files.writeString(Files.createDirectory(root.resolve("a")).resolve("notes.txt"), "");
    Files.createFile(
        Files.createDirectories(root.resolve("b/metadata"))
            .resolve("00003-" + UUID.randomUUID() + ".metadata.json"));

    Map.of(
            root + "/a",
            "other files such as notes.txt",
            notes.toString(),
            "it is a file",
            root + "/b",
            "only its catalog knows",
            "unknown://bucket/orders",
            "through its catalog")
        .forEach(
            (location, reason) -> {
              TableAddress address = TableAddresses.folder(location);
              assertThatThrownBy(address::load)
                  .isInstanceOf(Refusal.class)
                  .hasMessageContainingAll(location, reason);
              assertThatThrownBy(() -> address.create(Map.of())).isInstanceOf(Refusal.class);
            });
  }

  @Test
  void takesTurnsWithAStockWriter() {
    String location = root + "/orders";
    Table stock = new HadoopTables(new Configuration()).create(TestTable.SCHEMA, location);
    TestTable ours = TestTable.of(TableAddresses.folder(location).load());

    TestTable.of(stock).append(row(1, "eu", "a"));
    ours.append(row(2, "eu", "b"));
    TestTable.of(stock).append(row(3, "eu", "c"));
    ours.append(row(4, "eu", "d"));

    assertThat(StockReader.rows(new HadoopTables(new Configuration()).load(location)))
        .hasSize(4)
        .isEqualTo(ours.rows());
    assertThat(Path.of(location, "metadata/version-hint.text")).hasContent("5");
  }

  @Test
  void checksAStockWritersChecksums() throws IOException {
    String location = root + "/orders";
    new HadoopTables(new Configuration()).create(TestTable.SCHEMA, location);
    Path metadata = Path.of(location, "metadata/v1.metadata.json");
    Files.writeString(metadata, Files.readString(metadata).replace("region", "legion"));

    assertThatThrownBy(TableAddresses.folder(location)::load)
        .hasRootCauseInstanceOf(ChecksumException.class);
  }

  @Test
  void localAddressIsSmallOnTheWire() {
    TableAddress address = TableAddresses.folder(root + "/orders");
    UUID created = address.create(Map.of()).uuid();

    byte[] bytes = SerializationUtil.serializeToBytes(address);

    assertThat(bytes).hasSizeLessThan(1_000);
    assertThat(SerializationUtil.<TableAddress>deserializeFromBytes(bytes).load().uuid())
        .isEqualTo(created);
  }

  @Test
  void listsTheTablesOfAFolder() throws IOException {
    NamespaceAddress shop = TableAddresses.folderOfTables(root + "/shop/");
    assertThatThrownBy(shop::tableNames).isInstanceOf(Refusal.class);

    shop.table("orders").create(Map.of());
    shop.table("items").create(Map.of());
    Files.createDirectory(root.resolve("shop/scratch"));
    Files.createFile(root.resolve("shop/notes.txt"));

    assertThat(shop.tableNames()).containsExactly("items", "orders");
    assertThatThrownBy(() -> shop.table("../outside")).isInstanceOf(Refusal.class);
  }
}
