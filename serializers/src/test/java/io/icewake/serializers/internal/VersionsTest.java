package io.icewake.serializers.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionsTest {
  @Test
  void theBuildsOwnLibrariesFit() {
    assertThat(Line.builtFor().misfit()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "FLINK_2_1, 2.1, 1.12.3, lib/iceberg-flink-runtime-2.1-1.12.3.jar",
    "FLINK_2_1, 2.2, 1.13.0-SNAPSHOT, lib/iceberg-flink-runtime-2.2-1.13.0-SNAPSHOT.jar",
    "FLINK_2_1, 2.1, unknown, iceberg-flink-runtime-1.20-1.11.0/job.jar",
    "FLINK_1_20, 1.20, 1.11.0, job.jar"
  })
  void laterReleasesAndUsersOwnJarsFit(Versions built, String flink, String iceberg, String jar) {
    assertThat(built.misfit(flink, iceberg, jar)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "FLINK_2_1, 1.20, 1.11.0, '', this is Flink 1.20, flink-1.20/ folder, runtime-1.20-1.11.0.jar",
    "FLINK_1_20, 2.1, 1.12.0, '', this is Flink 2.1, flink/ folder, runtime-2.1-1.12.0.jar",
    "FLINK_2_1, 2.1, 1.11.0, '', this is Iceberg 1.11.0, flink/ folder, runtime-2.1-1.12.0.jar",
    "FLINK_1_20, 1.20, 1.9.2, '', this is Iceberg 1.9.2, flink-1.20/ folder, runtime-1.20-1.11.0.jar",
    "FLINK_1_20, 1.20, 1.12.0, lib/iceberg-flink-runtime-2.1-1.12.0.jar, has iceberg-flink-runtime-2.1-1.12.0.jar, flink-1.20/ folder, runtime-1.20-1.11.0.jar",
    "FLINK_2_1, 2.1, , '', Iceberg is not on the class path, flink/ folder, runtime-2.1-1.12.0.jar",
    "FLINK_2_1, 2.0, 1.12.0, '', this is Flink 2.0, Run on Flink 2.1, or on 1.20",
    "FLINK_1_20, 1.19, 1.11.0, '', this is Flink 1.19, Run on Flink 2.1, or on 1.20"
  })
  void aMisfitIsNamedWithTheRightJars(
      Versions built,
      String flink,
      String iceberg,
      String jar,
      String cause,
      String ours,
      String theirs) {
    assertThat(built.misfit(flink, iceberg, jar).orElseThrow())
        .hasLineCount(1)
        .containsSubsequence(cause, ours, theirs);
  }
}
