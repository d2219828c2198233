package io.icewake.source.internal.plan;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.source.internal.base.MemoryBudget.Lease;
import io.icewake.source.internal.base.NoRoom;
import io.icewake.source.internal.read.CountingFileIO;
import io.icewake.testing.ForeignTable;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks of a writer's metadata open no more than the window needs. */
class PlanningReadsTest {
  @TempDir Path folder;

  @Test
  void aFilteredLoadOpensNoFileOfAnotherPartition() {
    TestTable table = TestTable.at(folder).partitionBy(spec -> spec.identity("region")).create();
    table.append(row(1, "eu", "a"), row(2, "us", "b"), row(3, "asia", "c"));
    Snapshot head = table.upsert(row(1, "eu", "new"));

    assertThat(filesRead(table, new Window(null, head), Expressions.equal("region", "eu")))
        .containsAnyElementsOf(locations(table, "eu"))
        .doesNotContainAnyElementsOf(locations(table, "us"));
  }

  @Test
  void aPlanWithoutRoomReadsNoManifest() {
    TestTable table = TestTable.at(folder).create();
    Snapshot head = table.append(row(1, "eu", "a"));
    table.table().io().deleteFile(head.allManifests(table.table().io()).get(0).path());
    MemoryBudget budget = new MemoryBudget(1 << 20);

    try (Lease unused = budget.forPlan(budget.largestPlan()).join();
        Lease lease = budget.forPlan(0).join()) {
      assertThatThrownBy(
              () -> new WindowPlanner().files(table.table(), new Window(null, head), lease))
          .isInstanceOf(NoRoom.class);
    }
  }

  @Test
  void aTotalThatHasDriftedCostsNoOldManifest() {
    TestTable table = TestTable.at(folder).create();
    Snapshot first = table.append(row(1, "eu", "a"));
    table.append(row(2, "eu", "a"));
    long from = table.append(row(3, "eu", "a")).snapshotId();
    table.append(row(4, "eu", "a"));
    ForeignTable.editMetadata(
        table.table(),
        metadata ->
            metadata
                .findValues("summary")
                .forEach(
                    summary ->
                        ((ObjectNode) summary)
                            .put(
                                "total-data-files",
                                "" + (summary.get("total-data-files").asInt() + 1))));
    TestTable drifted = TestTable.load(folder);

    assertThat(
            filesRead(
                drifted,
                new Window(drifted.table().snapshot(from), drifted.head()),
                Expressions.alwaysTrue()))
        .isNotEmpty()
        .doesNotContain(first.dataManifests(table.table().io()).get(0).path());
  }

  private static List<String> locations(TestTable table, String region) {
    return table.dataFiles().stream()
        .filter(file -> region.equals(file.partition().get(0, String.class)))
        .map(DataFile::location)
        .toList();
  }

  private static Set<String> filesRead(TestTable table, Window window, Expression filter) {
    CountingFileIO io = new CountingFileIO(table.table().io());
    Table counted = mock(Table.class, delegatesTo(table.table()));
    doReturn(io).when(counted).io();
    new WindowPlanner()
        .plan(counted, window, new PlanOptions(TestTable.SCHEMA, filter, PassThrough.none()));
    return io.filesRead();
  }
}
