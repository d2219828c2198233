package io.icewake.cli.released;

import static io.icewake.testing.Rows.row;

import io.icewake.testing.TestTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.iceberg.hadoop.HadoopTables;

/** A fresh copy of the tables and savepoints that 0.1.0 made. One is in use at a time. */
record Lake(Path folder) {
  static final Path RELEASE = Path.of("test/resources/released/0.1.0");
  static final String SOURCE = location("orders");

  static Lake unpack(Path folder) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(Files.newInputStream(RELEASE.resolve("lake.zip")))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
    ReleasedFileSystem.mount(folder.toFile());
    return new Lake(folder);
  }

  static String location(String table) {
    return ReleasedFileSystem.ROOT + "/" + table;
  }

  TestTable table(String name) {
    return TestTable.of(new HadoopTables(TestTable.hadoop()).load(location(name)));
  }

  TestTable source() {
    return table("orders");
  }

  /** Adds rows, and deletes and updates some of those that 0.1.0 replicated. */
  void changeSource() {
    TestTable source = source();
    source.append(order(8, "eu", "80.00"), order(9, "asia", "9.00"));
    source.positionDelete(row -> row.get(0).equals(6));
    // Each crosses the filter of the rows-mode replica, one in and one out.
    source.upsert(order(2, "eu", "20.00"), order(3, "eu", "3.00"));
  }

  private static List<Object> order(int id, String region, String amount) {
    return row(id, region, "new", new BigDecimal(amount), null);
  }
}
