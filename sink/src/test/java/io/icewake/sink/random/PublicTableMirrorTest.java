package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.sink.internal.table.TableAddresses;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.store.StoreOperations;
import io.icewake.testing.Mirrors;
import io.icewake.testing.PublicTables;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.Mockito;

/** Mirrors of tables that other engines wrote. */
class PublicTableMirrorTest {
  private final ThreadWorkers workers = new ThreadWorkers();

  @TempDir Path folder;

  @AfterEach
  void stopWorkers() {
    workers.close();
  }

  @PublicTables.Each
  void readsTheSameAtEverySnapshotWithoutItsSource(String name) {
    PublicTables.Replay replay = PublicTables.replay(name, folder.resolve("source"));
    TableAddress source = TableAddresses.folder(replay.folder().toString());
    LocalRest rest = new LocalRest(folder.toString(), LocalRest.Service.COMPLETE);
    while (replay.next()) {
      mirror(source, TableAddresses.folder(folder + "/db/stepwise"));
    }
    mirror(source, TableAddresses.folder(folder + "/db/whole"));
    mirror(source, rest.table("registered"));

    for (String mirror : List.of("stepwise", "whole", "registered")) {
      Table copy = confined(TestTable.load(folder.resolve("db").resolve(mirror)).table());
      Mirrors.assertExact(replay.table(), copy);
      assertThat(Mirrors.filesOnDisk(copy)).containsAll(Mirrors.files(copy));
    }
  }

  @SuppressWarnings("try") // The hold only has to be open.
  private void mirror(TableAddress source, TableAddress target) {
    try (Hold catalog = target.hold();
        Replicator job =
            new Replicator(
                source,
                target,
                Options.by(Caller.FLAG).with(MODE, "mirror"),
                new ReplicaListener() {})) {
      assertThat(Faults.await(job.advance(workers))).isTrue();
      assertThat(job.preview().pending()).isFalse();
    }
  }

  /** The source's files are shared by all tests, so they are gone only for this table. */
  private static Table confined(Table table) {
    FileIO own = mock(FileIO.class, Mockito.CALLS_REAL_METHODS);
    doAnswer(
            call -> {
              assertThat(call.<String>getArgument(0)).startsWith(table.location() + "/");
              return table.io().newInputFile(call.<String>getArgument(0));
            })
        .when(own)
        .newInputFile(anyString());
    return StoreOperations.over(table, own);
  }
}
