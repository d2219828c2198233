import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Arguments: the warehouse of the Hadoop catalog {@code lake}, then settings as KEY=VALUE. Each line of input is a file, a space
 * and a statement. The statement's rows appear in the file. A failure ends the process.
 */
public class SparkServer {
  public static void main(String[] args) {
    try (var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      SparkSession spark =
          SparkSession.builder()
              .master("local[2]")
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.driver.bindAddress", "127.0.0.1")
              .config("spark.ui.enabled", false)
              .config("spark.log.level", "WARN")
              .config("spark.sql.shuffle.partitions", 2)
              .config("spark.sql.codegen.wholeStage", false)
              .config(
                  "spark.sql.extensions",
                  "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
              .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
              .config("spark.sql.catalog.lake.type", "hadoop")
              .config("spark.sql.catalog.lake.warehouse", args[0])
              .config("spark.sql.catalog.lake.cache-enabled", false)
              .getOrCreate();
      for (int i = 1; i < args.length; i++) {
        String[] setting = args[i].split("=", 2);
        spark.conf().set(setting[0], setting[1]);
      }
      System.out.println("Server ready");
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] request = line.split(" ", 2);
        Path rows = Path.of("rows");
        Files.write(rows, spark.sql(request[1]).collectAsList().stream().map(Row::json).toList());
        Files.move(rows, Path.of(request[0]));
      }
    } catch (Exception e) {
      e.printStackTrace();
    }
    System.exit(1);
  }
}
