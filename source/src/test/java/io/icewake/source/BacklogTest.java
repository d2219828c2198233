package io.icewake.source;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many commits that delete from one file, which is read once for all that are planned. */
class BacklogTest {
  private static final int COMMITS = 30;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aKeptFileIsNotReadAgainForEachCommit(int formatVersion) throws Exception {
    TestTable table = loaded(formatVersion);
    DataFile file = table.dataFiles().get(0);
    for (int commit = 0; commit < COMMITS; commit++) {
      int id = commit;
      if (commit % 3 == 0) {
        table.positionDelete(row -> row.get(0).equals(id));
      } else {
        // The second key is dead by now.
        table.deleteKeys(id, id - 1);
      }
    }
    Expression filter = Expressions.notEqual("id", 7);

    try (ChangelogJob job = new ChangelogJob(table).fromEarliest()) {
      job.source.filters(List.of(filter));
      List<Event> events = runOncePlanned(job, table, file).finish();

      new Oracle(table.table(), table.key(), filter).checkFull(events);
      assertThat(job.storage.opened())
          .filteredOn(path -> file.location().endsWith(path))
          .hasSizeLessThan(COMMITS / 2);
    }
  }

  @Test
  void aLaterCommitsMissingFileDoesNotHoldUpEarlierOnes() throws Exception {
    TestTable table = loaded(2);
    DataFile file = table.dataFiles().get(0);
    table.deleteKeys(1);
    table.deleteKeys(2);
    List<String> sound = table.deleteFiles().stream().map(DeleteFile::location).toList();
    table.deleteKeys(3);
    String missing =
        table.deleteFiles().stream()
            .map(DeleteFile::location)
            .filter(location -> !sound.contains(location))
            .findFirst()
            .orElseThrow();
    Files.delete(Path.of(missing));

    try (ChangelogJob job = new ChangelogJob(table).fromEarliest()) {
      // Reads of the file show how far the job came, and an index would spare one.
      job.source.indexSize(0);
      assertThat(runOncePlanned(job, table, file).failure()).contains(missing);
      assertThat(job.storage.opened())
          .filteredOn(path -> file.location().endsWith(path))
          .as("a load, then keys and rows for two commits")
          .hasSizeGreaterThanOrEqualTo(5);
    }
  }

  @Test
  void oneFileInTwoPartitionsLosesItsRowsInBoth() throws Exception {
    TestTable table =
        TestTable.at(folder).noKey().partitionBy(spec -> spec.identity("region")).create();
    PartitionSpec spec = table.table().spec();
    DataFile file = table.write(List.of(row(1, "eu", "a"), row(2, "eu", "b"))).get(0);
    DataFile twin =
        DataFiles.builder(spec)
            .withPath(file.location())
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withRecordCount(file.recordCount())
            .withPartitionPath("region=us")
            .build();
    // An append takes a location once, but adds a manifest as it is.
    ManifestWriter<DataFile> manifest =
        ManifestFiles.write(spec, table.table().io().newOutputFile(folder + "/twin.avro"));
    try (manifest) {
      manifest.add(twin);
    }
    table.commit(
        table.table().newFastAppend().appendFile(file).appendManifest(manifest.toManifestFile()));
    table.table().updateSpec().removeField("region").commit();
    table.equalityDelete(List.of("id"), List.of(1));
    table.equalityDelete(List.of("id"), List.of(2));

    try (ChangelogJob job = new ChangelogJob(table).fromEarliest()) {
      assertThat(runOncePlanned(job, table, file).finish())
          .map(Event::toString)
          .filteredOn(event -> event.startsWith("-D"))
          .containsExactlyInAnyOrder(
              "-D[1, eu, a]", "-D[1, us, a]", "-D[2, eu, b]", "-D[2, us, b]");
    }
  }

  private TestTable loaded(int formatVersion) {
    TestTable table = TestTable.at(folder).formatVersion(formatVersion).create();
    table.appendAll(IntStream.range(0, 50).mapToObj(id -> row(id, "eu", "v" + id)).toList());
    return table;
  }

  /** Holds up the first load until the planner has come to the last commit. */
  private static ChangelogJob runOncePlanned(ChangelogJob job, TestTable table, DataFile file)
      throws Exception {
    Snapshot last = table.head();
    Storage.Pause pause = job.storage.pauseAt(file, file.fileSizeInBytes() - 1, 1);
    job.source.streaming(false);
    job.start(1);
    pause.awaitReader();
    job.eventually(
        () ->
            assertThat(job.storage.opened())
                .anyMatch(path -> last.manifestListLocation().endsWith(path)));
    pause.release();
    return job;
  }
}
