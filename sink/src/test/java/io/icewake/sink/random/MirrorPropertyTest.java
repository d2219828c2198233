package io.icewake.sink.random;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The seed's last two bits say which of the two tables are in a REST catalog. */
class MirrorPropertyTest {
  static LongStream seeds() {
    long first = Long.getLong("icewake.seed", 0);
    return LongStream.range(first, first + Long.getLong("icewake.histories", 8));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  @Execution(ExecutionMode.CONCURRENT)
  @Timeout(120)
  void aMirrorHasEverySnapshotRefAndRowIdThroughAFailoverAndBack(long seed, @TempDir Path folder) {
    try (MirrorSimulation simulation = new MirrorSimulation(seed, folder)) {
      simulation.run();
    }
  }
}
