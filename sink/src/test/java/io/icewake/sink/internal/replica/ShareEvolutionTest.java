package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.replica.Shares.assertHolds;
import static io.icewake.sink.internal.replica.Shares.columns;
import static io.icewake.sink.internal.replica.Shares.share;
import static io.icewake.testing.Hashes.sha256;
import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.source.internal.base.Options;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the words of a share mean while the source's columns change. */
class ShareEvolutionTest {
  private static final String EU = "region = 'eu'";

  @TempDir Path folder;

  @Test
  void theWordsKeepTheirColumnsBeforeTheFirstCommit() {
    Pair pair =
        pair(share("columns", "* EXCEPT (data)", "where", "data = 'a'", "partition-by", "region"));
    pair.catchUp();
    pair.source
        .table()
        .updateSchema()
        .renameColumn("data", "old_data")
        .renameColumn("region", "area")
        .commit();
    pair.source.table().updateSchema().addColumn("data", Types.StringType.get()).commit();
    pair.source.append(row(1, "eu", "a", "b"), row(2, "eu", "b", "a"));

    assertHolds(pair, row(1, "eu"));
  }

  @Test
  void aFieldThatIsLeftOutStaysSoInAStructOfAnotherName() {
    Type text = Types.StringType.get();
    Schema schema =
        new Schema(
            optional(1, "a", text),
            optional(2, "A", text),
            optional(
                3, "home", StructType.of(optional(4, "city", text), optional(5, "street", text))));
    Pair pair =
        pair(
            table -> table.schema(schema),
            share("columns", "home, * EXCEPT (home.street), sha256(A) AS h"));
    pair.source.append(row("a", "b", row("Oslo", "x")));
    pair.catchUp();
    pair.source
        .table()
        .updateSchema()
        .deleteColumn("home.street")
        .renameColumn("home", "house")
        .commit();
    pair.catchUp();
    pair.source.table().updateSchema().addColumn("house", "street", text).commit();
    pair.source.append(row("c", null, row("Rome", "y")));

    assertHolds(pair, row(row("Oslo"), "a", "b", sha256("b")), row(row("Rome"), "c", null, null));
    assertHolds(
        pair.restart(share("columns", "* EXCEPT (home.street, a, A)", "resync", "true")),
        row(row("Oslo")),
        row(row("Rome")));
  }

  @Test
  void onlyAStarTakesANewColumn() {
    Pair listed = pair(share("columns", "id, region"));
    Pair starred =
        new Pair(listed.source, folder.resolve("starred"), share("columns", "* EXCEPT (data)"));
    listed.source.append(row(1, "eu", "a"));
    listed.catchUp();
    starred.catchUp();

    listed.source.table().updateSchema().addColumn("more", Types.IntegerType.get()).commit();
    listed.source.append(row(2, "eu", "b", 7));

    assertHolds(listed, row(1, "eu"), row(2, "eu"));
    assertHolds(starred, row(1, "eu", null), row(2, "eu", 7));
  }

  @Test
  void noRenameBringsInWhatIsLeftOutOrMasked() {
    Pair pair = pair(share("columns", "* EXCEPT (region, data), sha256(data) AS hash"));
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();

    Table source = pair.source.table();
    source.updateSchema().renameColumn("data", "old_data").renameColumn("region", "area").commit();
    source.updateSchema().addColumn("data", Types.StringType.get()).commit();
    pair.source.append(row(2, "eu", "b", "new"));
    assertHolds(pair, row(1, sha256("a")), row(2, sha256("b")));

    // It comes and is renamed between two looks.
    source.updateSchema().addColumn("region", Types.StringType.get()).commit();
    source.updateSchema().renameColumn("region", "zone").renameColumn("data", "text").commit();
    pair.source.append(row(3, "eu", "c", "new", "new"));
    assertHolds(pair, row(1, sha256("a")), row(2, sha256("b")), row(3, sha256("c")));
    assertThat(columns(pair)).containsExactly("id", "hash");

    pair.restart(
        share("columns", "* EXCEPT (region, data), sha256(old_data) AS other", "resync", "true"));
    assertHolds(pair, row(1, sha256("a")), row(2, sha256("b")), row(3, sha256("c")));
    pair.restart(share("columns", "* EXCEPT (region), sha256(id) AS hash", "resync", "true"));
    assertThat(String.join("\n", pair.replicator().preview().warnings().get()))
        .contains(
            "makes readable what was left out or masked: old_data, text.",
            "also takes id unmasked");
  }

  @Test
  void aMaskedColumnThatIsDroppedAndReturnsIsMaskedAgain() {
    Pair pair =
        pair(share("columns", "* EXCEPT (data), sha256(data)", "partition-by", "bucket(2, data)"));
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();

    pair.source.table().updateSchema().deleteColumn("data").commit();
    assertHolds(pair, row(1, "eu"));

    pair.source.table().updateSchema().addColumn("data", Types.StringType.get()).commit();
    pair.source.append(row(2, "eu", "b"));
    assertHolds(pair, row(1, "eu", null), row(2, "eu", sha256("b")));
    assertThat(pair.target().table().spec().isPartitioned()).isTrue();
  }

  @Test
  void aDroppedColumnOfTheFilterStopsTheJob() {
    Pair pair = pair(share("where", EU));
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();

    pair.source.table().updateSchema().deleteColumn("region").commit();

    pair.assertRefuses("dropped a column of --where", "--resync");
  }

  @Test
  void aDefaultIsMaskedToo() {
    Pair pair =
        pair(table -> table.formatVersion(3), share("columns", "id, sha256(plan), nullify(tier)"));
    pair.source.append(row(1, "eu", "a"));
    pair.source
        .table()
        .updateSchema()
        .addColumn("plan", Types.StringType.get(), Literal.of("secret"))
        .addRequiredColumn("tier", Types.StringType.get(), Literal.of("secret"))
        .commit();

    assertHolds(pair, row(1, sha256("secret"), null));
    assertThat(SchemaParser.toJson(pair.target().table().schema())).doesNotContain("secret");
  }

  @Test
  void aNewColumnWithTheNameOfAnAliasStopsTheJobUntilTheWordsAreMended() {
    Pair pair = pair(share("columns", "* EXCEPT (data), sha256(data) AS h"));
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();
    pair.source.table().updateSchema().addColumn("h", Types.IntegerType.get()).commit();
    pair.assertRefuses("another column is named h");

    assertHolds(
        pair.restart(share("columns", "* EXCEPT (data, h), sha256(data) AS h", "resync", "true")),
        row(1, "eu", sha256("a")));
  }

  @Test
  void aListedNameDoesNotPassToAHiddenColumnWithoutAResync() {
    Pair pair = pair(share("columns", "id, region"));
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();
    pair.source.table().updateSchema().deleteColumn("region").commit();
    pair.source.table().updateSchema().renameColumn("data", "region").commit();
    pair.assertRefuses("was named data", "--resync");

    assertHolds(pair.restart(share("columns", "id, region", "resync", "true")), row(1, "a"));
  }

  @Test
  void aNameThatIsLeftOutAndComesToLieInAListStopsTheJob() {
    StructType contact =
        StructType.of(
            optional(3, "email", Types.StringType.get()),
            optional(4, "kind", Types.StringType.get()));
    Pair pair =
        pair(
            table ->
                table.schema(
                    new Schema(
                        optional(1, "id", Types.IntegerType.get()),
                        optional(2, "contact", contact))),
            share("columns", "* EXCEPT (contact.email)"));
    pair.catchUp();
    pair.source.table().updateSchema().deleteColumn("contact").commit();
    pair.source
        .table()
        .updateSchema()
        .addColumn("contact", Types.ListType.ofOptional(5, contact))
        .commit();

    pair.assertRefuses("contact.email", "a list or a map");
  }

  @Test
  void aRenamedPartitionColumnOutlivesTheReturnOfAnother() {
    Pair pair = pair(share("columns", "id, region, data", "partition-by", "region"));
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();
    pair.source.table().updateSchema().renameColumn("region", "area").deleteColumn("data").commit();
    pair.source.table().updateSchema().addColumn("data", Types.StringType.get()).commit();

    assertThat(pair.replicator().preview().warnings().get()).isEmpty();
    assertHolds(pair, row(1, "eu", null));
    assertThat(pair.target().table().spec().isPartitioned()).isTrue();
  }

  @Test
  void otherWordsForTheSameLeaveNothingToDo() {
    Pair pair = pair(share("where", EU, "columns", "id AS n", "partition-by", "bucket(2, n)"));
    assertHolds(pair);
    pair.source.append(row(1, "eu", "a"));
    pair.catchUp();

    pair.restart(
        share("where", "region='eu'", "columns", "ID as n", "partition-by", "BUCKET(2,n)"));

    assertThat(pair.replicator().preview().pending()).isFalse();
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
