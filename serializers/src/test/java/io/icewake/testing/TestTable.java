package io.icewake.testing;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.icewake.serializers.internal.Line;
import io.icewake.testing.TableFiles.Partition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.flink.util.concurrent.Executors;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;

/**
 * A local Hadoop table, built a commit at a time from rows of {@link Values plain values}. For
 * whatever has no method here, such as a schema change, use {@link #table()}.
 *
 * <pre>{@code
 * TestTable orders = TestTable.at(folder).partitionBy(spec -> spec.identity("region")).create();
 * orders.append(row(1, "eu", "a"), row(2, "us", "b"));
 * orders.delta().delete(row(1, "eu", "a")).upsert(row(1, "us", "c")).commit();
 * }</pre>
 */
public final class TestTable {
  /** The default schema, whose key is {@code id}. */
  public static final Schema SCHEMA =
      new Schema(
          List.of(
              required(1, "id", Types.IntegerType.get()),
              optional(2, "region", Types.StringType.get()),
              optional(3, "data", Types.StringType.get())),
          Set.of(1));

  /** Table properties that make tiny files quick to write. */
  public static final Map<String, String> QUICK =
      Map.of(
          TableProperties.PARQUET_COMPRESSION, "uncompressed",
          TableProperties.PARQUET_PAGE_SIZE_BYTES, "8192",
          TableProperties.AVRO_COMPRESSION, "uncompressed",
          TableProperties.ORC_COMPRESSION, "none",
          TableProperties.ORC_WRITE_BATCH_SIZE, "64",
          TableProperties.ORC_STRIPE_SIZE_BYTES, "65536",
          TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "1");

  /** Iceberg waits for its own pools in sleeps of 10 ms, which is most of a small commit. */
  static final ExecutorService SAME_THREAD = Executors.newDirectExecutorService();

  private final Table table;
  private final String branch;

  private TestTable(Table table, String branch) {
    this.table = table;
    this.branch = branch;
  }

  /** Starts from {@link #SCHEMA}, unpartitioned, v2, Parquet. */
  public static Builder at(Path folder) {
    return new Builder(folder);
  }

  /** Commits to a table that something else made, such as a replica. */
  public static TestTable of(Table table) {
    return new TestTable(table, SnapshotRef.MAIN_BRANCH);
  }

  public static TestTable load(Path folder) {
    return of(new HadoopTables(hadoop()).load(folder.toString()));
  }

  /** A Hadoop configuration for quick local files. */
  public static Configuration hadoop() {
    return QuickFileSystem.configuration();
  }

  /** The same table, read and written on a branch. */
  public TestTable onBranch(String name) {
    return new TestTable(table, name);
  }

  public Table table() {
    return table;
  }

  public String location() {
    return table.location();
  }

  public TableLoader loader() {
    return TableLoader.fromHadoopTable(location(), hadoop());
  }

  public TableFiles files() {
    return new TableFiles(table);
  }

  public int formatVersion() {
    return TableUtil.formatVersion(table);
  }

  /** The names of the identifier fields. */
  public List<String> key() {
    Schema schema = table.schema();
    return schema.identifierFieldIds().stream().sorted().map(schema::findColumnName).toList();
  }

  /** The latest snapshot after a refresh, or null. */
  public Snapshot head() {
    table.refresh();
    return table.snapshot(branch);
  }

  public Rows rows() {
    return StockReader.rows(table, head());
  }

  public Rows rows(Snapshot snapshot) {
    return StockReader.rows(table, snapshot);
  }

  public List<LiveRow> liveRows() {
    return StockReader.tasks(table, head()).stream()
        .flatMap(task -> StockReader.liveRows(table, task, table.schema()).stream())
        .toList();
  }

  /** The live data files, oldest first. */
  public List<DataFile> dataFiles() {
    return StockReader.tasks(table, head()).stream().map(FileScanTask::file).toList();
  }

  /** The live delete files, also those that apply to nothing. */
  public List<DeleteFile> deleteFiles() {
    List<DeleteFile> files = new ArrayList<>();
    Snapshot head = head();
    for (ManifestFile manifest :
        head == null ? List.<ManifestFile>of() : head.deleteManifests(table.io())) {
      try (ManifestReader<DeleteFile> reader =
          ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        reader.forEach(file -> files.add(file.copy()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return files;
  }

  /** Writes one data file for each partition, and commits nothing. */
  public List<DataFile> write(List<? extends List<?>> rows) {
    Map<Partition, List<List<?>>> groups = new LinkedHashMap<>();
    for (List<?> row : rows) {
      groups.computeIfAbsent(files().partitionOf(row), unused -> new ArrayList<>()).add(row);
    }
    return groups.entrySet().stream()
        .map(group -> files().data(group.getKey(), group.getValue()))
        .toList();
  }

  public Snapshot append(List<?>... rows) {
    return appendAll(Arrays.asList(rows));
  }

  public Snapshot appendAll(List<? extends List<?>> rows) {
    AppendFiles append = table.newAppend();
    write(rows).forEach(append::appendFile);
    return commit(append);
  }

  public Snapshot emptyCommit() {
    return append();
  }

  /** Starts a commit that mixes rows and deletes. The next methods are shorthands for it. */
  public Delta delta() {
    return new Delta(this);
  }

  public Snapshot upsert(List<?>... rows) {
    return delta().upsert(rows).commit();
  }

  /** Deletes by equality on a key of one column. */
  public Snapshot deleteKeys(Object... keys) {
    return equalityDelete(
        key(), Arrays.stream(keys).map(Collections::singletonList).toArray(List<?>[]::new));
  }

  public Snapshot equalityDelete(List<String> columns, List<?>... values) {
    return delta().equalityDelete(columns, values).commit();
  }

  /** Deletes by equality in one partition of the current spec, whichever holds the rows. */
  public Snapshot equalityDeleteIn(List<?> partition, List<String> columns, List<?>... values) {
    Partition scope = new Partition(table.spec().specId(), new ArrayList<>(partition));
    return delta().equalityDeleteIn(scope, columns, values).commit();
  }

  public Snapshot positionDelete(Predicate<List<Object>> matches) {
    return delta().positionDelete(matches).commit();
  }

  /** Rewrites each file that holds a matching row. An update to null deletes the row. */
  public Snapshot copyOnWrite(Predicate<List<Object>> matches, UnaryOperator<List<Object>> update) {
    OverwriteFiles overwrite = table.newOverwrite();
    for (FileScanTask task : StockReader.tasks(table, head())) {
      List<List<Object>> rows =
          StockReader.liveRows(table, task, table.schema()).stream().map(LiveRow::values).toList();
      if (rows.stream().anyMatch(matches)) {
        overwrite.deleteFile(task.file());
        write(
                rows.stream()
                    .map(row -> matches.test(row) ? update.apply(row) : row)
                    .filter(Objects::nonNull)
                    .toList())
            .forEach(overwrite::addFile);
      }
    }
    return commit(overwrite);
  }

  public Snapshot copyOnWriteDelete(Predicate<List<Object>> matches) {
    return copyOnWrite(matches, row -> null);
  }

  public Snapshot removeFiles(DataFile... files) {
    DeleteFiles delete = table.newDelete();
    Arrays.stream(files).forEach(delete::deleteFile);
    return commit(delete);
  }

  /** Rewrites every data file into the current spec, with the starting sequence number. */
  public Snapshot compact() {
    return planCompaction(file -> true).commit();
  }

  /** Plans to rewrite the chosen files into the current spec. */
  public Compaction planCompaction(Predicate<DataFile> chosen) {
    return new Compaction(this, chosen, row -> files().partitionOf(row.values()));
  }

  /** Plans to rewrite the chosen files, each row staying in its spec and partition. */
  public Compaction planCompactionInPlace(Predicate<DataFile> chosen) {
    return new Compaction(this, chosen, row -> Partition.of(row.file(), table));
  }

  public Snapshot rewriteManifests() {
    table.rewriteManifests().scanManifestsWith(SAME_THREAD).clusterBy(file -> "all").commit();
    return head();
  }

  /** Makes any snapshot the current one, an ancestor or not. */
  public Snapshot rollbackTo(Snapshot snapshot) {
    table.manageSnapshots().setCurrentSnapshot(snapshot.snapshotId()).commit();
    return head();
  }

  /** Expires the snapshots and deletes the files that only they reach. */
  public void expire(Snapshot... snapshots) {
    ExpireSnapshots expiry = table.expireSnapshots().planWith(SAME_THREAD);
    Arrays.stream(snapshots).forEach(snapshot -> expiry.expireSnapshotId(snapshot.snapshotId()));
    expiry.commit();
  }

  /** Expires every snapshot that no branch or tag points at. */
  public void expireAllButHead() {
    table.refresh();
    table
        .expireSnapshots()
        .planWith(SAME_THREAD)
        .expireOlderThan(Long.MAX_VALUE)
        .retainLast(1)
        .commit();
  }

  public void upgradeTo(int formatVersion) {
    table.updateProperties().set(TableProperties.FORMAT_VERSION, "" + formatVersion).commit();
  }

  /** Sets the format of the files written from now on. */
  public void writeAs(FileFormat format) {
    table.updateProperties().defaultFormat(format).commit();
  }

  /** {@code REPLACE TABLE}. With no rows the table has no snapshot, and this returns null. */
  public Snapshot replace(Schema schema, PartitionSpec spec, List<?>... rows) {
    Transaction replace =
        new HadoopTables(hadoop())
            .newReplaceTableTransaction(location(), schema, spec, Map.of(), false);
    if (rows.length > 0) {
      AppendFiles append = replace.newAppend();
      of(replace.table()).write(Arrays.asList(rows)).forEach(append::appendFile);
      append.commit();
    }
    replace.commitTransaction();
    return head();
  }

  /** Commits to this view's branch. */
  public Snapshot commit(SnapshotUpdate<?> update) {
    update.toBranch(branch);
    update.scanManifestsWith(SAME_THREAD);
    Line.writeManifestsWith(update, SAME_THREAD);
    update.commit();
    return head();
  }

  PartitionSpec unpartitionedSpec() {
    if (table.specs().values().stream().noneMatch(PartitionSpec::isUnpartitioned)) {
      UpdatePartitionSpec update = table.updateSpec().addNonDefaultSpec();
      table.spec().fields().forEach(field -> update.removeField(field.name()));
      update.commit();
    }
    return table.specs().values().stream()
        .filter(PartitionSpec::isUnpartitioned)
        .findFirst()
        .orElseThrow();
  }

  /** The shape of a new table. */
  public static final class Builder {
    private final Path folder;
    private final Map<String, String> properties = new HashMap<>(QUICK);
    private Schema schema = SCHEMA;
    private UnaryOperator<PartitionSpec.Builder> partitioning = UnaryOperator.identity();

    private Builder(Path folder) {
      this.folder = folder;
    }

    /** Iceberg assigns the field ids afresh. */
    public Builder schema(Schema value) {
      schema = value;
      return this;
    }

    /** Sets the identifier fields of the schema given so far. */
    public Builder key(String... columns) {
      Set<Integer> ids = new HashSet<>();
      Arrays.stream(columns).forEach(name -> ids.add(schema.findField(name).fieldId()));
      return schema(new Schema(schema.columns(), ids));
    }

    public Builder noKey() {
      return key();
    }

    public Builder partitionBy(UnaryOperator<PartitionSpec.Builder> fields) {
      partitioning = fields;
      return this;
    }

    public Builder formatVersion(int version) {
      return property(TableProperties.FORMAT_VERSION, "" + version);
    }

    public Builder fileFormat(FileFormat format) {
      return property(TableProperties.DEFAULT_FILE_FORMAT, format.name());
    }

    public Builder property(String name, String value) {
      properties.put(name, value);
      return this;
    }

    public TestTable create() {
      PartitionSpec spec = partitioning.apply(PartitionSpec.builderFor(schema)).build();
      return of(new HadoopTables(hadoop()).create(schema, spec, properties, folder.toString()));
    }
  }
}
