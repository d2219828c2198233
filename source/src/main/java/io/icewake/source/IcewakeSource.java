package io.icewake.source;

import static io.icewake.source.internal.changelog.spec.ChangelogOptions.BRANCH;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.CHANGELOG;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.END_SNAPSHOT_ID;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.END_TAG;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.MONITOR_INTERVAL;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.NET_CHANGES;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.PIN;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.SKIP_COMPACTIONS;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.STARTING_STRATEGY;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.START_SNAPSHOT_ID;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.START_SNAPSHOT_TIMESTAMP;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.START_TAG;
import static io.icewake.source.internal.changelog.spec.ChangelogOptions.STREAMING;
import static java.util.Objects.requireNonNullElse;

import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Jars;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.changelog.ChangelogTopology;
import io.icewake.source.internal.changelog.spec.Callers;
import io.icewake.source.internal.changelog.spec.ChangelogOptions;
import io.icewake.source.internal.changelog.spec.ChangelogRequest;
import io.icewake.source.internal.changelog.spec.MetadataColumn;
import io.icewake.source.internal.changelog.spec.RowShape;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.source.StreamingStartingStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Iceberg table as a stream of inserts, updates and deletes.
 *
 * <pre>{@code
 * DataStream<RowData> changes = IcewakeSource.forRowData().tableLoader(loader).buildStream(env);
 * }</pre>
 *
 * <p>Each key's changes leave one subtask in commit order, exactly once under checkpoints. The
 * stream has no timestamps or watermarks, and every column of its type is nullable.
 */
public final class IcewakeSource {
  private IcewakeSource() {}

  public static Builder forRowData() {
    Jars.check();
    return new Builder();
  }

  /** The methods that Iceberg's own sources have too mean what they mean there. */
  public static final class Builder {
    private final Map<String, String> options = new LinkedHashMap<>();
    private final Set<String> givenByKey = new HashSet<>();
    private @Nullable TableLoader loader;
    private @Nullable StreamExecutionEnvironment environment;
    private @Nullable String uidPrefix;
    private UnaryOperator<Schema> projection = UnaryOperator.identity();
    private List<String> key = List.of();
    private Expression filter = Expressions.alwaysTrue();
    private @Nullable List<MetadataColumn> metadata;

    private Builder() {}

    /** The table to read. The loader is cloned, and stays the caller's to close. */
    public Builder tableLoader(TableLoader tableLoader) {
      loader = tableLoader;
      return this;
    }

    /** The environment for {@link #build()}. */
    public Builder env(StreamExecutionEnvironment env) {
      environment = env;
      return this;
    }

    /** {@link Changelog#FULL} by default. */
    public Builder changelog(Changelog changelog) {
      return set(CHANGELOG, changelog);
    }

    /** The columns by which changes are ordered and paired. By default, the identifier fields. */
    public Builder key(String... columns) {
      key = List.of(columns);
      return this;
    }

    /** Only these columns, in this order. {@code a.b} picks a field of a struct. */
    public Builder project(String... columns) {
      List<String> names = List.of(columns);
      projection = schema -> RowShape.select(schema, names);
      return this;
    }

    /** Only the columns of this schema, which has the table's field ids. */
    public Builder project(Schema columns) {
      projection = schema -> columns;
      return this;
    }

    /** Only rows that match all these. An update that leaves or enters them is a -D or a +I. */
    public Builder filters(List<Expression> filters) {
      filter = filters.stream().reduce(Expressions.alwaysTrue(), Expressions::and);
      return this;
    }

    /**
     * Appends any of {@code _change_type}, {@code _commit_snapshot_id}, {@code _commit_timestamp}
     * and {@code _commit_sequence_number} to each row. By default {@link Changelog#APPEND} has all,
     * and the others none.
     */
    public Builder metadataColumns(String... columns) {
      metadata = Stream.of(columns).map(MetadataColumn::named).toList();
      return this;
    }

    /** If false, the stream ends at the snapshot that is current now. True by default. */
    public Builder streaming(boolean streaming) {
      return set(STREAMING, streaming);
    }

    /** Where each TaskManager keeps its key index. By default, in {@code java.io.tmpdir}. */
    public Builder indexDir(String folder) {
      return set(ChangelogOptions.INDEX_DIR, folder);
    }

    /** The most disk that the key index takes in each TaskManager. Zero turns it off. */
    public Builder indexSize(long bytes) {
      return set(ChangelogOptions.INDEX_SIZE, bytes + " bytes");
    }

    /** With no start at all, the current rows come first and then the changes. */
    public Builder streamingStartingStrategy(StreamingStartingStrategy strategy) {
      return set(STARTING_STRATEGY, strategy);
    }

    /**
     * Starts after this snapshot. Under {@code INCREMENTAL_FROM_SNAPSHOT_ID} it starts with the
     * snapshot's own changes, and under {@code TABLE_SCAN_THEN_INCREMENTAL} with all its rows.
     */
    public Builder startSnapshotId(long snapshotId) {
      return set(START_SNAPSHOT_ID, snapshotId);
    }

    /** Like {@link #startSnapshotId}, for the snapshot of a tag. */
    public Builder startTag(String tag) {
      return set(START_TAG, tag);
    }

    /** Starts with the first commit of the current ancestry that was made at or after this time. */
    public Builder startSnapshotTimestamp(long epochMillis) {
      return set(START_SNAPSHOT_TIMESTAMP, epochMillis);
    }

    /** Ends after this snapshot. */
    public Builder endSnapshotId(long snapshotId) {
      return set(END_SNAPSHOT_ID, snapshotId);
    }

    /** Ends after the snapshot of this tag. */
    public Builder endTag(String tag) {
      return set(END_TAG, tag);
    }

    public Builder branch(String branch) {
      return set(BRANCH, branch);
    }

    /** The wait between looks for new commits. Ten seconds by default. */
    public Builder monitorInterval(Duration interval) {
      return set(MONITOR_INTERVAL, interval.toMillis() + " ms");
    }

    /** Emits the net effect of a backlog, rather than each of its commits. */
    public Builder netChanges() {
      return set(NET_CHANGES, true);
    }

    /** Reads and compares the files of {@code replace} snapshots, rather than trusting them. */
    public Builder neverSkipCompactions() {
      return set(SKIP_COMPACTIONS, false);
    }

    /** Keeps tags on the table, so that expiry cannot take the last checkpoint's position. */
    public Builder pin(String tagName) {
      return set(PIN, tagName);
    }

    /** Lets expiry drop the pin this long after the job last ran. By default it lasts for ever. */
    public Builder pinMaxAge(Duration age) {
      return set(ChangelogOptions.PIN_MAX_AGE, age.toMillis() + " ms");
    }

    /**
     * Without state, starts where the pin is. If the table has no such pin, the other start
     * applies.
     */
    public Builder startFromPin() {
      return set(ChangelogOptions.START_FROM_PIN, true);
    }

    /** Gives the operators uids, so that savepoints outlive changes to the rest of the job. */
    public Builder uidPrefix(String prefix) {
      uidPrefix = prefix;
      return this;
    }

    /** Sets an option by its name in SQL. */
    public Builder set(String option, String value) {
      options.put(option, value);
      givenByKey.add(option);
      return this;
    }

    public Builder setAll(Map<String, String> values) {
      values.forEach(this::set);
      return this;
    }

    /** Like {@link #buildStream}, in the environment given to {@link #env}. */
    public DataStream<RowData> build() {
      if (environment == null) {
        throw new Refusal("Cannot build the changelog without an environment: call env(...) first");
      }
      return buildStream(environment);
    }

    /**
     * Loads the table, fixes the start and the row type, and adds the source to the job.
     *
     * @throws IllegalArgumentException naming an unknown option, snapshot, tag, branch or column
     */
    public DataStream<RowData> buildStream(StreamExecutionEnvironment env) {
      if (loader == null) {
        throw new Refusal(
            "Cannot build the changelog without a table: call tableLoader(...) first");
      }
      Callers callers = new Callers(Caller.METHOD, Set.copyOf(givenByKey));
      boolean appends = ChangelogOptions.parse(options, callers).get(CHANGELOG) == Changelog.APPEND;
      return ChangelogTopology.byKey(
          env,
          new ChangelogRequest(
              loader,
              options,
              callers,
              projection,
              key,
              filter,
              requireNonNullElse(metadata, appends ? List.of(MetadataColumn.values()) : List.of())),
          role -> Optional.ofNullable(uidPrefix).map(prefix -> prefix + "-" + role));
    }

    private Builder set(ConfigOption<?> option, Object value) {
      options.put(option.key(), value.toString());
      givenByKey.remove(option.key());
      return this;
    }
  }
}
