package io.icewake.cli.internal.replicate;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.testing.Mirrors;
import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mirror in a folder, as its user meets it. */
class MirrorCommandTest {
  @TempDir Path folder;

  private TestTable source;
  private Path target;

  @BeforeEach
  void createSource() {
    source = TestTable.at(folder.resolve("source")).create();
    source.append(row(1, "eu", "a"), row(2, "us", "b"));
    target = folder.resolve("target");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--key=id",
        "--where=id > 1",
        "--columns=id",
        "--partition-by=region",
        "--file-format=orc",
        "--equality-deletes=resolve",
        "--format-version=3",
        "--branch=main",
        "--to-snapshot=1",
        "--read-compactions",
        "--expire-snapshots",
        "--compact-commits=5",
        "--on-schema-change=fail"
      })
  void refusesAnOptionThatItCannotHonourByName(String option) throws Exception {
    assertThat(mirror(2, option).err())
        .contains(StringUtils.substringBefore(option, "="))
        .hasLineCount(1);
    assertThat(target).doesNotExist();
  }

  @Test
  void autoChoosesAsBeforeAndContinuesAMirror() throws Exception {
    assertThat(exits(2, "replicate", source.location(), target, "--once", "--retain=1d").err())
        .contains("--mode mirror");
    assertThat(mirror(0, "--dry-run").out()).contains("would copy 1 file");
    assertThat(target).doesNotExist();
    mirror(0);
    source.upsert(row(1, "eu", "c"));

    assertThat(exits(0, "replicate", source.location(), target, "--once").out())
        .contains("in mirror mode", "2 files");

    Mirrors.assertExact(source.table(), mirror());
    assertThat(mirror(0).out()).contains("Nothing to do");
  }

  @Test
  void retentionIsRememberedAndItsEndFreesTheFiles() throws Exception {
    Rows good = source.rows();
    long goodId = source.head().snapshotId();
    mirror(0, "--retain=30d");
    source.copyOnWriteDelete(row -> true);
    source.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    mirror(0);
    assertThat(StockReader.rows(mirror(), mirror().snapshot(goodId))).isEqualTo(good);
    assertThat(mirror().history())
        .extracting(HistoryEntry::snapshotId)
        .containsExactly(goodId, source.head().snapshotId());
    exits(0, "verify", source.location(), target);

    mirror(0, "--retain=0");
    Mirrors.assertExact(source.table(), mirror());
    assertThat(Mirrors.filesOnDisk(mirror())).isEqualTo(Mirrors.files(mirror()));
  }

  @Test
  void aLaterRunDeletesWhatAnInterruptedSweepLeft() throws Exception {
    mirror(0);
    String freed = mirror().currentSnapshot().allManifests(mirror().io()).get(0).path();
    source.compact();
    mirror(0);
    source.expireAllButHead();
    Path manifest = Path.of(freed);
    byte[] whole = Files.readAllBytes(manifest);
    Files.write(manifest, new byte[] {1});
    mirror(0);
    assertThat(Mirrors.filesOnDisk(mirror())).isNotEqualTo(Mirrors.files(mirror()));
    Files.write(manifest, whole);

    mirror(0);

    assertThat(Mirrors.filesOnDisk(mirror())).isEqualTo(Mirrors.files(mirror()));
  }

  @Test
  void aCommitOpensNoOlderManifestOrFile() throws Exception {
    mirror(0);
    Set<String> old = Mirrors.files(source.table());
    old.addAll(Mirrors.files(mirror()));
    source
        .table()
        .newFastAppend()
        .appendFile(source.write(List.of(row(3, "eu", "c"))).get(0))
        .commit();
    old.removeIf(file -> file.contains("/snap-"));
    for (String file : old) {
      Files.move(Path.of(file), Path.of(file + ".away"));
    }

    mirror(0);

    for (String file : old) {
      Files.move(Path.of(file + ".away"), Path.of(file));
    }
    Mirrors.assertExact(source.table(), mirror());
  }

  @Test
  void aWriteToTheMirrorStopsItUntilThatIsSaved() throws Exception {
    mirror(0);
    Snapshot foreign = TestTable.load(target).append(row(9, "eu", "foreign"));
    Rows written = TestTable.load(target).rows();

    assertThat(mirror(2, "--resync").err())
        .contains("changed by something else", "snapshot " + foreign.snapshotId());
    assertThat(exits(0, "status", source.location(), target, "--json").out())
        .contains("\"target_changed\":true");
    assertThat(exits(1, "verify", source.location(), target).out())
        .contains("is only in the mirror", "Ref main");
    assertThat(mirror(2, "--keep-diverged-as=" + source.location()).err()).contains("a new name");
    Path saved = folder.resolve("saved");
    assertThat(mirror(0, "--keep-diverged-as=" + saved, "--dry-run").err())
        .contains("loses what only it has");
    assertThat(saved).doesNotExist();
    mirror(0, "--keep-diverged-as=" + saved);

    Mirrors.assertExact(source.table(), mirror());
    assertThat(TestTable.load(saved).rows()).isEqualTo(written);
  }

  @Test
  void verifyFindsARefThatTheMirrorLacksAndReplicateMendsIt() throws Exception {
    source.table().manageSnapshots().createTag("audit", source.head().snapshotId()).commit();
    mirror(0);
    mirror().manageSnapshots().removeTag("audit").commit();

    assertThat(exits(1, "verify", source.location(), target, "--json").out())
        .contains("\"equal\":false", "Ref audit is a tag");
    mirror(0);
    assertThat(exits(0, "verify", source.location(), target).out())
        .contains("with 1 snapshot and 2 refs");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mirror", "files", "rows"})
  void aQuickVerifyNamesLostFilesAndAResyncRestoresThem(String mode) throws Exception {
    source.append(row(3, "eu", "c"));
    Object[] replicate = {"replicate", source.location(), target, "--once", "--mode=" + mode};
    exits(0, replicate);
    assertThat(exits(0, "verify", "--quick", target).out()).startsWith("Whole: ");
    Path lost = Path.of(TestTable.load(target).dataFiles().get(0).location());
    Files.write(lost, new byte[] {1}, StandardOpenOption.APPEND);
    assertThat(exits(1, "verify", "--quick", source.location(), target).out())
        .contains("the table records", lost.toString());
    if (mode.equals("mirror")) {
      assertThat(mirror(2, "--resync").err()).contains("another file is at " + lost);
    }
    Files.delete(lost);
    assertThat(exits(1, "verify", "--quick", target, "--json").out())
        .contains("Missing: " + lost, "\"files_damaged\":1");

    exits(0, ArrayUtils.add(replicate, "--resync"));

    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
  }

  @Test
  void aMirrorOfAReplicaIsNotTakenForThatReplica() throws Exception {
    Path replica = folder.resolve("replica");
    exits(0, "replicate", source.location(), replica, "--once");
    exits(0, "replicate", replica, target, "--once", "--mode=mirror");

    assertThat(exits(0, "replicate", replica, target, "--once").out())
        .contains("mirror mode", "Nothing to do");
    assertThat(exits(0, "verify", replica, target).out()).startsWith("Equal");
    assertThat(exits(2, "replicate", source.location(), target, "--once").err())
        .contains("another table", "Keep it");
  }

  @Test
  void aReadersPinOnTheMirrorOutlastsTheSourcesExpiry() throws Exception {
    long first = source.head().snapshotId();
    Rows rows = source.rows();
    mirror(0, "--pin=dr");
    exits(0, "replicate", target, folder.resolve("downstream"), "--once", "--pin=reader");
    source.copyOnWriteDelete(row -> true);
    mirror(0, "--pin=dr");
    source.expireAllButHead();
    mirror(0, "--pin=dr");

    assertThat(mirror().refs()).containsOnlyKeys("main", "reader");
    assertThat(StockReader.rows(mirror(), mirror().snapshot(first))).isEqualTo(rows);
  }

  @Test
  void aSourceThatWasRestoredToAnEarlierVersionCostsTheMirrorNoCommit() throws Exception {
    Snapshot later = source.append(row(3, "eu", "c"));
    Rows all = source.rows();
    mirror(0);
    Files.delete(Path.of(Mirrors.metadata(source.table()).metadataFileLocation()));
    Files.delete(folder.resolve("source/metadata/version-hint.text"));
    TestTable restored = TestTable.load(folder.resolve("source"));

    assertThat(mirror(2).err()).contains("its source has lost", "snapshot " + later.snapshotId());
    restored.append(row(4, "eu", "d"));
    restored.append(row(5, "eu", "e"));
    assertThat(mirror(2).err()).contains("snapshot " + later.snapshotId());
    mirror(0, "--keep-diverged-as=" + folder.resolve("saved"));

    Mirrors.assertExact(restored.table(), mirror());
    assertThat(TestTable.load(folder.resolve("saved")).rows()).isEqualTo(all);
  }

  @Test
  void aTagThatNeverExpiresIsMirroredLikeAnyOther() throws Exception {
    long head = source.head().snapshotId();
    source
        .table()
        .manageSnapshots()
        .createTag("audit", head)
        .setMaxRefAgeMs("audit", Long.MAX_VALUE)
        .commit();
    mirror(0, "--pin=dr");
    assertThat(mirror().refs()).containsOnlyKeys("main", "audit");
    mirror().manageSnapshots().removeTag("audit").commit();
    assertThat(exits(1, "verify", source.location(), target).out()).contains("audit");
    mirror(0, "--pin=dr");
    source.table().refresh();
    source.table().manageSnapshots().removeTag("audit").commit();

    mirror(0, "--pin=dr");

    assertThat(mirror().refs()).containsOnlyKeys("main");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSchemaIdThatIsGivenAgainCostsOnlyTheRetainedSnapshotsThatUseIt(boolean used)
      throws Exception {
    Table table = source.table();
    long first = source.head().snapshotId();
    table.updateSchema().addColumn("one", Types.IntegerType.get()).commit();
    long second = used ? source.emptyCommit().snapshotId() : first;
    mirror(0, "--retain=1d");
    table.updateSchema().deleteColumn("one").commit();
    source.emptyCommit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).cleanExpiredMetadata(true).commit();
    table.updateSchema().addColumn("two", Types.StringType.get()).commit();

    assertThat(mirror(0).err().contains("snapshot " + second)).isEqualTo(used);

    Mirrors.assertHolds(table, mirror());
    assertThat(Mirrors.contents(mirror())).containsOnlyKeys(first, source.head().snapshotId());
  }

  @Test
  void aSnapshotThatHasLostAFileIsNamed() throws Exception {
    Snapshot broken = source.head();
    String lost = source.dataFiles().get(0).location();
    source.compact();
    Files.delete(Path.of(lost));

    assertThat(mirror(3, "--retry-for=1ms").err())
        .contains(lost, "snapshot " + broken.snapshotId());
    source
        .table()
        .expireSnapshots()
        .expireSnapshotId(broken.snapshotId())
        .cleanExpiredFiles(false)
        .commit();
    mirror(0);

    Mirrors.assertExact(source.table(), mirror());
  }

  @Test
  void aMirrorIsNoSourceForItsOwnPrimary() throws Exception {
    TestTable empty = TestTable.at(folder.resolve("empty")).create();
    exits(0, "replicate", empty.location(), target, "--once", "--mode=mirror");

    assertThat(exits(2, "replicate", target, empty.location(), "--once", "--mode=mirror").err())
        .contains("first promote");
  }

  private Invocation mirror(int code, Object... options) throws Exception {
    return exits(
        code,
        ArrayUtils.addAll(
            new Object[] {"replicate", source.location(), target, "--mode=mirror", "--once"},
            options));
  }

  private Table mirror() {
    return TestTable.load(target).table();
  }
}
