package io.icewake.cli.released;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Replicas that 0.1.0 made carry on, with the options that they store. */
@Isolated
class ReleasedReplicasTest {
  @AutoClose final FlinkRun cluster = new FlinkRun(new Configuration());
  private Lake lake;

  @BeforeEach
  void unpack(@TempDir Path folder) throws IOException {
    lake = Lake.unpack(folder);
  }

  @Test
  void filesModeKeepsEqualityDeletes() throws Exception {
    TestTable replica = copiesOnlyNewFiles("keep");

    assertThat(replica.deleteFiles())
        .map(DeleteFile::content)
        .contains(FileContent.EQUALITY_DELETES);
  }

  @Test
  void filesModeResolvesIntoDeletionVectors() throws Exception {
    List<String> copies = parquetFiles("resolve");
    // The first run gives a v3 replica of 0.1.0 new row ids, in metadata alone.
    Invocation.exits(0, "replicate", Lake.SOURCE, Lake.location("resolve"), "--once");
    assertThat(parquetFiles("resolve")).hasSameElementsAs(copies);

    TestTable replica = copiesOnlyNewFiles("resolve");

    assertThat(replica.formatVersion()).isEqualTo(3);
    assertThat(replica.deleteFiles()).map(DeleteFile::format).containsOnly(FileFormat.PUFFIN);
  }

  @Test
  void rowsModeKeepsItsKeyFilterColumnsAndPartitioning() throws Exception {
    PartitionSpec spec = lake.table("rows").table().spec();

    TestTable replica =
        followsTheSource("rows", "--key=id", "--where=amount >= 10", "--columns=id,region,amount");

    TestTable source = lake.source();
    assertThat(replica.rows())
        .hasSize(4)
        .isEqualTo(
            StockReader.rows(
                source.table(),
                source.head(),
                source.table().schema().select("id", "region", "amount"),
                Expressions.greaterThanOrEqual("amount", 10)));
    assertThat(replica.table().spec()).isEqualTo(spec);
  }

  private TestTable copiesOnlyNewFiles(String name) throws Exception {
    List<String> sourceBefore = parquetFiles("orders");
    List<String> replicaBefore = parquetFiles(name);

    TestTable replica = followsTheSource(name);

    assertThat(replica.rows()).isEqualTo(lake.source().rows());
    assertThat(replica.dataFiles()).hasSameSizeAs(lake.source().dataFiles());
    assertThat(parquetFiles(name).size() - replicaBefore.size())
        .isBetween(1, parquetFiles("orders").size() - sourceBefore.size());
    assertThat(parquetFiles(name)).containsAll(replicaBefore);
    return replica;
  }

  /** Changes the source and catches up, without another load. */
  private TestTable followsTheSource(String name, String... options) throws Exception {
    String target = Lake.location(name);
    Object[] replicate =
        Stream.concat(Stream.of("replicate", Lake.SOURCE, target, "--once"), Stream.of(options))
            .toArray();
    TestTable replica = lake.table(name);
    List<String> loaded = replica.dataFiles().stream().map(ContentFile::location).toList();
    assertThat(Invocation.exits(0, replicate).out()).contains("Nothing to do");

    lake.changeSource();
    assertThat(status(target)).contains("\"snapshots_behind\":3");
    Invocation.exits(0, replicate);

    assertThat(status(target)).contains("\"snapshots_behind\":0");
    Invocation.exits(0, "verify", Lake.SOURCE, target);
    assertThat(replica.dataFiles()).map(ContentFile::location).containsAll(loaded);
    return replica;
  }

  private static String status(String target) throws Exception {
    return Invocation.exits(0, "status", Lake.SOURCE, target, "--json").out();
  }

  private List<String> parquetFiles(String table) throws IOException {
    try (Stream<Path> files = Files.walk(lake.folder().resolve(table))) {
      return files.map(Path::toString).filter(file -> file.endsWith(".parquet")).toList();
    }
  }
}
