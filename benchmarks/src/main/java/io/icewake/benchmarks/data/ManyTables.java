package io.icewake.benchmarks.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;

/**
 * A folder of 16 tables with a file for each row. They share their data files, most of which are
 * hard links, since writing them all would take longer than the run.
 */
public final class ManyTables {
  private static final int TABLES = 16;
  private static final int DISTINCT_FILES = 1000;
  private static final int FILES_A_COMMIT = 10_000;
  private static final int FILES_DECODED = 100;

  private ManyTables() {}

  /** The folder that holds nothing but the tables. */
  public static Path namespace(Path folder) {
    return folder.resolve("tables");
  }

  /**
   * Fails unless each replica has files of its own with the bytes of its source's. Iceberg's reader
   * decodes some of them.
   */
  public static void check(Path folder, Path replicas) throws IOException {
    for (int index = 0; index < TABLES; index++) {
      checkCopy(
          Folders.load(namespace(folder).resolve(name(index))), replicas.resolve(name(index)));
    }
  }

  /** The same for one table of one-row files. */
  public static void checkCopy(Table source, Path location) throws IOException {
    checkBytes(source, location);
    Table replica = Folders.load(location);
    List<FileScanTask> some = Oracle.plan(replica.newScan()).stream().limit(FILES_DECODED).toList();
    if (Oracle.read(replica, some, Orders::hash).rows() != some.size()) {
      throw new IllegalStateException("Wrong result: a file of " + location + " lacks its row");
    }
  }

  /** Fails unless a replica has files of its own, with the bytes of its source's and no deletes. */
  public static void checkBytes(Table source, Path location) throws IOException {
    Table replica = Folders.load(location);
    List<FileScanTask> copies = Oracle.plan(replica.newScan());
    long own =
        copies.stream()
            .filter(task -> task.deletes().isEmpty())
            .map(task -> path(task.file()))
            .filter(path -> path.startsWith(location))
            .distinct()
            .count();
    if (own != copies.size()) {
      throw new IllegalStateException(
          "Wrong result: " + location + " has files that are no plain copies");
    }
    contents(copies).check("the files of " + location, contents(Oracle.plan(source.newScan())));
  }

  static void generate(Path folder, double scale) {
    List<DataFile> files =
        files(Folders.createOrders(folder.resolve("files")), Dataset.scaled(100_000, scale));
    for (int index = 0; index < TABLES; index++) {
      append(Folders.createOrders(namespace(folder).resolve(name(index))), files, FILES_A_COMMIT);
    }
  }

  /** One table with so many files in its own folder, from commits of a thousand. */
  public static Table one(Path folder, int files) {
    Table table = Folders.createOrders(folder);
    append(table, files(table, files), DISTINCT_FILES);
    return table;
  }

  private static void append(Table table, List<DataFile> files, int filesACommit) {
    for (int first = 0; first < files.size(); first += filesACommit) {
      AppendFiles append = table.newFastAppend();
      files
          .subList(first, Math.min(files.size(), first + filesACommit))
          .forEach(append::appendFile);
      append.commit();
    }
  }

  private static List<DataFile> files(Table owner, int count) {
    List<DataFile> files = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      files.add(
          id < DISTINCT_FILES
              ? Orders.write(owner, Stream.of(Orders.row(id, 0)), List.of()).dataFiles()[0]
              : link(files.get(id % DISTINCT_FILES), id));
    }
    return files;
  }

  private static DataFile link(DataFile file, int id) {
    try {
      Path name = path(file).resolveSibling(id + "-" + path(file).getFileName());
      return DataFiles.builder(PartitionSpec.unpartitioned())
          .copy(file)
          .withPath(Files.createLink(name, path(file)).toString())
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Digest contents(List<FileScanTask> tasks) throws IOException {
    Digest digest = Digest.EMPTY;
    for (FileScanTask task : tasks) {
      long bytes = Digest.hash(Files.readAllBytes(path(task.file())));
      long hash = Digest.mix(bytes + task.file().fileSizeInBytes());
      digest = digest.plus(new Digest(task.file().recordCount(), hash));
    }
    return digest;
  }

  private static Path path(DataFile file) {
    return Path.of(file.location().replaceFirst("^file:", ""));
  }

  private static String name(int index) {
    return "t" + index;
  }
}
