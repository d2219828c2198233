package io.icewake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.internal.work.LocalWorkers;
import io.icewake.sink.internal.work.Workers;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Replicates without a scheduler, which is quicker than a job. */
public final class DirectReplication {
  private DirectReplication() {}

  public static void run(String source, Path target, Options options) {
    Replicator replicator =
        new Replicator(
            TableAddresses.folder(source, TestTable.hadoop()),
            TableAddresses.folder(target.toString(), TestTable.hadoop()),
            options,
            new ReplicaListener() {});
    try (LocalWorkers workers = new LocalWorkers(1)) {
      Workers here = workers.newLane();
      assertThat(IntStream.range(0, 50).anyMatch(window -> Faults.await(replicator.advance(here))))
          .isTrue();
    }
  }
}
