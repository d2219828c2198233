package io.icewake.cli.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.cli.Invocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DemoCommandTest {
  @Test
  @Timeout(120)
  void replicatesLiveVerifiesAndFailsOverAndBack() throws Exception {
    Invocation demo = Invocation.exits(0, "demo");

    assertThat(demo.err()).isEmpty();
    assertThat(demo.out().replaceAll(" +", " "))
        .containsSubsequence(
            "in rows mode",
            "replica id item status",
            "1 tea shipped",
            "3 cocoa placed",
            "4 juice placed",
            "holds the 3 rows",
            "in files mode",
            "replica page",
            "/cart",
            "/home",
            "/home",
            "/search",
            "holds the 4 rows",
            "in mirror mode",
            "Promoted",
            "standby",
            "1 row, 1 delete, 2 files",
            "primary page",
            "/checkout",
            "/home",
            "with 2 snapshots and 2 refs",
            "Promoted",
            "primary");
  }
}
