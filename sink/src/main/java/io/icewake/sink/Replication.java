package io.icewake.sink;

import static io.icewake.sink.internal.options.ReplicaOptions.BRANCH;
import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_COMMITS;
import static io.icewake.sink.internal.options.ReplicaOptions.COMPACT_INTERVAL;
import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.EXPIRE_SNAPSHOTS;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static io.icewake.sink.internal.options.ReplicaOptions.INTERVAL;
import static io.icewake.sink.internal.options.ReplicaOptions.KEEP_DIVERGED_AS;
import static io.icewake.sink.internal.options.ReplicaOptions.KEY;
import static io.icewake.sink.internal.options.ReplicaOptions.MASK_KEY_ENV;
import static io.icewake.sink.internal.options.ReplicaOptions.MAX_BANDWIDTH;
import static io.icewake.sink.internal.options.ReplicaOptions.MAX_REQUESTS;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.NO_COMPACT;
import static io.icewake.sink.internal.options.ReplicaOptions.ONCE;
import static io.icewake.sink.internal.options.ReplicaOptions.ON_SCHEMA_CHANGE;
import static io.icewake.sink.internal.options.ReplicaOptions.PARALLELISM;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.PIN;
import static io.icewake.sink.internal.options.ReplicaOptions.PIN_MAX_AGE;
import static io.icewake.sink.internal.options.ReplicaOptions.READ_COMPACTIONS;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.sink.internal.options.ReplicaOptions.RETAIN;
import static io.icewake.sink.internal.options.ReplicaOptions.RETRY_FOR;
import static io.icewake.sink.internal.options.ReplicaOptions.STALL_TIMEOUT;
import static io.icewake.sink.internal.options.ReplicaOptions.TARGET_LOCATION;
import static io.icewake.sink.internal.options.ReplicaOptions.TO_SNAPSHOT;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;

import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.sink.internal.flink.ListenerHandle;
import io.icewake.sink.internal.flink.ReplicationJob;
import io.icewake.sink.internal.flink.RetiredOperators;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.sink.internal.options.ReplicaOptions.OnSchemaChange;
import io.icewake.sink.internal.replica.Rescue;
import io.icewake.sink.internal.schedule.Preflight;
import io.icewake.sink.internal.schedule.ReplicationSpec;
import io.icewake.sink.internal.schedule.TablePair;
import io.icewake.sink.internal.schedule.TableSelection;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Jars;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.TableLoader;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a Flink job the operators that keep one Iceberg table equal to another.
 *
 * <pre>{@code
 * Replication.between(sourceLoader, targetLoader).key("id").appendTo(env);
 * env.execute();
 * }</pre>
 *
 * <p>The replica records its own position, so the job needs no checkpoint or savepoint.
 */
public final class Replication {
  private final TablePair tables;
  private final Function<String, TableAddress> besideTarget;
  private Options options = Options.by(Caller.METHOD);
  private @Nullable String uid;

  private Replication(
      TableAddress source, TableAddress target, Function<String, TableAddress> besideTarget) {
    this.tables = new TablePair(source, target);
    this.besideTarget = besideTarget;
  }

  /** The target must exist, and be empty or a replica of the source. */
  public static Replication between(TableLoader source, TableLoader target) {
    Jars.check();
    return new Replication(
        TableAddresses.of(source),
        TableAddresses.of(target),
        name -> {
          throw new Refusal(
              "Cannot create %s through a TableLoader. Name the tables by their catalogs or folders",
              name);
        });
  }

  /** The target is created if it is missing. */
  public static Replication between(
      CatalogLoader sourceCatalog,
      TableIdentifier source,
      CatalogLoader targetCatalog,
      TableIdentifier target) {
    Jars.check();
    return new Replication(
        TableAddresses.inCatalog(sourceCatalog, source),
        TableAddresses.inCatalog(targetCatalog, target),
        name -> TableAddresses.inCatalog(targetCatalog, TableIdentifier.parse(name)));
  }

  /** Between the folders of two Hadoop tables. The target is created if it is missing. */
  public static Replication between(String source, String target) {
    Jars.check();
    return new Replication(
        TableAddresses.folder(source), TableAddresses.folder(target), TableAddresses::folder);
  }

  /** As {@link #between(String, String)}, with these settings for the file systems. */
  public static Replication between(String source, String target, Configuration hadoop) {
    Jars.check();
    return new Replication(
        TableAddresses.folder(source, hadoop),
        TableAddresses.folder(target, hadoop),
        name -> TableAddresses.folder(name, hadoop));
  }

  /**
   * Copies files byte for byte, or reshapes each by the filter, columns and partitioning. This is
   * the default, unless those or an existing target are given for a source with a key.
   */
  public Replication filesMode() {
    return with(MODE, Mode.FILES.toString());
  }

  /** Rewrites rows by key. */
  public Replication rowsMode() {
    return with(MODE, Mode.ROWS.toString());
  }

  /** Keeps the source's whole history, with its snapshot ids, branches, tags and row ids. */
  public Replication mirrorMode() {
    return with(MODE, Mode.MIRROR.toString());
  }

  /** A mirror keeps a snapshot that the source expires, until this long after it was superseded. */
  public Replication retain(Duration value) {
    return with(RETAIN, value);
  }

  /**
   * If a mirror's target has commits that the source lacks, first saves its history as a new table.
   *
   * @param table {@code namespace.table} in the target's catalog, or a folder if the target is one
   */
  public Replication keepDivergedAs(String table) {
    return with(Rescue.TABLE, besideTarget.apply(table)).with(KEEP_DIVERGED_AS, table);
  }

  /** The columns that identify a row. The default is the source's identifier fields. */
  public Replication key(String... columns) {
    return with(KEY, List.of(columns));
  }

  /** Keeps only the rows that match an unbound expression. */
  public Replication filter(Expression filter) {
    return with(WHERE, new ExpressionFilter(filter));
  }

  /**
   * Keeps only these columns. Each is {@code name}, {@code name AS other}, {@code MASK(name) AS
   * other} or {@code * EXCEPT (a, b)}. The masks are {@code sha256}, {@code hmac_sha256} and {@code
   * nullify}.
   */
  public Replication columns(String... columns) {
    return with(COLUMNS, List.of(columns));
  }

  /**
   * The environment variable that holds the key of {@code hmac_sha256}, in the client and in every
   * process of the cluster. The default is {@code ICEWAKE_MASK_KEY}.
   */
  public Replication maskKeyEnv(String variable) {
    return with(MASK_KEY_ENV, variable);
  }

  /** The partitioning of a new target, such as {@code "region, day(ts), bucket(16, id)"}. */
  public Replication partitionBy(String fields) {
    return with(PARTITION_BY, fields);
  }

  public Replication fileFormat(FileFormat format) {
    return with(FILE_FORMAT, format);
  }

  /** In files mode, turns equality deletes into position deletes, which any engine can read. */
  public Replication resolveEqualityDeletes() {
    return with(EQUALITY_DELETES, EqualityDeleteHandling.RESOLVE);
  }

  /** In files mode, copies equality deletes. This is the default for a new replica. */
  public Replication keepEqualityDeletes() {
    return with(EQUALITY_DELETES, EqualityDeleteHandling.KEEP);
  }

  /** The target's table format version, 2 or 3. */
  public Replication formatVersion(int version) {
    return with(FORMAT_VERSION, version);
  }

  /** Where a new target in a catalog keeps its files. By default the catalog decides. */
  public Replication targetLocation(String location) {
    return with(TARGET_LOCATION, location);
  }

  /** Changes the target's columns with the source's. This is the default. */
  public Replication evolveSchema() {
    return with(ON_SCHEMA_CHANGE, OnSchemaChange.EVOLVE);
  }

  /** Stops when the source's columns change, instead of changing the target's. */
  public Replication failOnSchemaChange() {
    return with(ON_SCHEMA_CHANGE, OnSchemaChange.FAIL);
  }

  /** Follows this branch of the source instead of main. */
  public Replication branch(String name) {
    return with(BRANCH, name);
  }

  /** Ends when the target equals this snapshot of the source. */
  public Replication toSnapshot(long snapshotId) {
    return with(TO_SNAPSHOT, snapshotId);
  }

  /** Keeps tags of this name on the source, so that expiry cannot take the replica's position. */
  public Replication pin(String name) {
    return with(PIN, name);
  }

  /** Lets expiry drop the pin this long after the job last ran. By default it lasts for ever. */
  public Replication pinMaxAge(Duration value) {
    return with(PIN_MAX_AGE, value);
  }

  /** First makes the target equal to the source in one commit, whatever it holds now. */
  public Replication resync() {
    return with(RESYNC, true);
  }

  /** In rows mode, reads the source's compactions instead of trusting that they changed no row. */
  public Replication readCompactions() {
    return with(READ_COMPACTIONS, true);
  }

  /** Expires the target's old snapshots. This is the default if Icewake created the target. */
  public Replication expireSnapshots() {
    return with(EXPIRE_SNAPSHOTS, true);
  }

  /** Never expires the target's snapshots. */
  public Replication keepSnapshots() {
    return with(EXPIRE_SNAPSHOTS, false);
  }

  /** Compacts a rows-mode target after so many commits or so long: by default, 100 or an hour. */
  public Replication compactAfter(int commits, Duration time) {
    return with(COMPACT_COMMITS, commits).with(COMPACT_INTERVAL, time).with(NO_COMPACT, false);
  }

  public Replication withoutCompaction() {
    return with(NO_COMPACT, true);
  }

  /** Ends when the target has caught up, instead of following the source. */
  public Replication once() {
    return with(ONCE, true);
  }

  /** How often to look for new commits. The default is 10 seconds. */
  public Replication interval(Duration value) {
    return with(INTERVAL, value);
  }

  /**
   * How long a fault may last before it fails the job for good. The default is 20 seconds, or 15
   * minutes for a catalog or store that a following job cannot reach.
   */
  public Replication retryFor(Duration value) {
    return with(RETRY_FOR, value);
  }

  /** How long work may make no progress before it is tried again. The default is 5 minutes. */
  public Replication stallTimeout(Duration value) {
    return with(STALL_TIMEOUT, value);
  }

  /**
   * Names the operators in savepoints. The default is made of the target's name, and numbered where
   * targets in several catalogs of one job have the same.
   */
  public Replication uid(String value) {
    uid = value;
    return this;
  }

  /** The default is the environment's. */
  public Replication parallelism(int value) {
    return with(PARALLELISM, value);
  }

  /** The most requests that this replication has in flight to its stores, in all its tasks. */
  public Replication maxRequests(int value) {
    return with(MAX_REQUESTS, value);
  }

  /** The most that this replication reads, and the most that it writes, in all its tasks. */
  public Replication maxBandwidth(long bytesPerSecond) {
    return with(MAX_BANDWIDTH, bytesPerSecond);
  }

  /** Where each TaskManager keeps its key index. By default, in {@code java.io.tmpdir}. */
  public Replication indexDir(String folder) {
    options = options.withText(ReplicaOptions.INDEX_DIR, folder);
    return this;
  }

  /** The most disk that the key index takes in each TaskManager. Zero turns it off. */
  public Replication indexSize(long bytes) {
    return with(ReplicaOptions.INDEX_SIZE, bytes);
  }

  /**
   * Checks the tables against the options, and adds the operators.
   *
   * @throws IllegalArgumentException if this replication is not possible; nothing has been written
   */
  public void appendTo(StreamExecutionEnvironment env) {
    Options submitted = options.over(Options.by(Caller.METHOD));
    ReplicationSpec spec = new ReplicationSpec(new TableSelection.One(tables), submitted);
    try (Preflight preflight = Preflight.of(List.of(spec))) {
      String operators =
          uid != null ? uid : ReplicationJob.unusedUid(env, "icewake-" + tables.target().name());
      ReplicationJob.add(
          env,
          preflight.specs(),
          options.get(PARALLELISM).orElse(env.getParallelism()),
          ListenerHandle.log(),
          operators);
      preflight.checked().forEach(table -> RetiredOperators.add(env, table, operators));
    }
  }

  private <T> Replication with(OptionDef<T> option, T value) {
    options = options.with(option, value);
    return this;
  }

  private record ExpressionFilter(Expression expression) implements RowFilter {
    @Override
    public String text() {
      return ExpressionParser.toJson(expression);
    }

    @Override
    public Expression resolve(Schema schema) {
      return expression;
    }
  }
}
