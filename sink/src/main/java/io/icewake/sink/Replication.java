package io.icewake.sink;

import io.icewake.sink.internal.filter.RowFilter;
import io.icewake.sink.internal.job.ListenerHandle;
import io.icewake.sink.internal.job.Preflight;
import io.icewake.sink.internal.job.ReplicationJob;
import io.icewake.sink.internal.job.Route;
import io.icewake.sink.internal.job.TablePair;
import io.icewake.sink.internal.job.Tables;
import io.icewake.sink.internal.replica.Mode;
import io.icewake.sink.internal.replica.ReplicaOptions;
import io.icewake.sink.internal.replica.ReplicaOptions.EqualityDeletes;
import io.icewake.sink.internal.replica.ReplicaOptions.OnSchemaChange;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.internal.upkeep.Compaction;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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
  private final ReplicaOptions.Builder options = ReplicaOptions.builder();
  private boolean once;
  private Duration interval = Route.DEFAULT_INTERVAL;
  private @Nullable Duration retryFor;
  private @Nullable Integer parallelism;
  private @Nullable Compaction compaction =
      new Compaction(Compaction.DEFAULT_COMMITS, Compaction.DEFAULT_TIME);

  private Replication(TableAddress source, TableAddress target) {
    this.tables = new TablePair(source, target);
  }

  /** The target must exist, and be empty or a replica of the source. */
  public static Replication between(TableLoader source, TableLoader target) {
    return new Replication(TableAddresses.of(source), TableAddresses.of(target));
  }

  /** The target is created if it is missing. */
  public static Replication between(
      CatalogLoader sourceCatalog,
      TableIdentifier source,
      CatalogLoader targetCatalog,
      TableIdentifier target) {
    return new Replication(
        TableAddresses.inCatalog(sourceCatalog, source),
        TableAddresses.inCatalog(targetCatalog, target));
  }

  /** Between the folders of two Hadoop tables. The target is created if it is missing. */
  public static Replication between(String source, String target) {
    return new Replication(TableAddresses.folder(source), TableAddresses.folder(target));
  }

  /** As {@link #between(String, String)}, with these settings for the file systems. */
  public static Replication between(String source, String target, Configuration hadoop) {
    return new Replication(
        TableAddresses.folder(source, hadoop), TableAddresses.folder(target, hadoop));
  }

  /** Copies files byte for byte. This is the default, unless an option or the target needs rows. */
  public Replication filesMode() {
    options.mode(Mode.FILES);
    return this;
  }

  /** Rewrites rows by key. */
  public Replication rowsMode() {
    options.mode(Mode.ROWS);
    return this;
  }

  /** The columns that identify a row. The default is the source's identifier fields. */
  public Replication key(String... columns) {
    options.key(List.of(columns));
    return this;
  }

  /** Keeps only the rows that match an unbound expression. */
  public Replication filter(Expression filter) {
    options.filter(new ExpressionFilter(filter));
    return this;
  }

  /** Keeps only these columns. */
  public Replication columns(String... columns) {
    options.columns(List.of(columns));
    return this;
  }

  /** The partitioning of a new target, such as {@code "region, day(ts), bucket(16, id)"}. */
  public Replication partitionBy(String fields) {
    options.partitionBy(fields);
    return this;
  }

  public Replication fileFormat(FileFormat format) {
    options.fileFormat(format);
    return this;
  }

  /** In files mode, turns equality deletes into position deletes, which any engine can read. */
  public Replication resolveEqualityDeletes() {
    options.equalityDeletes(EqualityDeletes.RESOLVE);
    return this;
  }

  /** The target's table format version, 2 or 3. */
  public Replication formatVersion(int version) {
    options.formatVersion(version);
    return this;
  }

  /** Stops when the source's columns change, instead of changing the target's. */
  public Replication failOnSchemaChange() {
    options.onSchemaChange(OnSchemaChange.FAIL);
    return this;
  }

  /** Follows this branch of the source instead of main. */
  public Replication branch(String name) {
    options.branch(name);
    return this;
  }

  /** Ends when the target equals this snapshot of the source. */
  public Replication toSnapshot(long snapshotId) {
    options.toSnapshotId(snapshotId);
    return this;
  }

  /** Keeps tags of this name on the source, so that expiry cannot take the replica's position. */
  public Replication pin(String name) {
    options.pin(name);
    return this;
  }

  /** First makes the target equal to the source in one commit, whatever it holds now. */
  public Replication resync() {
    options.resync(true);
    return this;
  }

  /** In rows mode, reads the source's compactions instead of trusting that they changed no row. */
  public Replication readCompactions() {
    options.neverSkip(true);
    return this;
  }

  /** Expires the target's old snapshots. This is the default if Icewake created the target. */
  public Replication expireSnapshots() {
    options.expireSnapshots(true);
    return this;
  }

  /** Never expires the target's snapshots. */
  public Replication keepSnapshots() {
    options.expireSnapshots(false);
    return this;
  }

  /** Compacts a rows-mode target after so many commits or so long: by default, 100 or an hour. */
  public Replication compactAfter(int commits, Duration time) {
    compaction = new Compaction(commits, time);
    return this;
  }

  public Replication withoutCompaction() {
    compaction = null;
    return this;
  }

  /** Ends when the target has caught up, instead of following the source. */
  public Replication once() {
    once = true;
    return this;
  }

  /** How often to look for new commits. The default is 10 seconds. */
  public Replication interval(Duration value) {
    interval = value;
    return this;
  }

  /**
   * How long a fault may last before it fails the job for good. The default is 20 seconds, or 15
   * minutes for a catalog or store that a following job cannot reach.
   */
  public Replication retryFor(Duration value) {
    retryFor = value;
    return this;
  }

  /** The default is the environment's. */
  public Replication parallelism(int value) {
    parallelism = value;
    return this;
  }

  /**
   * Checks the tables against the options, and adds the operators.
   *
   * @throws IllegalArgumentException if this replication is not possible; nothing has been written
   */
  public void appendTo(StreamExecutionEnvironment env) {
    Route route =
        new Route(new Tables.One(tables), options.build(), once, interval, retryFor, compaction);
    ReplicationJob.add(
        env,
        Preflight.of(List.of(route)),
        Objects.requireNonNullElse(parallelism, env.getParallelism()),
        ListenerHandle.log(),
        "icewake-" + tables.target().name());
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
