package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Options;
import io.icewake.testing.Mirrors;
import io.icewake.testing.TestTable;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorExpiryTest {
  @TempDir Path folder;

  /** A busy table may expire a snapshot during every attempt at a load. */
  @Test
  void aLoadCommitsTheSnapshotsThatOutlastIt() {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    for (int id = 0; id < 6; id++) {
      source.append(row(id, "eu", "a"));
      source.compact();
    }
    Pair pair =
        new Pair(source, folder.resolve("target"), Options.by(Caller.FLAG).with(MODE, "mirror"));
    pair.afterNextPiece(
        () ->
            source
                .table()
                .expireSnapshots()
                .expireOlderThan(Long.MAX_VALUE)
                .retainLast(3)
                .commit());

    assertThat(Faults.await(pair.replicator().advance(pair))).isTrue();

    Mirrors.assertExact(source.table(), pair.target().table());
    pair.close();
  }
}
