package io.icewake.sink.internal.mirror;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirrorPathsTest {
  private static final MirrorPaths PATHS = new MirrorPaths("s3://prod/orders", "s3://dr/orders");

  /** Mirrors hold files under these names. */
  @ParameterizedTest
  @CsvSource({
    "s3://prod/orders/data/day=1/a.parquet, s3://dr/orders/data/day=1/a.parquet",
    "s3a://prod/orders/a.parquet, s3://dr/orders/outside/8d371cb84325/s3a~3a/~-/prod/orders/a.parquet",
    "s3://prod/orders/../é.orc, s3://dr/orders/outside/8d371cb84325/s3~3a/~-/prod/orders/~2e./~c3~a9.orc",
    "s3://prod/orders2/a:b, s3://dr/orders/outside/8d371cb84325/s3~3a/~-/prod/orders2/a~3ab"
  })
  void namesStayAsTheyAre(String original, String copy) {
    assertThat(PATHS.of(original)).isEqualTo(copy);
  }

  @Test
  void anyPathGetsAPlainNameOfItsOwnAndComesBack() {
    Random random = new Random(1);
    List<String> parts =
        List.of(
            "s3://prod/orders",
            "/",
            "/",
            "..",
            ".",
            "~",
            "~-",
            "~~",
            "~2e",
            "a",
            "é😀",
            ":",
            "#?",
            "$1\\",
            " ",
            "outside",
            "x".repeat(150));
    Map<String, String> originals = new HashMap<>();
    for (int i = 0; i < 5_000; i++) {
      String path =
          random
              .ints(1 + random.nextInt(6), 0, parts.size())
              .mapToObj(parts::get)
              .collect(joining());
      String copy = PATHS.of(path);

      assertThat(copy).matches("s3://dr/orders(/(?!\\.\\.?(/|$))[^/:#?]{1,255})+");
      assertThat(PATHS.reversed().of(copy)).isEqualTo(path);
      assertThat(originals.computeIfAbsent(copy, unused -> path)).isEqualTo(path);
    }
  }
}
