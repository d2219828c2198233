package io.icewake.cli.internal.replicate;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.testing.Hashes.hmac;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.Replication;
import io.icewake.testing.Rows;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shares through the command line, the config file and the builder. */
class ShareCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | --where=id > 0                             | rows mode: --where needs rows
          true  | --columns=id;--equality-deletes=resolve    | files mode: --equality-deletes was given
          false | --columns=id;--key=id                      | rows mode: --columns needs rows
          false | --partition-by=id                          | files mode: the source has no key
          false | --file-format=parquet                      | files mode: the source has no key
          """)
  void autoPicksAModeAndGoesOnInIt(boolean keyed, String options, String choice) throws Exception {
    TestTable source = source(keyed);
    Object[] command =
        Stream.concat(
                Stream.of("replicate", source.location(), target(), "--once"),
                Stream.of(options.split(";")))
            .toArray();

    assertThat(exits(0, command).out()).contains(choice);
    source.append(row(3, "eu", "c"));
    assertThat(exits(0, command).out()).contains(choice.substring(0, 10));
    exits(0, "verify", source.location(), target());
    exits(0, "status", source.location(), target());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --columns=id, md5(data) AS h                      | Cannot use 'md5(data) AS h' in --columns: md5 is no mask
          --columns=id AS n;--partition-by=id               | Cannot find column 'id': the columns are n
          --columns=id AS n;--where=n > 1                   | Cannot find column 'n'
          --columns=id;--equality-deletes=keep              | its deletes are always resolved
          --file-format=orc                                 | Parquet alone
          --columns=sha256(id);--mask-key-env=HOME          | is for hmac_sha256
          --columns=hmac_sha256(id);--mask-key-env=NOT_SET  | names no environment variable
          """)
  void aBadOptionGetsOneLineBeforeAnythingIsWritten(String options, String message)
      throws Exception {
    Stream<Object> command =
        Stream.of("replicate", source(true).location(), target(), "--mode=files");

    assertThat(exits(2, Stream.concat(command, Stream.of(options.split(";"))).toArray()).err())
        .contains(message)
        .hasLineCount(1);
    assertThat(target()).doesNotExist();
  }

  @Test
  void theConfigFileAndTheBuilderMakeTheSameShare() throws Exception {
    TestTable source = source(true);
    Path config =
        Files.writeString(
            folder.resolve("icewake.yaml"),
            """
            replications:
              - source: %s
                target: %s
                mode: files
                where: region = 'eu'
                columns: ["* EXCEPT (region, data)", hmac_sha256(data) AS hash]
                partition-by: bucket(2, hash)
                mask-key-env: OTHER_MASK_KEY
            """
                .formatted(source.location(), target()));
    exits(0, "replicate", "--config", config, "--once");
    source.append(row(3, "eu", "c"));

    StreamExecutionEnvironment env = SharedCluster.environment(1);
    Replication.between(source.location(), target().toString())
        .filter(Expressions.equal("region", "eu"))
        .columns("* EXCEPT (region, data), hmac_sha256(data) AS hash")
        .maskKeyEnv("OTHER_MASK_KEY")
        .once()
        .appendTo(env);
    env.execute();

    String key = System.getenv("OTHER_MASK_KEY");
    assertThat(TestTable.load(target()).rows())
        .isEqualTo(Rows.of(row(1, hmac(key, "a")), row(3, hmac(key, "c"))));
    exits(0, "verify", "--config", config);
  }

  @Test
  void itWarnsOfManySmallPartsAndOfAFilterThatNamesWhatItHides() throws Exception {
    TestTable source = TestTable.at(folder.resolve("source")).noKey().create();
    source.appendAll(IntStream.range(0, 101).mapToObj(id -> row(id, "eu", "a")).toList());

    assertThat(
            exits(
                    0,
                    "replicate",
                    source.location(),
                    target(),
                    "--once",
                    "--partition-by=id",
                    "--where=id != 7")
                .err())
        .contains("becomes many small ones", "--mode rows", "can see the values that it excludes");
  }

  private TestTable source(boolean keyed) {
    TestTable.Builder builder = TestTable.at(folder.resolve("source"));
    TestTable source = (keyed ? builder : builder.noKey()).create();
    source.append(row(1, "eu", "a"), row(2, "us", "b"));
    return source;
  }

  private Path target() {
    return folder.resolve("target");
  }
}
