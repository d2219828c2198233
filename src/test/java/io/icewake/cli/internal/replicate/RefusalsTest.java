package io.icewake.cli.internal.replicate;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.Replication;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each is one line, exit code 2, and no file written. */
@Timeout(30)
class RefusalsTest {
  @TempDir Path folder;
  private Path source;
  private Path target;

  @BeforeEach
  void createSource() {
    source = folder.resolve("source");
    target = folder.resolve("target");
    TestTable.at(source).create().append(row(1, "eu", "a"));
  }

  @Test
  void aMissingSource() throws Exception {
    assertThat(refused(folder.resolve("absent"), target)).contains("absent");
  }

  @Test
  void rowsModeWithoutAKey() throws Exception {
    TestTable.at(folder.resolve("keyless")).noKey().create();
    assertThat(refused(folder.resolve("keyless"), target, "--mode", "rows")).contains("--key");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--key=nope | nope",
        "--columns=id,nope | nope",
        "--where=nope = 1 | nope",
        "--partition-by=nope | nope",
        "--key=, | --key",
        "--branch=nope | nope",
        "--to-snapshot=42 | 42",
        "--mode=fast | fast",
        "--interval=10 | unit",
        "--interval=0s | interval",
        "--parallelism=0 | --parallelism",
        "--compact-commits=0 | 1 commit",
        "--format-version=1 | version",
        "--exclude=x | pattern",
        "third | quotes"
      })
  void aBadOption(String option, String named) throws Exception {
    assertThat(refused(source, target, option)).contains(named);
  }

  @Test
  void anOptionThatFilesModeCannotHonour() throws Exception {
    assertThat(refused(source, target, "--mode", "files", "--file-format", "orc"))
        .contains("--file-format");
  }

  @Test
  void aV1Target() throws Exception {
    TestTable.at(target).formatVersion(1).create();
    assertThat(refused(source, target)).containsPattern("v1|version 1");
  }

  @Test
  void aTargetWithForeignRows() throws Exception {
    TestTable.at(target).create().append(row(9, "us", "z"));
    assertThat(refused(source, target)).contains(target.toString());
  }

  @Test
  void aTargetThatIsTheSource() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("link"), source);
    assertThat(refused(source, source + "/")).containsPattern("itself|same table|is the source");
    assertThat(refused(source, link)).containsPattern("itself|same table|is the source");
  }

  @Test
  void aReplicaOfAnotherTableOrWithOtherOptions() throws Exception {
    var env = SharedCluster.environment(2);
    Replication.between(source.toString(), target.toString()).rowsMode().once().appendTo(env);
    env.execute();
    TestTable.at(folder.resolve("other")).create();

    assertThat(refused(folder.resolve("other"), target)).contains("another table");
    assertThat(refused(source, target, "--where", "id > 5")).contains("--resync");
    assertThat(refused(source, target, "--mode", "files")).contains("mode");
  }

  @Test
  void aResyncThatLeavesOutWhatNarrowedTheReplica() throws Exception {
    exits(0, "replicate", source, target, "--once", "--where", "id > 5", "--columns", "id");

    assertThat(refused(source, target, "--resync")).contains("--where \"id > 5\"", "--where true");
    assertThat(refused(source, target, "--resync", "--where", "true"))
        .contains("--columns id", "--columns '*'");
    exits(
        0, "replicate", source, target, "--once", "--resync", "--where", "true", "--columns", "*");
    exits(0, "replicate", source, target, "--once");
    assertThat(TestTable.load(target).rows()).isEqualTo(TestTable.load(source).rows());
  }

  @Test
  void aTargetInsideTheSource() throws Exception {
    assertThat(refused(source, source.resolve("data/backup"))).contains("inside");
  }

  @Test
  void twoReplicationsIntoOneTarget() throws Exception {
    TestTable.at(folder.resolve("other")).create();
    Path config =
        Files.writeString(
            folder.resolve("icewake.yaml"),
            "replications: [{source: %s, target: %s}, {source: %s/other, target: %s/}]"
                .formatted(source, target, folder, target));

    assertThat(refused("--config", config)).contains("both", target.toString());
  }

  @Test
  void badPatterns() throws Exception {
    assertThat(refused(folder + "/*", folder)).contains("itself");
    assertThat(refused(folder + "/x*", target, "--once")).contains("matches");
    assertThat(refused(folder + "/*", target, "--to-snapshot", 1)).contains("--to-snapshot");
    assertThat(refused(source)).contains("TARGET");
  }

  @Test
  void aMetricsPortInUse() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(refused(source, target, "--mode=rows", "--metrics-port", taken.getLocalPort()))
          .contains("--metrics-port");
    }
  }

  private String refused(Object... arguments) throws Exception {
    List<Path> before = files();
    var run = exits(2, Stream.concat(Stream.of("replicate"), Stream.of(arguments)).toArray());
    assertThat(files()).isEqualTo(before);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).hasLineCount(1).startsWith("icewake: ").doesNotContain("Exception");
    return run.err();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted().toList();
    }
  }
}
