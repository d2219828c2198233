package io.icewake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.ReplicaOptions;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.sink.internal.work.PieceExecutor;
import io.icewake.sink.internal.work.Workers;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Replicates on the calling thread, which is quicker than a job. */
public final class DirectReplication {
  private DirectReplication() {}

  public static void run(String source, Path target, ReplicaOptions.Builder options) {
    Replicator replicator =
        new Replicator(
            TableAddresses.folder(source, TestTable.hadoop()),
            TableAddresses.folder(target.toString(), TestTable.hadoop()),
            options.build(),
            new ReplicaListener() {});
    try (PieceExecutor runner = new PieceExecutor()) {
      Workers here =
          new Workers() {
            @Override
            public int parallelism() {
              return 1;
            }

            @Override
            public CompletableFuture<byte[]> submit(byte[] work) {
              return CompletableFuture.completedFuture(runner.run(work));
            }
          };
      assertThat(IntStream.range(0, 50).anyMatch(window -> replicator.advance(here))).isTrue();
    }
  }
}
