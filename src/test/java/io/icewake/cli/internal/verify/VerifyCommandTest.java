package io.icewake.cli.internal.verify;

import static io.icewake.sink.internal.options.ReplicaOptions.COLUMNS;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.WHERE;
import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icewake.cli.DirectReplication;
import io.icewake.cli.Icewake;
import io.icewake.sink.Replication;
import io.icewake.sink.internal.filter.Where;
import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.ForeignTable;
import io.icewake.testing.PublicTables;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VerifyCommandTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir Path folder;
  private TestTable source;
  private Path target;

  @BeforeEach
  void createSource() {
    source = TestTable.at(folder.resolve("source")).create();
    target = folder.resolve("target");
    source.upsert(row(1, "eu", "a"), row(2, "us", "b"), row(3, "eu", "c"));
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void comparesWithTheClaimedSnapshotRatherThanTheHead(Mode mode) {
    long claimed = source.deleteKeys(3).snapshotId();
    replicate(source.location(), Options.by(Caller.FLAG).with(MODE, mode.toString()));
    source.upsert(row(1, "eu", "later"));
    source.table().updateSchema().deleteColumn("data").renameColumn("region", "area").commit();

    assertThat(verify(source.location(), target)).as("%s", err).isZero();
    assertThat(out.toString())
        .startsWith("Equal: ")
        .contains("2 rows of snapshot " + claimed, "1 snapshot behind");
  }

  @Test
  void appliesTheFilterAndColumnsOfTheReplica() {
    replicate(
        source.location(),
        Options.by(Caller.FLAG)
            .with(WHERE, Where.parse("region = 'eu'"))
            .with(COLUMNS, List.of("data", "id")));
    source.table().updateSchema().renameColumn("region", "area").commit();

    assertThat(verify(source.location(), target)).as("%s", err).isZero();
    assertThat(out.toString()).contains("2 rows");
  }

  @Test
  void showsDifferencesThatLeaveTheRowCountAlone() {
    replicate(source.location(), Options.by(Caller.FLAG).with(MODE, Mode.ROWS.toString()));
    TestTable.load(target)
        .delta()
        .delete(row(2, "us", "b"))
        .insert(row(1, "eu", "\033[2J"))
        .commit();

    assertThat(verify(source.location(), target)).as("%s", err).isEqualTo(1);
    assertThat(out.toString().lines().skip(1))
        .containsExactly(
            "Only in the source: 1 row",
            "  {id: 2, region: \"us\", data: \"b\"}",
            "Only in the replica: 1 row",
            "  {id: 1, region: \"eu\", data: \"\\u001b[2J\"}",
            "Duplicated in the replica: 1 key",
            "  {id: 1} (2 times)",
            "To make them equal, run replicate with --resync.");
  }

  @Test
  void findsTheRowThatAFaultyCompactionBroughtBack() {
    source.positionDelete(row -> row.get(0).equals(2));
    replicate(source.location(), Options.by(Caller.FLAG).with(MODE, Mode.ROWS.toString()));
    source.planCompaction(file -> true).adding(row(2, "us", "b")).commit();
    replicate(source.location(), Options.by(Caller.FLAG).with(MODE, Mode.ROWS.toString()));

    assertThat(verify(source.location(), target)).isEqualTo(1);
    assertThat(out.toString()).contains("Only in the source: 1 row");
  }

  @Test
  void reportsDuplicateKeysThatBothTablesHoldWithoutFailing() {
    source.append(row(1, "eu", "again"));
    replicate(source.location(), Options.by(Caller.FLAG));

    assertThat(verify(source.location(), target)).isZero();
    assertThat(out.toString()).contains("Duplicated in the source: 1 key");
  }

  @Test
  void namesAFileThatIsMissing() {
    replicate(source.location(), Options.by(Caller.FLAG));
    String lost = TestTable.load(target).dataFiles().get(0).location();
    source.table().io().deleteFile(lost);

    assertThat(verify(source.location(), target)).isEqualTo(3);
    assertThat(err.toString()).contains(lost).hasLineCount(1);
  }

  @Test
  void refusesWhatCannotBeCompared() {
    assertThat(verify(source.location(), target)).isEqualTo(2);
    replicate(source.location(), Options.by(Caller.FLAG));
    assertThat(verify(target, source.location())).isEqualTo(2);
    assertThat(verify(source.location(), target, "--parallelism=0")).isEqualTo(2);
    source.deleteKeys(1);
    source.expireAllButHead();
    assertThat(verify(source.location(), target)).isEqualTo(2);

    assertThat(out.toString()).isEmpty();
    assertThat(err.toString())
        .hasLineCount(4)
        .containsSubsequence("Cannot find", "replica", "--parallelism", "expired", "--resync");
  }

  @PublicTables.Each
  void acceptsTheReplicaOfAPublicTable(String name) {
    replicate(PublicTables.folder(name).toString(), Options.by(Caller.FLAG));

    assertThat(verify(PublicTables.folder(name), target)).as("%s%s", out, err).isZero();
  }

  @Test
  void acceptsTimesInMicrosecondsThatRowsModeRewrote() {
    Schema schema =
        new Schema(
            required(1, "id", Types.IntegerType.get()), optional(2, "at", Types.TimeType.get()));
    TestTable times = TestTable.at(folder.resolve("times")).schema(schema).key("id").create();
    times.append(row(1, LocalTime.parse("12:34:56.123456")));
    replicate(times.location(), Options.by(Caller.FLAG).with(MODE, Mode.ROWS.toString()));

    assertThat(verify(times.location(), target)).as("%s%s", out, err).isZero();
  }

  private int verify(Object... arguments) {
    return Icewake.run(
        new PrintWriter(out),
        new PrintWriter(err),
        Stream.concat(Stream.of("verify"), Stream.of(arguments).map(String::valueOf))
            .toArray(String[]::new));
  }

  private void replicate(String from, Options options) {
    DirectReplication.run(from, target, options);
  }

  @ParameterizedTest
  @EnumSource(names = {"FILES", "ROWS"})
  void refusesAReplicaThatLostAColumn(Mode mode) {
    replicate(source.location(), Options.by(Caller.FLAG).with(MODE, mode.toString()));
    TestTable.load(target).table().updateSchema().deleteColumn("data").commit();

    assertThat(verify(source.location(), target)).isEqualTo(2);
    assertThat(err.toString()).contains("data was dropped", "--resync");
  }

  @Test
  void refusesAReplicaWhoseFirstLoadIsUnfinished() {
    TestTable empty = TestTable.at(folder.resolve("empty")).create();
    replicate(empty.location(), Options.by(Caller.FLAG));
    assertThat(verify(empty.location(), target)).isZero();
    empty.append(row(1, "eu", "a"));

    assertThat(verify(empty.location(), target)).isEqualTo(2);
    assertThat(err.toString()).contains("first load");
  }

  @Test
  void goesByNamesWhereTheWriterHasMixedUpFieldIds() {
    replicate(source.location(), Options.by(Caller.FLAG).with(MODE, Mode.ROWS.toString()));
    TestTable.load(target)
        .table()
        .updateProperties()
        .set("icewake.field-ids", "1:1,2:3,3:2")
        .commit();
    source.upsert(row(4, "eu", "d"));
    TestTable replica = TestTable.load(target);
    commitWithMarker(replica, row(4, "d", "eu"));

    assertThat(verify(source.location(), target)).as("%s", err).isEqualTo(1);
    assertThat(out.toString()).contains("{id: 4, region: \"eu\", data: \"d\"}");
  }

  @Test
  void goesByTheTypedFilterWhereTheWriterHasStoredAnother() {
    replicate(source.location(), Options.by(Caller.FLAG).with(WHERE, Where.parse("region = 'eu'")));
    ForeignTable.editMetadata(
        TestTable.load(target).table(),
        metadata ->
            ((ObjectNode) metadata.findValue("summary")).put("icewake.filter", "region = 'us'"));

    assertThat(verify(source.location(), target)).as("%s", err).isEqualTo(1);
  }

  @Test
  void readsTheFilterOfTheJavaApi() throws Exception {
    StreamExecutionEnvironment job = SharedCluster.environment(1);
    Replication.between(source.location(), target.toString())
        .filter(Expressions.equal("REGION", "eu"))
        .once()
        .appendTo(job);
    job.execute();

    assertThat(verify(source.location(), target)).as("%s", err).isZero();
    assertThat(out.toString()).contains("2 rows", "under the filter");
  }

  @ParameterizedTest
  @EnumSource(names = {"FILES", "ROWS"})
  void findsTheColumnsOfAMarkerThatNamesNoSchema(Mode mode) {
    replicate(source.location(), Options.by(Caller.FLAG).with(MODE, mode.toString()));
    ForeignTable.editMetadata(
        TestTable.load(target).table(),
        metadata ->
            ((ObjectNode) metadata.findValue("summary"))
                .remove(
                    List.of("icewake.source.schema-id", "icewake.source.snapshot-fingerprint")));
    source.table().updateSchema().deleteColumn("data").commit();
    source.table().updateSchema().renameColumn("region", "area").commit();

    assertThat(verify(source.location(), target)).as("%s", err).isZero();
    assertThat(out.toString()).contains("3 rows", "behind a change to the source's columns");
  }

  @Test
  void readsAColumnThatIsNamedLikeThePosition() {
    source.positionDelete(row -> row.get(0).equals(2));
    source.table().updateSchema().renameColumn("data", "_pos").commit();
    replicate(source.location(), Options.by(Caller.FLAG));

    assertThat(verify(source.location(), target)).as("%s", err).isZero();
    assertThat(out.toString()).contains("2 rows");
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void readsTheDefaultOfAColumnThatOrcFilesLack(Mode mode) {
    TestTable orc =
        TestTable.at(folder.resolve("orc")).formatVersion(3).fileFormat(FileFormat.ORC).create();
    orc.append(row(1, "eu", "a"));
    replicate(orc.location(), Options.by(Caller.FLAG).with(MODE, mode.toString()));
    orc.table()
        .updateSchema()
        .addColumn("tier", Types.IntegerType.get(), Expressions.lit(7))
        .commit();
    orc.append(row(2, "us", "b", null));
    replicate(orc.location(), Options.by(Caller.FLAG).with(MODE, mode.toString()));
    assertThat(verify(orc.location(), target)).as("%s%s", out, err).isZero();

    TestTable.load(target).equalityDelete(List.of("id"), row(1));
    assertThat(verify(orc.location(), target)).isEqualTo(1);
    assertThat(out.toString()).contains("{id: 1, region: \"eu\", data: \"a\", tier: 7}");
  }

  /** Commits a row as a faulty writer would, with a marker for the source's head. */
  private void commitWithMarker(TestTable replica, List<?> row) {
    AppendFiles append = replica.table().newAppend().appendFile(replica.write(List.of(row)).get(0));
    replica.head().summary().entrySet().stream()
        .filter(
            entry ->
                entry.getKey().startsWith("icewake.") && !entry.getKey().endsWith("fingerprint"))
        .forEach(entry -> append.set(entry.getKey(), entry.getValue()));
    replica.commit(
        append.set("icewake.source.snapshot-id", Long.toString(source.head().snapshotId())));
  }
}
