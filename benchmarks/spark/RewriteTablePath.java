import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Arguments: the parallelism, then pairs of a table's folder and its copy's. Prints the time of the
 * last pair: Spark's rewrite_table_path, and a copy of the files that it lists.
 */
public class RewriteTablePath {
  public static void main(String[] args) throws Exception {
    SparkSession spark =
        SparkSession.builder()
            .master("local[" + args[0] + "]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "ERROR")
            .config("spark.sql.shuffle.partitions", args[0])
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .getOrCreate();
    ForkJoinPool copiers = new ForkJoinPool(Integer.parseInt(args[0]));
    double seconds = 0;
    for (int i = 1; i < args.length; i += 2) {
      Path source = Path.of(args[i]);
      String catalog = "spark.sql.catalog.c" + i;
      spark.conf().set(catalog, "org.apache.iceberg.spark.SparkCatalog");
      spark.conf().set(catalog + ".type", "hadoop");
      spark.conf().set(catalog + ".warehouse", source.getParent().toString());
      long start = System.nanoTime();
      String call =
          "CALL c%d.system.rewrite_table_path(table => 'c%1$d.%s', source_prefix => '%s', target_prefix => '%s', staging_location => '%4$s-staging')"
              .formatted(i, source.getFileName(), source, args[i + 1]);
      Row result = spark.sql(call).first();
      List<String> plan = Files.readAllLines(local(result.getAs("file_list_location")));
      copiers.submit(() -> plan.parallelStream().forEach(RewriteTablePath::copy)).get();
      seconds = (System.nanoTime() - start) / 1e9;
    }
    System.out.println("seconds=" + seconds);
    System.exit(0);
  }

  private static void copy(String line) {
    String[] ends = line.split(",");
    try {
      Files.createDirectories(local(ends[1]).getParent());
      Files.copy(local(ends[0]), local(ends[1]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path local(String location) {
    return Path.of(location.replaceFirst("^file:", ""));
  }
}
