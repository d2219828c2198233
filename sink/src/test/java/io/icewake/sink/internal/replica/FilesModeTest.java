package io.icewake.sink.internal.replica;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.source.internal.plan.PassThrough;
import io.icewake.source.internal.plan.PlanOptions;
import io.icewake.source.internal.plan.Window;
import io.icewake.source.internal.plan.WindowPlanner;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is particular to copying files. */
class FilesModeTest {
  @TempDir Path folder;

  @Test
  void readsAfterTheSourceIsDeleted() throws IOException {
    Pair pair = Pair.in(folder, Way.KEEP, TestTable.Builder::noKey);
    pair.source.append(row(1, "eu", "a"), row(1, "eu", "a"), row(1, "eu", "a"), row(2, "eu", "b"));
    pair.sync();
    pair.source.writeAs(FileFormat.ORC);
    pair.source
        .delta()
        .positionDelete(pair.source.liveRows().subList(0, 1))
        .equalityDelete(List.of("data"), row("b"))
        .insert(row(3, "us", "c"))
        .commit();
    pair.sync();
    FileUtils.deleteDirectory(folder.resolve("source").toFile());

    assertThat(pair.target().rows())
        .isEqualTo(Rows.of(row(1, "eu", "a"), row(1, "eu", "a"), row(3, "us", "c")));
  }

  @Test
  void carriesBytesStatisticsOffsetsAndSortOrder() {
    Pair pair = Pair.in(folder, Way.KEEP);
    Table source = pair.source.table();
    source.replaceSortOrder().desc("data").commit();
    DataFile original =
        DataFiles.builder(source.spec())
            .copy(pair.source.write(List.of(row(1, null, "b"), row(2, "eu", "a"))).get(0))
            .withSortOrder(source.sortOrder())
            .build();
    pair.source.commit(source.newAppend().appendFile(original));
    pair.sync();

    Table target = pair.target().table();
    DataFile copy =
        new WindowPlanner()
                .plan(
                    target,
                    new Window(null, target.currentSnapshot()),
                    new PlanOptions(
                        target.schema(), Expressions.alwaysTrue(), PassThrough.none(), true, null))
                .tasks()
                .stream()
                .map(task -> ((DataChangeTask) task).file())
                .findFirst()
                .orElseThrow();
    assertThat(Path.of(copy.location())).hasSameBinaryContentAs(Path.of(original.location()));
    assertThat(facts(copy)).isEqualTo(facts(original)).doesNotContainNull();
    assertThat(target.sortOrder().sameOrder(source.sortOrder())).isTrue();
    assertThat(copy.sortOrderId()).isEqualTo(target.sortOrder().orderId());
  }

  @Test
  void carriesPropertiesThatNameNoLocationOrSecret() {
    Map<String, String> kept = Map.of("comment", "Orders", "write.merge.mode", "merge-on-read");
    Map<String, String> left =
        Map.of(
            "s3.secret-access-key",
            "hush",
            "origin",
            "s3://bucket/x",
            "write.data.path",
            folder.resolve("elsewhere").toString(),
            "upstream.token",
            "hush",
            "ssl.key.passphrase",
            "hush");
    Pair pair =
        Pair.in(
            folder,
            Way.KEEP,
            table -> {
              kept.forEach(table::property);
              left.forEach(table::property);
              return table.property("commit.retry.num-retries", "2");
            });
    pair.source.append(row(1, "eu", "a"));
    pair.sync();
    assertThat(pair.target().table().properties())
        .containsAllEntriesOf(kept)
        .containsEntry("commit.retry.num-retries", "60")
        .doesNotContainKeys(left.keySet().toArray(String[]::new));

    pair.target().table().updateProperties().set("write.merge.mode", "copy-on-write").commit();
    pair.source.table().updateProperties().remove("comment").commit();
    pair.sync();
    assertThat(pair.target().table().properties())
        .doesNotContainKey("comment")
        .containsEntry("write.merge.mode", "copy-on-write");
  }

  @Test
  void holdsAFileTwiceWhereAV1SourceDoes() {
    Pair pair = Pair.in(folder, Way.KEEP, table -> table.noKey().formatVersion(1));
    DataFile file = pair.source.write(List.of(row(1, "eu", "a"))).get(0);
    Snapshot once = pair.source.commit(pair.source.table().newFastAppend().appendFile(file));
    pair.sync();
    pair.source.commit(pair.source.table().newFastAppend().appendFile(file));
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a"), row(1, "eu", "a")));
    pair.source.rollbackTo(once);
    assertThat(pair.sync()).isEqualTo(Rows.of(row(1, "eu", "a")));
  }

  @Test
  void matchesSpecsByTheirFieldsAndKeepsTheSourcesFieldIds() {
    Pair pair =
        Pair.in(folder, Way.KEEP, table -> table.partitionBy(spec -> spec.identity("region")));
    pair.source
        .table()
        .updateSchema()
        .deleteColumn("data")
        .addColumn("data", Types.StringType.get())
        .commit();
    pair.source.append(row(1, "eu", "a"), row(2, "us", "b"));
    pair.source
        .table()
        .updateSpec()
        .removeField("region")
        .addField(Expressions.bucket("id", 2))
        .commit();
    pair.source.append(row(3, "eu", "c"));
    pair.sync();
    pair.source.delta().deleteKeyOf(pair.source.liveRows().get(0)).commit();

    assertThat(pair.sync()).isEqualTo(Rows.of(row(2, "us", "b"), row(3, "eu", "c")));
    Table target = pair.target().table();
    assertThat(target.spec().specId()).isNotEqualTo(pair.source.table().spec().specId());
    assertThat(target.spec().compatibleWith(pair.source.table().spec())).isTrue();
    assertThat(target.schema().findField("data").fieldId()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({
    "KEEP,EQUALITY_DELETES,PARQUET",
    "RESOLVE,POSITION_DELETES,PARQUET",
    "VECTORS,POSITION_DELETES,PUFFIN"
  })
  void keepsOrResolvesEqualityDeletes(Way way, FileContent content, FileFormat format) {
    Pair pair = Pair.in(folder, way);
    pair.source.append(row(1, "eu", "a"), row(2, "eu", "b"), row(3, "eu", "c"));
    pair.sync();
    pair.source.deleteKeys(1);
    pair.sync();
    pair.source.deleteKeys(2);
    pair.sync();

    assertThat(pair.target().deleteFiles())
        .hasSize(way == Way.KEEP ? 2 : 1)
        .allMatch(file -> file.content() == content && file.format() == format);
  }

  @Test
  void aShortOrMissingFileFailsTheWindowAndLeavesNothing() throws IOException {
    Pair pair = Pair.in(folder, Way.KEEP);
    pair.source.append(row(1, "eu", "a"));
    Rows before = pair.sync();
    pair.source.append(row(2, "eu", "b"));
    pair.source.append(row(3, "eu", "c"));
    Path file = Path.of(pair.source.dataFiles().get(2).location());
    byte[] whole = Files.readAllBytes(file);

    Files.write(file, Arrays.copyOf(whole, whole.length - 1));
    assertThatThrownBy(pair::catchUp).hasMessageContaining(file.toString());
    Files.delete(file);
    assertThatThrownBy(pair::catchUp).hasMessageContaining(file.toString());
    assertThat(pair.target().rows()).isEqualTo(before);
    assertThat(pair.filesOnDisk()).hasSize(1);

    Files.write(file, whole);
    assertThat(pair.sync().size()).isEqualTo(3);
  }

  @Test
  void anInterruptedLoadShowsNothingAndCopiesNoWholeFileAgain() throws IOException {
    Pair pair = Pair.in(folder, Way.KEEP);
    IntStream.rangeClosed(1, 3).forEach(id -> pair.source.append(row(id, "eu", "a")));
    Path missing = Path.of(pair.source.dataFiles().get(0).location());
    Path aside = Files.move(missing, folder.resolve("aside"));
    assertThatThrownBy(pair::catchUp).hasMessageContaining(missing.toString());
    assertThat(pair.target().head()).isNull();
    assertThat(pair.target().table().currentSnapshot()).isNull();
    List<String> finished = pair.filesOnDisk();
    assertThat(finished).hasSize(2);
    // As a kill in mid-copy leaves it.
    Files.write(pair.targetFolder().resolve("data").resolve(finished.get(0)), new byte[10]);

    Files.move(aside, missing);
    pair.restart(Way.KEEP.options()).sync();
    assertThat(pair.target().dataFiles())
        .map(file -> Path.of(file.location()).getFileName().toString())
        .contains(finished.get(1))
        .doesNotContain(finished.get(0));
  }

  @Test
  void refusesToDropAColumnOfATargetThatItsOwnerEmptied() {
    TestTable target = TestTable.at(folder.resolve("target")).create();
    target.table().updateSchema().addColumn("mine", Types.StringType.get()).commit();
    target.emptyCommit();

    Pair.in(folder, Way.KEEP).assertRefuses("mine", "--mode rows");
  }

  @Test
  void refusesAnEncryptedTableBeforeWriting() {
    Pair pair =
        Pair.in(
            folder,
            Way.KEEP,
            table -> table.formatVersion(3).property(TableProperties.ENCRYPTION_TABLE_KEY, "k"));
    pair.assertRefuses("encrypted");
    assertThat(pair.targetFolder()).doesNotExist();
  }

  private static List<Object> facts(DataFile file) {
    return row(
        file.recordCount(),
        file.columnSizes(),
        file.valueCounts(),
        file.nullValueCounts(),
        file.lowerBounds(),
        file.upperBounds(),
        file.splitOffsets());
  }
}
