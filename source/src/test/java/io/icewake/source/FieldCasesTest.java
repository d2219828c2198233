package io.icewake.source;

import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.Compaction;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import io.icewake.testing.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Histories that have gone wrong for users of Iceberg. */
class FieldCasesTest {
  @TempDir Path folder;

  @Test
  void aCompactionCommittedWithItsStartingSequenceNumberEmitsNothing() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"), row(2, "eu", "b"));
    Compaction planned = table.planCompaction(file -> true);
    table.upsert(row(1, "eu", "new"));
    planned.commit();

    assertThat(changesAfterFirstCommit(table)).containsExactly("-U[1, eu, a]", "+U[1, eu, new]");
    checkUpsert(table);
  }

  @Test
  void aRowComesBackWhenTheCommitOfACompactionDropsItsDelete() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"), row(2, "eu", "b"));
    Compaction planned = table.planCompaction(file -> true);
    table.deleteKeys(1);
    table.append(row(3, "eu", "c"));
    planned.commit();

    assertThat(table.rows().size()).isEqualTo(3);
    assertThat(changesAfterFirstCommit(table))
        .containsExactlyInAnyOrder("-D[1, eu, a]", "+I[3, eu, c]", "+I[1, eu, a]");
  }

  @Test
  void aRowThatAFaultyCompactionBringsBackShowsWhenCompactionsAreNeverSkipped() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"), row(2, "eu", "b"));
    Snapshot deleted = table.positionDelete(row -> row.get(0).equals(1));
    table.planCompaction(file -> true).adding(row(1, "eu", "a")).commit();

    try (ChangelogJob job =
        new ChangelogJob(table).with(source -> source.startSnapshotId(deleted.snapshotId()))) {
      assertThat(job.run(2)).isEmpty();
      assertThat(job.storage.opened()).noneMatch(path -> path.contains("/data/"));
      assertThat(job.with(IcewakeSource.Builder::neverSkipCompactions).run(2))
          .map(Event::toString)
          .containsExactly("+I[1, eu, a]");
    }
  }

  @Test
  void anUpdateThatMovesARowToAnotherPartitionIsOneUpdate() throws Exception {
    TestTable table = byRegion();
    table.append(row(1, "eu", "a"), row(2, "eu", "b"));
    table.delta().delete(row(1, "eu", "a")).upsert(row(1, "us", "a")).commit();
    table.copyOnWrite(row -> row.get(0).equals(1), row -> row(1, "asia", "a"));

    assertThat(changesAfterFirstCommit(table))
        .containsExactly("-U[1, eu, a]", "+U[1, us, a]", "-U[1, us, a]", "+U[1, asia, a]");
    checkUpsert(table);
  }

  @Test
  void anEqualityDeleteInAPartitionWithoutTheKeyEmitsNothing() throws Exception {
    TestTable table = byRegion();
    table.append(row(1, "eu", "a"));
    table.equalityDeleteIn(row("us"), List.of("id"), row(1));

    assertThat(changesAfterFirstCommit(table)).isEmpty();
    checkUpsert(table);
  }

  @Test
  void anUpsertUnderANewSpecLeavesTheOldRowAsIcebergsReaderDoes() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"));
    table.table().updateSpec().addField("region").commit();
    table.upsert(row(1, "eu", "b"));

    assertThat(changesAfterFirstCommit(table)).containsExactly("+I[1, eu, b]");
  }

  @Test
  void aNullInAnEqualityDeleteMatchesOnlyWithTheOtherColumns() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, null, "a"), row(2, null, "b"));
    table.equalityDelete(List.of("id", "region"), row(1, null));

    assertThat(changesAfterFirstCommit(table)).containsExactly("-D[1, null, a]");
    checkUpsert(table);
  }

  @Test
  void anEqualityDeleteOnANewColumnSparesOlderRows() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"));
    table.table().updateSchema().addColumn("tag", Types.StringType.get()).commit();
    table.equalityDelete(List.of("tag"), row("x"));

    assertThat(changesAfterFirstCommit(table)).isEmpty();
  }

  @Test
  void anIntDeleteOfNullRemovesOnlyNullAfterThePromotionToLong() throws Exception {
    TestTable table =
        TestTable.at(folder)
            .schema(new Schema(optional(1, "id", Types.IntegerType.get())))
            .create();
    DeleteFile nulls =
        table
            .files()
            .equalityDeletes(
                table.files().partitionOf(row(0)), List.of(1), List.of(row((Object) null)));
    table.table().updateSchema().updateColumn("id", Types.LongType.get()).commit();
    table.append(row((Object) null), row(0L), row(1L), row(1L << 32));
    table.commit(table.table().newRowDelta().addDeletes(nulls));

    assertThat(changesAfterFirstCommit(table)).containsExactly("-D[null]");
    checkUpsert(table, List.of("id"));
  }

  @Test
  void anEqualityDeleteStillAppliesAfterItsColumnIsDropped() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"), row(2, "us", "b"));
    table.equalityDelete(List.of("region"), row("eu"));
    table.table().updateSchema().deleteColumn("region").commit();

    assertThat(changesAfterFirstCommit(table)).containsExactly("-D[1, a]");
    checkUpsert(table);
  }

  static Stream<Arguments> keys() {
    LocalDateTime time = LocalDateTime.parse("1969-12-31T23:59:59.000001");
    return Stream.of(
        Arguments.of(Types.BinaryType.get(), new byte[] {1}, new byte[] {1, 0}),
        Arguments.of(Types.FixedType.ofLength(2), new byte[] {1, -1}, new byte[] {1, 0}),
        Arguments.of(Types.UUIDType.get(), new UUID(1, 2), new UUID(3, 2)),
        Arguments.of(Types.DecimalType.of(20, 2), new BigDecimal("1.10"), new BigDecimal("-1.10")),
        Arguments.of(Types.DateType.get(), time.toLocalDate(), time.toLocalDate().plusDays(1)),
        Arguments.of(Types.TimestampType.withoutZone(), time, time.plus(1, ChronoUnit.MICROS)),
        Arguments.of(
            Types.TimestampType.withZone(),
            time.atOffset(ZoneOffset.UTC),
            time.plusHours(1).atOffset(ZoneOffset.UTC)),
        Arguments.of(
            Types.StructType.of(required(3, "part", Types.StringType.get())), row("a"), row("b")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("keys")
  void keysOfEveryTypeKeepOneRowEach(Type type, Object first, Object second) throws Exception {
    Schema schema =
        new Schema(required(1, "key", type), optional(2, "data", Types.StringType.get()));
    TestTable table =
        TestTable.at(folder).schema(schema).key(type.isStructType() ? "key.part" : "key").create();
    table.upsert(row(first, "a"), row(second, "b"));
    table.upsert(row(first, "c"), row(second, "d"));

    // Spelled out, because Iceberg's Flink reader loses all but one fixed key of a delete file.
    Schema stored = table.table().schema();
    Rows expected =
        Rows.of(
            Values.project(stored, stored, row(first, "c")),
            Values.project(stored, stored, row(second, "d")));

    try (ChangelogJob job = new ChangelogJob(table).fromEarliest()) {
      List<Event> full = job.run(2);
      assertThat(full)
          .map(event -> event.kind().shortString())
          .containsExactlyInAnyOrder("+I", "+I", "-U", "+U", "-U", "+U");
      assertThat(Oracle.replayFull(full)).isEqualTo(expected);
      job.source.changelog(Changelog.UPSERT);
      assertThat(Oracle.replayUpsert(job.run(2), stored, table.key())).isEqualTo(expected);
    }
  }

  @Test
  void equalityIdsInAnotherOrderApplyUnderAnyProjection() throws Exception {
    TestTable table = TestTable.at(folder).create();
    Snapshot first = table.append(row(1, "eu", "a"), row(2, "eu", "b"));
    table.equalityDelete(List.of("region", "id"), row("eu", 1));
    Schema schema = table.table().schema();

    try (ChangelogJob job =
        new ChangelogJob(table).with(source -> source.startSnapshotId(first.snapshotId()))) {
      assertThat(job.project(schema, "id", "region").run(2))
          .map(Event::toString)
          .containsExactly("-D[1, eu]");
      assertThat(job.project(schema, "region", "id").run(2))
          .map(Event::toString)
          .containsExactly("-D[eu, 1]");
      assertThat(job.project(schema, "data").run(2)).map(Event::toString).containsExactly("-D[a]");
    }
  }

  @Test
  void aKeyWrittenTwiceInOneCommitShowsOnlyItsLastRow() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"));
    table.upsert(row(1, "eu", "b"), row(1, "eu", "c"));

    assertThat(changesAfterFirstCommit(table)).containsExactly("-U[1, eu, a]", "+U[1, eu, c]");
    checkUpsert(table);
  }

  @Test
  void aVectorThatRepeatsEarlierPositionsEmitsOnlyTheNewOnes() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "eu", "c"), row(4, "eu", "d"));
    table.positionDelete(row -> row.get(0).equals(1));
    table.upgradeTo(3);
    table.positionDelete(row -> row.get(0).equals(2));
    table.positionDelete(row -> row.get(0).equals(3));

    assertThat(changesAfterFirstCommit(table))
        .containsExactlyInAnyOrder("-D[1, eu, a]", "-D[2, eu, b]", "-D[3, eu, c]");
  }

  @Test
  void eachRowOfAFileThatIsDeletedFromAndThenRemovedIsRetractedOnce() throws Exception {
    TestTable table = TestTable.at(folder).create();
    table.append(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "eu", "c"));
    Snapshot start = table.positionDelete(row -> row.get(0).equals(1));
    table.positionDelete(row -> row.get(0).equals(2));
    table.removeFiles(table.dataFiles().get(0));

    try (ChangelogJob job =
        new ChangelogJob(table).with(source -> source.startSnapshotId(start.snapshotId()))) {
      assertThat(job.run(2))
          .map(Event::toString)
          .containsExactlyInAnyOrder("-D[2, eu, b]", "-D[3, eu, c]");
      assertThat(job.with(IcewakeSource.Builder::netChanges).run(2))
          .map(Event::toString)
          .containsExactlyInAnyOrder("-D[2, eu, b]", "-D[3, eu, c]");
    }
  }

  @Test
  void noSnapshotEmptyCommitsAndADeleteFileForSeveralDataFilesAreNoObstacle() throws Exception {
    TestTable table = TestTable.at(folder).create();
    try (ChangelogJob job = new ChangelogJob(table)) {
      assertThat(job.run(2)).isEmpty();
    }
    table.emptyCommit();
    table.append(row(1, "eu", "a"));
    table.emptyCommit();
    table.append(row(2, "eu", "b"));
    table.positionDelete(row -> true);

    assertThat(table.deleteFiles()).hasSize(1);
    assertThat(changesAfterFirstCommit(table))
        .containsExactlyInAnyOrder("+I[1, eu, a]", "+I[2, eu, b]", "-D[1, eu, a]", "-D[2, eu, b]");
  }

  @Test
  void duplicatesAreRetractedByCount() throws Exception {
    TestTable table = TestTable.at(folder).noKey().create();
    table.append(row(1, "eu", "a"), row(1, "eu", "a"), row(1, "eu", "a"));
    AtomicInteger copies = new AtomicInteger();
    table.copyOnWrite(row -> true, row -> copies.incrementAndGet() == 1 ? row : null);

    assertThat(changesAfterFirstCommit(table)).containsExactly("-D[1, eu, a]", "-D[1, eu, a]");
  }

  @Test
  void aRewriteThatReordersAMapOrChangesTheBitsOfNanChangesNoRow() throws Exception {
    Schema schema =
        new Schema(
            optional(1, "number", Types.DoubleType.get()),
            optional(
                2,
                "map",
                Types.MapType.ofOptional(3, 4, Types.IntegerType.get(), Types.StringType.get())));
    TestTable table = TestTable.at(folder).schema(schema).create();
    TreeMap<Integer, String> map = new TreeMap<>(Map.of(1, "a", 2, "b"));
    table.append(row(Double.NaN, map));
    table.copyOnWrite(
        row -> true, row -> row(Double.longBitsToDouble(0x7ff8000000000001L), map.descendingMap()));

    assertThat(changesAfterFirstCommit(table)).isEmpty();
  }

  private TestTable byRegion() {
    return TestTable.at(folder).partitionBy(spec -> spec.identity("region")).create();
  }

  /** Also checks the whole changelog against the stock reader. */
  private static List<String> changesAfterFirstCommit(TestTable table) throws Exception {
    long first = SnapshotUtil.oldestAncestor(table.table()).snapshotId();
    try (ChangelogJob job = new ChangelogJob(table).fromEarliest()) {
      List<Event> events = job.run(2);
      new Oracle(table.table(), table.key()).checkFull(events);
      return events.stream()
          .filter(event -> event.snapshotId() != first)
          .map(Event::toString)
          .toList();
    }
  }

  private static void checkUpsert(TestTable table) throws Exception {
    checkUpsert(table, table.key());
  }

  private static void checkUpsert(TestTable table, List<String> key) throws Exception {
    try (ChangelogJob job = new ChangelogJob(table).fromEarliest()) {
      job.source.changelog(Changelog.UPSERT).key(key.toArray(String[]::new));
      new Oracle(table.table(), key).checkUpsert(job.run(2));
    }
  }
}
