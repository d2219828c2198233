import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;

/**
 * Argument: a warehouse, in which it makes the table {@code shop.db/orders}. Each line of input is
 * a file and a request. The file appears when the request is done, with the latest snapshot's id. A
 * request is {@code rollback ID}, or the words of one commit: {@code 1=a} upserts, {@code 1=}
 * deletes, and {@code compact} compacts.
 */
public class PaimonServer {
  private static final Identifier ORDERS = Identifier.create("shop", "orders");

  public static void main(String[] args) {
    CatalogContext warehouse = CatalogContext.create(new org.apache.paimon.fs.Path(args[0]));
    try (var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Catalog catalog = CatalogFactory.createCatalog(warehouse)) {
      Table table = create(catalog);
      System.out.println("Server ready");
      long commits = 0;
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        List<String> words = List.of(line.split(" "));
        if (words.get(1).equals("rollback")) {
          table.rollbackTo(Long.parseLong(words.get(2)));
        } else {
          commit(table, ++commits, words.subList(1, words.size()));
        }
        Path answer = Files.writeString(Path.of("answer"), "" + table.latestSnapshot().get().id());
        Files.move(answer, Path.of(words.get(0)));
      }
    } catch (Exception e) {
      e.printStackTrace();
    }
    System.exit(1);
  }

  private static Table create(Catalog catalog) throws Exception {
    Schema.Builder schema = Schema.newBuilder();
    schema.column("id", DataTypes.INT().notNull()).column("data", DataTypes.STRING());
    schema
        .primaryKey("id")
        .option("bucket", "1")
        .option("metadata.iceberg.storage", "table-location");
    catalog.createDatabase(ORDERS.getDatabaseName(), false);
    catalog.createTable(ORDERS, schema.build(), false);
    return catalog.getTable(ORDERS);
  }

  private static void commit(Table table, long number, List<String> words) throws Exception {
    var stream = table.newStreamWriteBuilder();
    try (var writer = stream.newWrite();
        var committer = stream.newCommit()) {
      for (String word : words) {
        if (word.equals("compact")) {
          writer.compact(BinaryRow.EMPTY_ROW, 0, true);
        } else {
          String[] pair = word.split("=", -1);
          RowKind kind = pair[1].isEmpty() ? RowKind.DELETE : RowKind.INSERT;
          writer.write(
              GenericRow.ofKind(kind, Integer.valueOf(pair[0]), BinaryString.fromString(pair[1])));
        }
      }
      committer.commit(number, writer.prepareCommit(true, number));
    }
  }
}
