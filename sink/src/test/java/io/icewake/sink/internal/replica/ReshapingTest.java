package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.sink.internal.replica.Shares.assertHolds;
import static io.icewake.sink.internal.replica.Shares.columns;
import static io.icewake.sink.internal.replica.Shares.parts;
import static io.icewake.sink.internal.replica.Shares.share;
import static io.icewake.sink.internal.replica.Shares.verify;
import static io.icewake.testing.Hashes.hmac;
import static io.icewake.testing.Hashes.sha256;
import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.kind.Marker;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files mode with a filter, columns or a partitioning. */
class ReshapingTest {
  private static final String EU = "region = 'eu'";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void noDeleteOfAKeylessSourceRewritesAPart(int version) {
    Pair pair =
        pair(
            table -> table.noKey().formatVersion(version),
            share(
                "where",
                EU,
                "columns",
                "id, region AS area, sha256(data) AS hash",
                "partition-by",
                "bucket(2, id)"));
    pair.source.append(
        row(1, "us", "x"),
        row(1, "eu", "a"),
        row(1, "eu", "a"),
        row(2, "eu", null),
        row(3, "eu", "c"),
        row(4, "us", "y"),
        row(5, "eu", "e"));
    List<Object> one = row(1, "eu", sha256("a"));
    Rows all =
        Rows.of(one, one, row(2, "eu", null), row(3, "eu", sha256("c")), row(5, "eu", sha256("e")));
    assertHolds(pair, all);
    Snapshot whole = pair.source.head();
    List<String> parts = parts(pair);

    pair.source.delta().positionDelete(pair.source.liveRows().subList(0, 2)).commit();
    pair.source.equalityDelete(List.of("data"), row("c"), row("y"));
    assertHolds(pair, one, row(2, "eu", null), row(5, "eu", sha256("e")));
    assertThat(pair.target().deleteFiles())
        .isNotEmpty()
        .allMatch(file -> file.content() == FileContent.POSITION_DELETES)
        .allMatch(file -> (file.contentOffset() != null) == (version == 3));

    pair.source.rollbackTo(whole);
    assertHolds(pair, all);
    assertThat(parts(pair)).hasSize(2).isEqualTo(parts);
    assertThat(columns(pair)).containsExactly("id", "area", "hash");
  }

  @Test
  void aDeleteLeavesThePositionsOfOtherPartsAsTheyAre() {
    Pair pair = pair(share("partition-by", "region"));
    pair.source.append(row(1, "eu", "a"), row(2, "us", "b"), row(3, "eu", "c"), row(4, "us", "d"));
    pair.source.positionDelete(row -> row.get(0).equals(1));
    pair.sync();
    String ofEu = pair.target().deleteFiles().get(0).location();

    pair.source.positionDelete(row -> row.get(0).equals(4));
    pair.sync();

    assertThat(pair.target().deleteFiles())
        .hasSize(2)
        .anyMatch(file -> file.location().equals(ofEu));
  }

  @Test
  void aFileWithNoWantedRowHasNoPartAndIsNotReadAgain() throws IOException {
    Pair pair = pair(share("where", EU));
    pair.source.append(row(1, "us", "a"), row(2, "us", "b"));
    assertHolds(pair);
    DataFile unwanted = pair.source.dataFiles().get(0);
    pair.source.deleteKeys(1);
    Files.delete(Path.of(unwanted.location()));
    pair.catchUp();

    pair.source.removeFiles(unwanted);
    assertHolds(pair);
    assertThat(pair.filesOnDisk()).isEmpty();
  }

  @Test
  void aFileThatTheSourceHoldsTwiceHasItsPartsTwice() {
    Pair pair = pair(TestTable.Builder::noKey, share("partition-by", "id"));
    DataFile file = pair.source.write(List.of(row(1, "eu", "a"), row(2, "eu", "b"))).get(0);
    pair.source.commit(pair.source.table().newFastAppend().appendFile(file));
    pair.source.commit(pair.source.table().newFastAppend().appendFile(file));
    assertThat(pair.sync().size()).isEqualTo(4);

    pair.source.equalityDelete(List.of("id"), row(1));
    assertThat(pair.sync().size()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource(
      value = FileFormat.class,
      names = {"PARQUET", "AVRO", "ORC"})
  void manyRowGroupsOfNestedRowsGoToMorePartsThanOnePassFills(FileFormat format) {
    Schema schema =
        new Schema(
            required(1, "id", Types.IntegerType.get()),
            optional(2, "tags", Types.ListType.ofOptional(4, Types.StringType.get())),
            optional(
                3,
                "marks",
                Types.MapType.ofOptional(
                    5,
                    6,
                    Types.StringType.get(),
                    StructType.of(optional(7, "n", Types.LongType.get())))));
    Pair pair =
        pair(
            table ->
                table
                    .schema(schema)
                    .fileFormat(format)
                    .property(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "4096"),
            share(
                "where",
                "id < 700 OR id >= 1500",
                "columns",
                "marks AS m, id, tags",
                "partition-by",
                "bucket(20, id)"));
    List<List<Object>> rows =
        IntStream.range(0, 2000)
            .mapToObj(
                id ->
                    row(
                        id,
                        id % 5 == 0 ? null : Arrays.asList("a" + id, null, "c").subList(0, id % 4),
                        id % 3 == 0
                            ? Map.of()
                            : Map.of("k", row((long) id), "l", row((Object) null))))
            .toList();
    pair.source.appendAll(rows);
    pair.source.positionDelete(row -> (int) row.get(0) % 7 == 0);

    assertHolds(
        pair,
        Rows.copyOf(
            rows.stream()
                .filter(
                    row ->
                        (int) row.get(0) % 7 != 0
                            && ((int) row.get(0) < 700 || (int) row.get(0) >= 1500))
                .map(row -> row(row.get(2), row.get(0), row.get(1)))
                .toList()));
    assertThat(parts(pair)).hasSize(20);
  }

  @Test
  void aPartMayHaveCopiedAndRecodedRowGroups() {
    Pair pair =
        pair(
            table -> table.property(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "1"),
            share("where", "id < 150", "columns", "id AS n"));
    pair.source.appendAll(IntStream.range(0, 300).mapToObj(id -> row(id, "eu", "a")).toList());

    assertHolds(pair, Rows.copyOf(IntStream.range(0, 150).mapToObj(id -> row(id)).toList()));
    assertThat(pair.target().dataFiles().get(0).splitOffsets()).hasSize(2);
  }

  @Test
  void aResyncKeepsThePartsThatAreWholeAndOfTheSameOptions() throws IOException {
    Pair pair = pair(share("where", EU));
    pair.source.append(row(1, "eu", "a"), row(2, "us", "b"));
    pair.source.append(row(3, "eu", "c"));
    pair.catchUp();
    List<String> before = parts(pair);
    Files.writeString(Path.of(before.get(0)), "cut");

    assertHolds(
        pair.restart(share("where", EU, "resync", "true")), row(1, "eu", "a"), row(3, "eu", "c"));
    assertThat(parts(pair)).contains(before.get(1)).doesNotContain(before.get(0));

    assertHolds(
        pair.restart(share("where", "id > 1", "resync", "true")),
        row(2, "us", "b"),
        row(3, "eu", "c"));
    assertThat(parts(pair)).doesNotContain(before.get(1));
  }

  @Test
  void aPlainReplicaBecomesAShareAndSaysWhereTheRestRemains() {
    Pair pair =
        pair(
            table -> table.partitionBy(spec -> spec.identity("data")).property("comment", "of a"),
            share());
    pair.source.append(row(1, "eu", "a"), row(2, "us", "b"));
    pair.source.upsert(row(3, "eu", "c"));
    pair.sync();
    long wide = pair.target().head().snapshotId();
    String[] narrow = {"where", EU, "columns", "id, sha256(data)"};
    pair.restart(share(narrow)).assertRefuses("other options", "--resync");

    pair.restart(share(narrow).with(RESYNC, true));
    assertThat(String.join("\n", pair.replicator().preview().warnings().get()))
        .contains(
            "stays readable in every older snapshot",
            ": " + wide + ".",
            "DROP TAG `icewake-before-resync-" + wide,
            "expire_snapshots");
    assertHolds(pair, row(1, sha256("a")), row(3, sha256("c")));
    assertThat(pair.target().table().spec().isUnpartitioned()).isTrue();
    assertThat(pair.target().table().properties()).doesNotContainKey("comment");

    pair.restart(share("where", "true", "columns", "*", "resync", "true"));
    assertThat(pair.replicator().preview().warnings().get())
        .noneMatch(line -> line.contains("stays readable"));
    pair.sync();
    pair.restart(share("equality-deletes", "keep", "resync", "true"))
        .assertRefuses("always resolved");
  }

  @Test
  void aShareWithNoCommitYetIsKeptFromARunThatForgetsItsOptions() {
    Pair pair = pair(share("where", EU, "columns", "id"));
    pair.catchUp();
    pair.source.append(row(1, "us", "a"));

    pair.restart(share("columns", "id")).assertRefuses("was made with --where");
    pair.restart(share("where", EU)).assertRefuses("was made with --columns");
    // Release 0.1.0 stops where this is not the uuid, and at a marker of another version.
    assertThat(pair.target().table().properties().get(Marker.SOURCE_UUID))
        .isNotEqualTo(pair.source.table().uuid().toString());
    assertHolds(pair.restart(share("where", EU, "columns", "id")));
    assertThat(pair.target().head().summary()).containsEntry("icewake.marker-version", "2");
  }

  @Test
  void aChangedKeyIsNoticed() {
    String columns = "id, hmac_sha256(data)";
    Pair pair = pair(share("columns", columns));
    pair.source.append(row(1, "eu", "a"));
    assertHolds(pair, row(1, hmac("the first test key", "a")));

    assertHolds(
        pair.restart(share("columns", columns, "mask-key-env", "SAME_MASK_KEY")),
        row(1, hmac("the first test key", "a")));
    pair.restart(share("columns", columns, "mask-key-env", "OTHER_MASK_KEY"))
        .assertRefuses("another key", "--resync");

    pair.restart(share("columns", columns, "mask-key-env", "OTHER_MASK_KEY", "resync", "true"));
    assertHolds(pair, row(1, hmac("the second test key", "a")));
    assertHolds(pair.restart(share("columns", columns)), row(1, hmac("the second test key", "a")));
  }

  @Test
  void rowsModeDeletesByAHashedKey() {
    Pair pair =
        pair(share("mode", "rows", "columns", "sha256(id) AS who, nullify(region), data AS text"));
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "eu", "c"));
    pair.catchUp();
    pair.source.upsert(row(1, "eu", "new"));
    pair.source.positionDelete(row -> row.get(0).equals(2));

    assertHolds(pair, row(sha256("1"), null, "new"), row(sha256("3"), null, "c"));
    assertThat(pair.target().key()).containsExactly("who");
    pair.restart(share("mode", "rows", "columns", "nullify(id), data", "resync", "true"))
        .assertRefuses("key column id", "--mode files");
  }

  @Test
  void anEmptyTableOfTheUsersKeepsItsLayout() {
    Schema own =
        new Schema(
            optional(1, "note", Types.StringType.get()),
                optional(2, "DATA", Types.StringType.get()),
            optional(3, "region", Types.StringType.get()), optional(4, "id", Types.LongType.get()));
    TestTable.at(folder.resolve("target"))
        .schema(own)
        .partitionBy(spec -> spec.bucket("id", 2))
        .create();
    Pair pair = pair(TestTable.Builder::noKey, Options.by(Caller.FLAG));
    pair.source.append(row(1, "eu", "a"), row(3, "us", "b"));
    pair.catchUp();
    pair.source.equalityDelete(List.of("id"), row(1));

    assertHolds(pair, row(null, "b", "us", 3L));
    assertThat(pair.target().head().summary()).containsEntry("icewake.mode", "files");
  }

  @Test
  void theVerifierFindsAMaskThatWasNotApplied() {
    Pair pair = pair(share("columns", "id, region, nullify(data)"));
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();
    TestTable target = pair.target();
    target.removeFiles(target.dataFiles().get(0));
    target.append(row(1, "eu", "a"));

    assertThat(verify(pair).isEqual()).isFalse();
  }

  private Pair pair(Options options) {
    return pair(table -> table, options);
  }

  private Pair pair(UnaryOperator<TestTable.Builder> shape, Options options) {
    return new Pair(
        shape.apply(TestTable.at(folder.resolve("source"))).create(),
        folder.resolve("target"),
        options);
  }
}
