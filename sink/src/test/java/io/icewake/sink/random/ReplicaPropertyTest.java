package io.icewake.sink.random;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Even seeds use files mode, and odd ones rows mode, every second of those with compaction. */
class ReplicaPropertyTest {
  static LongStream seeds() {
    return seeds(24);
  }

  static LongStream reshapingSeeds() {
    return seeds(12);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  @Execution(ExecutionMode.CONCURRENT)
  @Timeout(60)
  void everyCommitOfAReplicaEqualsASnapshotOfItsSource(long seed, @TempDir Path folder) {
    try (Simulation simulation = new Simulation(seed, folder, false)) {
      simulation.run();
    }
  }

  /** Three seeds of four use files mode, with and without a key. */
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("reshapingSeeds")
  @Execution(ExecutionMode.CONCURRENT)
  @Timeout(60)
  void soDoesEveryCommitOfOneThatIsFilteredMaskedAndPartitioned(long seed, @TempDir Path folder) {
    try (Simulation simulation = new Simulation(seed, folder, true)) {
      simulation.run();
    }
  }

  private static LongStream seeds(int byDefault) {
    long first = Long.getLong("icewake.seed", 0);
    return LongStream.range(first, first + Long.getLong("icewake.histories", byDefault));
  }
}
