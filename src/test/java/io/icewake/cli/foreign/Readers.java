package io.icewake.cli.foreign;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.cli.DirectReplication;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.source.IcewakeSource;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Mirrors;
import io.icewake.testing.Rows;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import io.icewake.testing.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.source.StreamingStartingStrategy;

/** Everything that reads a source: both modes, the changelog and verify. */
record Readers(String source, Path folder) {
  enum Way {
    KEEP,
    RESOLVE,
    ROWS,
    PARTS;

    Options options() {
      Options options = Options.by(Caller.FLAG);
      return switch (this) {
        case KEEP -> options;
        case RESOLVE -> options.with(EQUALITY_DELETES, EqualityDeleteHandling.RESOLVE);
        case PARTS ->
            options.with(MODE, Mode.FILES.toString()).with(FILE_FORMAT, FileFormat.PARQUET);
        case ROWS -> options.with(MODE, Mode.ROWS.toString());
      };
    }
  }

  Path target(Way way) {
    return folder.resolve(way.name());
  }

  TestTable replicate(Way way) {
    return replicate(way, way.options());
  }

  TestTable replicate(Way way, Options options) {
    DirectReplication.run(source, target(way), options);
    return TestTable.load(target(way));
  }

  /** A mirror keeps the quirks, which Iceberg's reader may fail on, so verify reads it. */
  void assertMirrors(Rows rows) throws Exception {
    Path mirror = folder.resolve("mirror");
    DirectReplication.run(source, mirror, Options.by(Caller.FLAG).with(MODE, "mirror"));
    assertThat(Mirrors.facts(TestTable.load(mirror).table()))
        .isEqualTo(Mirrors.facts(TestTable.load(Path.of(source)).table()));
    assertThat(exits(0, "verify", source, mirror).out())
        .contains("holds the " + rows.size() + " row")
        .doesNotContain("behind");
  }

  /** Replicates, and holds the replica against the rows by Iceberg's reader and by verify. */
  void assertReplicates(Way way, Rows rows) throws Exception {
    assertThat(replicate(way).rows()).as("%s", way).isEqualTo(rows);
    assertVerifies(way, rows);
  }

  void assertVerifies(Way way, Rows rows) throws Exception {
    assertThat(exits(0, "verify", source, target(way)).out())
        .contains("Equal: ", "holds the " + rows.size() + " row")
        .doesNotContain("behind");
  }

  /** What is left after every change of the table's history. */
  Rows replayChangelog(Schema schema) throws Exception {
    List<List<Object>> rows = new ArrayList<>();
    CloseableIterator<RowData> changes =
        IcewakeSource.forRowData()
            .tableLoader(TableLoader.fromHadoopTable(source, TestTable.hadoop()))
            .streamingStartingStrategy(StreamingStartingStrategy.INCREMENTAL_FROM_EARLIEST_SNAPSHOT)
            .streaming(false)
            .set("max-allowed-planning-failures", "0")
            .buildStream(SharedCluster.environment(1))
            .executeAndCollect();
    try (changes) {
      changes.forEachRemaining(
          change -> {
            List<Object> row = Values.of(schema, change);
            if (change.getRowKind() == RowKind.INSERT
                || change.getRowKind() == RowKind.UPDATE_AFTER) {
              rows.add(row);
            } else {
              assertThat(rows.remove(row)).as("%s was there", row).isTrue();
            }
          });
    }
    return Rows.copyOf(rows);
  }

  /** Each reader that decodes rows stops with exit code 2 and these words. */
  void assertRefused(String... phrases) throws Exception {
    for (Way way : List.of(Way.ROWS, Way.PARTS)) {
      assertThatThrownBy(() -> replicate(way))
          .satisfies(
              failure ->
                  assertThat(Faults.refusal(failure).orElse(failure.toString())).contains(phrases))
          .matches(failure -> Faults.refusal(failure).isPresent());
    }
    assertThat(exits(2, "changes", source, "--parallelism=1").err())
        .contains(phrases)
        .hasLineCount(1);
  }
}
