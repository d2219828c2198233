package io.icewake.cli;

import static io.icewake.testing.Rows.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.source.internal.base.Rates;
import io.icewake.testing.TestTable;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The key index as a user meets it. */
class IndexOptionsTest {
  private static final int ROWS = 40_000;

  @TempDir Path folder;

  private TestTable source;

  @BeforeEach
  void createSource() {
    source = TestTable.at(folder.resolve("source")).create();
  }

  @ParameterizedTest
  @CsvSource({
    "--index-size=50, such as 50GB",
    "--index-size=-1GB, such as 50GB",
    "--index-size=10GB/s, such as 50GB",
    "--index-dir=s3://bucket/index, local disk",
    "--index-dir=/dev/null/index, Cannot write to /dev/null/index"
  })
  void whatCannotBeUsedIsRefused(String option, String remedy) throws Exception {
    Path target = folder.resolve("target");

    for (Invocation run :
        List.of(
            Invocation.exits(2, "replicate", source.location(), target, "--once", option),
            Invocation.exits(2, "changes", source.location(), option))) {
      assertThat(run.err().lines())
          .singleElement()
          .asString()
          .contains(option.substring(0, option.indexOf('=')), remedy);
    }
    assertThat(target).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "50GB, 5e10",
    "50 gb, 5e10",
    "1.5g, 1.5e9",
    "2GiB, 2147483648",
    "0, 0",
    "0GB, 0",
    "100 bytes, 100"
  })
  void sizesAreReadAsPeopleTypeThem(String typed, double bytes) {
    assertThat(Rates.parseSize(typed)).isEqualTo((long) bytes);
  }

  /**
   * A limit on the size of a file fails a write as a full disk does. The replica's files are
   * smaller.
   */
  @ParameterizedTest
  @CsvSource({"unlimited, hits", "400000, failures"})
  @Timeout(90)
  void aJobCountsWhatItsIndexDoesAndAKillLeavesNothing(String fileBytes, String counter)
      throws Exception {
    source.appendAll(IntStream.range(0, ROWS).mapToObj(id -> row(id, null, null)).toList());
    Path index = folder.resolve("new/index");
    Path target = folder.resolve("target");
    Path output = folder.resolve("output");
    List<String> command = new ArrayList<>(Invocation.inOwnJvm());
    command.addAll(
        List.of(
            "replicate",
            source.location(),
            target.toString(),
            "--equality-deletes=resolve",
            "--interval=50ms",
            "--metrics-port=0",
            "--index-dir=" + index));
    Process job =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      awaitReplica(output, target);
      assertThat(
              new ProcessBuilder("prlimit", "--pid=" + job.pid(), "--fsize=" + fileBytes)
                  .start()
                  .waitFor())
          .isZero();
      for (int id = 0; id < 4; id++) {
        source.upsert(row(id * 1000, "eu", "new"));
        awaitReplica(output, target);
      }
      Matcher url = Pattern.compile("http://\\S+").matcher(Files.readString(output));
      assertThat(url.find()).isTrue();
      try (InputStream metrics = URI.create(url.group()).toURL().openStream()) {
        assertThat(new String(metrics.readAllBytes(), UTF_8))
            .containsPattern("icewake_index_" + counter + "_total [1-9]");
      }
    } finally {
      job.destroyForcibly().waitFor();
    }

    assertThat(index).isEmptyDirectory();
    assertThat(Files.readAllLines(output))
        .filteredOn(line -> line.contains("Cannot write the key index to " + index))
        .hasSize(counter.equals("failures") ? 1 : 0);
  }

  private void awaitReplica(Path output, Path target) {
    Invocation.soon()
        .until(() -> Files.readString(output).contains(String.valueOf(source.head().snapshotId())));
    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
  }
}
