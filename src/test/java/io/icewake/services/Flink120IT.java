package io.icewake.services;

import static io.icewake.services.Web.first;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class Flink120IT extends ClusterTests {
  private final Deque<Closeable> undo = new ArrayDeque<>();

  Flink120IT() {
    super(FlinkLine.V1_20);
  }

  @AfterEach
  void restoreJars() throws IOException {
    while (!undo.isEmpty()) {
      undo.pop().close();
    }
  }

  @Test
  void changelogExampleGoesOnFromItsSavepointOnFlink21() throws Exception {
    TestTable source = TestTable.at(Workspace.folder("upgrade/source")).create();
    TestTable target = TestTable.at(Workspace.folder("upgrade/target")).create();
    Callable<Table> copy = () -> TestTable.load(Path.of(target.location())).table();
    source.append(row(1, "eu", "a"), row(2, "us", "b"), row(3, "us", "c"));
    source.upsert(row(1, "eu", "on 1.20"));
    String script =
        Manual.script("docs/changelog.md", "In a DataStream job")
            .replace("/data/orders", source.location())
            .replace("/backup/orders", target.location());
    Path folder = Workspace.folder("upgrade");
    Files.createSymbolicLink(folder.resolve("examples"), Cli.home().resolve("examples"));

    String unaligned =
        script.replace("flink run", "! flink run -Dexecution.checkpointing.unaligned.enabled=true");
    assertThat(cluster.shell(folder, unaligned)).contains("unaligned checkpoints on Flink 1.20.0");
    String job = first("JobID (\\w+)", cluster.shell(folder, script));
    awaitRows(copy, source.rows());
    String savepoint = cluster.stop(job);
    source.upsert(row(2, "us", "on 2.1"));
    source.positionDelete(row -> row.get(0).equals(3));

    // A job that started over would add the first row again, and miss the deletes.
    try (FlinkCluster later = FlinkCluster.session(FlinkLine.V2_1)) {
      later.addTaskManager();
      later.shell(folder, script.replace("flink run", "flink run -s " + savepoint));
      later
          .whileHealthy()
          .untilAsserted(() -> assertThat(StockReader.rows(copy.call())).isEqualTo(source.rows()));
    }
  }

  @Test
  void wrongOrMissingIcebergIsRefusedInOneLine() throws Exception {
    String other = "iceberg-flink-runtime-2.1-1.12.0.jar";
    setAside("iceberg-flink-runtime-1.20-1.11.0.jar");

    assertRefused(cluster.flinkRun(List.of(), "replicate", "a", "b"), "Iceberg is not on");
    add(Cli.home().resolve("lib").resolve(other));
    assertRefused(cluster.flinkRun(List.of(), "replicate", "a", "b"), other);
  }

  @Test
  void variantIsReadWithTheManualsCommonsLangAndNamedWithout() throws Exception {
    Schema schema =
        new Schema(
            Types.NestedField.required(1, "id", Types.IntegerType.get()),
            Types.NestedField.optional(2, "doc", Types.VariantType.get()));
    TestTable source =
        TestTable.at(Workspace.folder("variant/source"))
            .schema(schema)
            .key("id")
            .formatVersion(3)
            .create();
    source.append(row(1, Variant.of(Variants.emptyMetadata(), Variants.of("text"))));
    Path target = Workspace.folder("variant/target");

    cluster
        .flinkRun(List.of(), "replicate", source.location(), target, "--mode=rows", "--once")
        .finish(0);

    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
    assertThat(without("commons-lang3-3.18.0.jar", "verify", source.location(), target))
        .contains("Copy commons-lang3");
  }

  @Test
  void missingHadoopAndAnAbsentClusterAreNamed() throws Exception {
    TestTable source = TestTable.at(Workspace.folder("absent/source")).create();
    List<String> elsewhere =
        List.of("-m", "127.0.0.1:" + Workspace.freePort(), "-Drest.retry.max-attempts=0");
    assertThat(
            cluster
                .flinkRun(
                    elsewhere, "replicate", source.location(), Workspace.folder("absent/target"))
                .finish(3))
        .contains("Cannot reach the Flink cluster");

    assertThat(without("hadoop-client-api-3.4.2.jar", "replicate", "a", "b"))
        .contains("Hadoop is not on the class path");
  }

  @Test
  void connectorOfTheOtherLineIsRefusedWhenAQueryIsPlanned() throws Exception {
    setAside(FlinkLine.V1_20.connectorJar().getFileName().toString());
    add(FlinkLine.V2_1.connectorJar());
    Path folder = Workspace.folder("aside");
    Files.writeString(
        folder.resolve("query.sql"),
        """
        CREATE TABLE orders (id INT) WITH ('connector' = 'icewake', 'table-location' = '/absent');
        EXPLAIN SELECT * FROM orders;
        """);

    assertThat(cluster.shell(folder, "sql-client.sh -hist history -f query.sql"))
        .containsPattern("this is Flink 1.20.*flink-1.20/ folder");
  }

  /** The refusal of a command whose client lacks a jar. */
  private String without(String jar, Object... arguments) throws Exception {
    setAside(jar);
    return cluster.flinkRun(List.of(), arguments).finish(2);
  }

  private void setAside(String jar) throws IOException {
    Path place = cluster.lib().resolve(jar);
    Path aside = Files.move(place, Workspace.folder("aside").resolve(jar));
    undo.push(() -> Files.move(aside, place));
  }

  private void add(Path jar) throws IOException {
    Path copy = Files.copy(jar, cluster.lib().resolve(jar.getFileName()));
    undo.push(() -> Files.delete(copy));
  }
}
