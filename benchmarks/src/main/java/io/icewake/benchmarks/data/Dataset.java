package io.icewake.benchmarks.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;

/** The generated tables. Sizes are those at scale 1. */
public enum Dataset {
  /** 10M rows in 20 files. */
  LOAD(Dataset::load),
  /** 10M rows in 20 files, partitioned by their four statuses. */
  PARTITIONED(Dataset::partitioned),
  /** 5M rows in 10 files, then 50 commits of 10,000 upserts to random ids. */
  UPSERTS(Dataset::upserts),
  /** 20M rows in files of 500,000, then 30 commits of 1,000 upserts to random ids. */
  SCATTERED((folder, scale) -> Scattered.generate(folder, scale, 1000, Scattered.Key.ID)),
  /** The same by a random string. */
  SCATTERED_STRINGS((folder, scale) -> Scattered.generate(folder, scale, 1000, Scattered.Key.NOTE)),
  /** The same with ten upserts by id in a commit. */
  SCATTERED_FEW((folder, scale) -> Scattered.generate(folder, scale, 10, Scattered.Key.ID)),
  /** 500 commits of 100 upserts, half of them to ids of the commit before. */
  COMMITS(Dataset::commits),
  /** One file of 5M rows, then rewritten with one row changed. */
  REWRITE(Dataset::rewrite),
  /** The metadata of 100,000 files. */
  FILES(ManyFiles::generate),
  /** 120,000 rows of 103 columns in 4 files. */
  COLUMNS(ManyColumns::generate),
  /** 600 rows of 1 MB. */
  LARGE(LargeRows::generate),
  /** 16 tables of 100,000 one-row files. */
  TABLES(ManyTables::generate),
  /** One table of 10,000 one-row files, from ten commits. */
  SMALL_FILES((folder, scale) -> ManyTables.one(folder, scaled(10_000, scale))),
  /** The metadata of 1,000 files of 20 columns that share 10 delete files, at any scale. */
  WIDE((folder, scale) -> WideFiles.generate(folder));

  /** Raise it when a generator changes, so that cached tables are made again. */
  private static final int VERSION = 2;

  @SuppressWarnings("ImmutableEnumChecker") // The generators hold no state.
  private final BiConsumer<Path, Double> generator;

  Dataset(BiConsumer<Path, Double> generator) {
    this.generator = generator;
  }

  /** The table's folder under the root. It is generated unless an earlier run finished it. */
  public Path folder(Path root, double scale) throws IOException {
    String name = String.format(Locale.ROOT, "%s_v%d_%d", this, VERSION, Math.round(scale * 1e6));
    Path folder = root.resolve(name.toLowerCase(Locale.ROOT));
    Path finished = folder.resolve("finished");
    if (!Files.exists(finished)) {
      System.err.println("Generating " + folder);
      FileUtils.deleteDirectory(folder.toFile());
      generator.accept(folder, scale);
      Files.createFile(finished);
    }
    return folder;
  }

  public static int scaled(int full, double scale) {
    return (int) Math.max(1, Math.round(full * scale));
  }

  private static void load(Path folder, double scale) {
    Table table = Folders.createOrders(folder);
    Orders.load(table, 20L * scaled(500_000, scale), 20);
    new Expected(Oracle.rows(table), Digest.EMPTY, Digest.EMPTY).store(table);
  }

  private static void partitioned(Path folder, double scale) {
    PartitionSpec spec = PartitionSpec.builderFor(Orders.SCHEMA).identity("status").build();
    Orders.load(Folders.create(folder, Orders.SCHEMA, spec), 20L * scaled(500_000, scale), 5);
  }

  private static void upserts(Path folder, double scale) {
    Table table = Folders.createOrders(folder);
    long rows = 10L * scaled(500_000, scale);
    Orders.load(table, rows, 10);
    SplittableRandom random = new SplittableRandom(1);
    Expected.record(
        table,
        () -> {
          for (int version = 1; version <= 50; version++) {
            LongStream ids = random.longs(0, rows).distinct().limit(scaled(10_000, scale));
            Orders.upsert(table, ids, version);
          }
        });
  }

  private static void commits(Path folder, double scale) {
    Table table = Folders.createOrders(folder);
    Orders.load(table, 100, 1);
    Expected.record(
        table,
        () -> {
          for (int version = 1; version <= scaled(500, scale); version++) {
            Orders.upsert(table, LongStream.range(version * 50L, version * 50L + 100), version);
          }
        });
  }

  private static void rewrite(Path folder, double scale) {
    Table table = Folders.createOrders(folder);
    long rows = scaled(5_000_000, scale);
    long changed = rows / 2;
    Orders.load(table, rows, 1);
    DataFile old = Oracle.plan(table.newScan()).get(0).file();
    Digest first = Oracle.rows(table);
    var rewritten = LongStream.range(0, rows).mapToObj(id -> Orders.row(id, id == changed ? 1 : 0));
    DataFile copy = Orders.write(table, rewritten, List.of()).dataFiles()[0];
    table.newOverwrite().deleteFile(old).addFile(copy).commit();

    Digest added = new Digest(1, Orders.hash(Orders.row(changed, 1)));
    Digest head = Oracle.rows(table);
    new Expected(head, added, first.plus(added).minus(head)).store(table);
  }
}
