package io.icewake.sink.internal.rows;

import static io.icewake.sink.Replicas.INTERVAL;
import static io.icewake.sink.Replicas.awaitEqual;
import static io.icewake.sink.Replicas.soon;
import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.Replicas;
import io.icewake.sink.Replication;
import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.StreamSupport;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class CompactionTest {
  private static final Duration NEVER = Duration.ofDays(1);

  @TempDir Path folder;
  private final StreamExecutionEnvironment env = SharedCluster.environment(2);

  @AfterEach
  void cancelJobs() throws Exception {
    SharedCluster.cancelJobs();
  }

  @Test
  void foldsEqualityDeletesAwayAfterSoManyCommitsAgainAndAgain() throws Exception {
    TestTable source =
        TestTable.at(folder.resolve("source"))
            .partitionBy(spec -> spec.identity("region"))
            .create();
    source.append(row(1, "eu", "a"), row(2, "us", "b"), row(3, "us", "c"));
    Path target = folder.resolve("target");
    follow(source, target).compactAfter(2, NEVER).appendTo(env);
    env.executeAsync();
    awaitEqual(source, target);
    // A compaction then outlives the metadata file that it was planned from.
    TestTable.load(target)
        .table()
        .updateProperties()
        .set(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "2")
        .commit();

    for (int round = 0; round < 2; round++) {
      source.upsert(row(1, "eu", "round " + round));
      awaitEqual(source, target);
      source.upsert(row(2, "us", "round " + round));
      awaitEqual(source, target);
      soon()
          .untilAsserted(
              () -> {
                source.emptyCommit();
                assertThat(TestTable.load(target).deleteFiles()).isEmpty();
              });
      awaitEqual(source, target);
    }
  }

  @Test
  @Timeout(180)
  void compactsAReplicaThatCommitsWithoutAPause() throws Exception {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.append(row(1, "eu", "a"));
    Path target = folder.resolve("target");
    follow(source, target).interval(Duration.ofMillis(1)).compactAfter(20, NEVER).appendTo(env);
    env.executeAsync();
    awaitEqual(source, target);

    Table replica = TestTable.load(target).table();
    while (!wasCompacted(replica)) {
      source.copyOnWrite(old -> true, old -> row(1, "eu", old.get(2) + "a"));
      replica.refresh();
    }

    awaitEqual(source, target);
  }

  @Test
  void compactsAfterATimeAndBringsNoRowBackWhateverTheKeysType() throws Exception {
    LocalDateTime noon = LocalDateTime.of(2024, 1, 1, 12, 0);
    Map<Type, IntFunction<Object>> keys = new LinkedHashMap<>();
    keys.put(Types.BinaryType.get(), n -> new byte[] {(byte) n, 1});
    keys.put(Types.FixedType.ofLength(2), n -> new byte[] {(byte) n, 1});
    keys.put(Types.UUIDType.get(), n -> new UUID(n, n));
    keys.put(Types.DecimalType.of(20, 2), n -> BigDecimal.valueOf(n, 2));
    keys.put(Types.DateType.get(), n -> LocalDate.ofEpochDay(n));
    keys.put(Types.TimeType.get(), n -> LocalTime.of(n, 0));
    keys.put(Types.TimestampType.withoutZone(), n -> noon.plusNanos(n * 1000L));
    keys.put(
        Types.TimestampType.withZone(), n -> noon.plusNanos(n * 1000L).atOffset(ZoneOffset.UTC));
    keys.put(
        Types.StructType.of(
            required(3, "inner", Types.IntegerType.get()),
            optional(4, "other", Types.IntegerType.get())),
        n -> row(n, 7));
    Map<TestTable, Path> replicas = new LinkedHashMap<>();
    keys.forEach(
        (type, key) -> {
          Schema schema =
              new Schema(required(1, "k", type), optional(2, "v", Types.StringType.get()));
          String name = type.typeId() + "-" + replicas.size();
          TestTable source =
              TestTable.at(folder.resolve(name))
                  .schema(schema)
                  .key(type.isStructType() ? "k.inner" : "k")
                  .create();
          source.append(row(key.apply(1), "old"), row(key.apply(2), "kept"));
          replicas.put(source, folder.resolve(name + "-replica"));
          follow(source, replicas.get(source))
              .parallelism(1)
              .compactAfter(1000, Duration.ofSeconds(1))
              .appendTo(env);
        });
    env.executeAsync();
    replicas.forEach(Replicas::awaitEqual);

    var nextKey = keys.values().iterator();
    replicas.keySet().forEach(source -> source.upsert(row(nextKey.next().apply(1), "new")));

    replicas.forEach(
        (source, target) -> {
          awaitEqual(source, target);
          soon()
              .untilAsserted(
                  () ->
                      assertThat(TestTable.load(target).deleteFiles()).as("%s", target).isEmpty());
          assertThat(TestTable.load(target).rows()).as("%s", target).isEqualTo(source.rows());
        });
  }

  @Test
  void neverTouchesAFilesModeReplica() throws Exception {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    source.upsert(row(1, "eu", "a"));
    Path target = folder.resolve("target");
    Replication.between(source.location(), target.toString())
        .interval(INTERVAL)
        .compactAfter(1, NEVER)
        .appendTo(env);

    assertThat(env.getStreamGraph(false).getSourceIDs()).hasSize(1);
    env.executeAsync();
    awaitEqual(source, target);
    for (int round = 0; round < 3; round++) {
      source.upsert(row(1, "eu", "round " + round));
      awaitEqual(source, target);
    }
    assertThat(wasCompacted(TestTable.load(target).table())).isFalse();
  }

  private static boolean wasCompacted(Table table) {
    return StreamSupport.stream(table.snapshots().spliterator(), false)
        .anyMatch(snapshot -> snapshot.operation().equals(DataOperations.REPLACE));
  }

  private static Replication follow(TestTable source, Path target) {
    return Replication.between(source.location(), target.toString()).rowsMode().interval(INTERVAL);
  }
}
