package io.icewake.services;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class ClusterIT extends ClusterTests {
  ClusterIT() {
    super(FlinkLine.V2_1);
  }

  @Test
  void bandwidthIsOneLimitForAllTaskManagers() throws Exception {
    TestTable source = TestTable.at(Workspace.folder("paced/source")).create();
    IntStream.range(0, 8)
        .forEach(id -> source.append(row(id, "eu", DistantLake.noise(id, 1 << 20))));
    long bytes = source.dataFiles().stream().mapToLong(DataFile::fileSizeInBytes).sum();
    Path target = Workspace.folder("paced/target");

    cluster
        .flinkRun(
            List.of(),
            "replicate",
            source.location(),
            target,
            "--once",
            "--parallelism=4",
            "--max-bandwidth=1MB/s")
        .finish(0);

    TestTable replica = TestTable.load(target);
    assertThat(replica.rows().equals(source.rows())).isTrue();
    long created =
        Files.getLastModifiedTime(target.resolve("metadata/v1.metadata.json")).toMillis();
    assertThat(replica.head().timestampMillis() - created).isGreaterThan(bytes / 1000);
  }

  @Test
  void applicationModeEndsWhenTheReplicaHasCaughtUp() throws Exception {
    TestTable source = TestTable.at(Workspace.folder("application/source")).create();
    source.append(row(1, "eu", "a"));
    Path target = Workspace.folder("application/target");

    try (FlinkCluster application =
        FlinkCluster.application("replicate", source.location(), target, "--once")) {
      application.addTaskManager();
      application.jobManager().finish(0);
    }

    assertThat(TestTable.load(target).rows()).isEqualTo(source.rows());
  }

  @Test
  void pipelineExampleCarriesCanalEventsFromKafkaIntoHive() throws Exception {
    Path config =
        Files.writeString(
            Workspace.folder("pipeline").resolve("icewake.yaml"), example("icewake.yaml"));
    List<String> events = example("orders.jsonl").lines().toList();
    Callable<Table> replica = () -> Lake.HIVE_ON_HDFS.load("warehouse.orders");
    Topic orders = Topic.create("orders", 1);

    orders.send(events.subList(0, 1));
    cluster.sql(example("ingest.sql"));
    cluster.submit("replicate", "--config", config);
    awaitRows(replica, Rows.of(row(1, "eu", "new"), row(2, "eu", "new"), row(3, "us", "new")));

    orders.send(events.subList(1, events.size()));
    awaitRows(replica, Rows.of(row(1, "eu", "paid"), row(2, "asia", "new")));
    assertThat(replica.call().spec().fields()).map(PartitionField::name).containsExactly("region");
  }

  /** A file of the example, with the addresses of this run. */
  private static String example(String name) throws Exception {
    return Files.readString(Cli.home().resolve("examples/pipeline").resolve(name))
        .replace("/tmp/staging", Workspace.folder("pipeline").toString())
        .replace("127.0.0.1:9092", Topic.broker())
        .replace("thrift://127.0.0.1:9083", Servers.HIVE.uri())
        .replace("hdfs://127.0.0.1:8020", Servers.HDFS.uri());
  }
}
