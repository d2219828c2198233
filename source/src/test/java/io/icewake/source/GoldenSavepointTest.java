package io.icewake.source;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.serializers.internal.Line;
import io.icewake.serializers.internal.Versions;
import io.icewake.source.internal.changelog.split.StateVersion;
import io.icewake.testing.TestTable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Restores a savepoint that an earlier release took in the middle of a commit. It holds a reader's
 * split, unassigned splits, and rows that wait for their partners.
 */
class GoldenSavepointTest {
  private static final String LOCATION = Storage.MOUNT_POINT + "/table";
  private static final Path GOLDEN = Path.of("src/test/resources/golden").toAbsolutePath();

  @AutoClose private final ChangelogJob job = new ChangelogJob(LOCATION, TestTable.SCHEMA);

  @ParameterizedTest
  @ValueSource(strings = {"changelog-v1", "changelog-v2", "changelog-v3"})
  @Tag("flink-2.1") // Flink 1.20 reads no savepoint of a later Flink.
  void restores(String version) throws Exception {
    assertRestores(version);
  }

  @Test
  void restoresOneOfFlink120() throws Exception {
    assertRestores("changelog-v3-flink-1.20");
  }

  private void assertRestores(String version) throws Exception {
    job.storage.mount(GOLDEN.resolve(version));

    List<Event> events = job.from(GOLDEN.resolve(version).resolve("savepoint").toString()).run(2);

    assertThat(events)
        .map(Event::toString)
        .containsExactlyInAnyOrder(
            "-U[1, eu, a]", "+U[1, eu, new]", "-U[3, us, c]", "+U[3, us, new]", "-D[2, eu, b]");
    // The first file had been read, so its rows came from the operator's state.
    assertThat(job.storage.opened()).noneMatch(path -> path.contains("0000001-data"));
  }

  @Test
  @EnabledIfSystemProperty(named = "icewake.golden.write", matches = "true")
  void writesTheSavepointOfANewVersion(@TempDir Path scratch) throws Exception {
    String line = Line.builtFor() == Versions.FLINK_1_20 ? "-flink-1.20" : "";
    Path folder =
        Files.createDirectory(
            Files.createDirectories(GOLDEN).resolve("changelog-v" + StateVersion.CURRENT + line));
    job.storage.mount(folder);
    TestTable table =
        TestTable.of(
            new HadoopTables(job.storage.hadoop())
                .create(
                    TestTable.SCHEMA,
                    PartitionSpec.unpartitioned(),
                    Map.of(TableProperties.DEFAULT_FILE_FORMAT, "avro"),
                    LOCATION));
    DataFile first = table.write(List.of(row(1, "eu", "a"), row(2, "eu", "b"))).get(0);
    DataFile second = table.write(List.of(row(3, "us", "c"), row(4, "us", "d"))).get(0);
    Snapshot start = table.commit(table.table().newAppend().appendFile(first).appendFile(second));
    table.copyOnWrite(row -> (int) row.get(0) % 2 == 1, row -> row(row.get(0), row.get(1), "new"));
    table.deleteKeys(2);
    Storage.Pause pause = job.storage.pauseAt(second, 0, 1);

    job.with(source -> source.startSnapshotId(start.snapshotId()).set("split-size", "200000"))
        .start(1);
    pause.awaitReader();
    Files.move(Path.of(URI.create(job.savepoint(scratch))), folder.resolve("savepoint"));
    pause.release();

    assertThat(folder.resolve("savepoint/_metadata")).isRegularFile();
  }
}
