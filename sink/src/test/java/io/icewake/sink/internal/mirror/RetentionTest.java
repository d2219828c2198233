package io.icewake.sink.internal.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.TestTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;

class RetentionTest {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final Retention MONTH = Retention.NONE.lasting(Duration.ofDays(30));

  @Test
  void theTimeRunsFromTheCommitThatSupersededASnapshot() {
    TableMetadata target = table(Map.of("main", 1L), snapshot(1, null, 0));
    TableMetadata source = table(Map.of("main", 2L), snapshot(2, 1L, 100));

    assertThat(young(source, target, 100, 129)).contains(1L);
    assertThat(young(source, target, 100, 131)).isEmpty();
  }

  @Test
  void orFromTheLossOfItsTagOrBranch() {
    TableMetadata target =
        table(Map.of("main", 2L, "old", 1L), snapshot(1, null, 0), snapshot(2, 1L, 1));
    TableMetadata source = table(Map.of("main", 9L), snapshot(9, 8L, 100));

    assertThat(young(source, target, 100, 129)).containsExactlyInAnyOrder(1L, 2L);
    assertThat(young(source, target, 100, 131)).isEmpty();
  }

  private static Set<Long> young(
      TableMetadata source, TableMetadata target, long seenOnDay, long day) {
    Map<String, String> stored = new HashMap<>();
    MONTH
        .following(source, target, new LastingTags(Map.of(), new TreeSet<>()), seenOnDay * DAY)
        .addTo(stored);
    return Retention.of(stored).young(source, target, day * DAY);
  }

  private static TableMetadata table(Map<String, Long> branches, Snapshot... snapshots) {
    TableMetadata.Builder table =
        TableMetadata.buildFrom(
            TableMetadata.newTableMetadata(
                TestTable.SCHEMA, PartitionSpec.unpartitioned(), "/t", Map.of()));
    Stream.of(snapshots).forEach(table::addSnapshot);
    branches.forEach((name, id) -> table.setBranchSnapshot(id, name));
    return table.build();
  }

  private static Snapshot snapshot(long id, Long parent, long day) {
    return SnapshotParser.fromJson(
        "{\"snapshot-id\":%d,\"sequence-number\":%1$d,%s\"timestamp-ms\":%d,\"manifest-list\":\"none\"}"
            .formatted(
                id, parent == null ? "" : "\"parent-snapshot-id\":" + parent + ",", day * DAY));
  }
}
