package io.icewake.sink.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class LagGaugeTest {
  private long now;
  private final LagGauge lag = new LagGauge(Duration.ofSeconds(10), () -> now);

  @Test
  void isZeroBetweenPollsOfAnIdleSource() {
    lag.observed(Duration.ZERO, true);
    assertThat(after(10)).isZero();
  }

  @Test
  void risesWhileAWindowIsStuck() {
    lag.observed(Duration.ofSeconds(3), false);
    assertThat(after(60)).hasSeconds(63);
  }

  @Test
  void risesWhileAPollHangs() {
    lag.observed(Duration.ZERO, true);
    assertThat(after(60)).hasSeconds(60);
  }

  @Test
  void risesFromTheLastGoodPollWhilePollsFail() {
    lag.observed(Duration.ZERO, true);
    lag.failed();
    assertThat(after(2)).hasSeconds(2);
  }

  private Duration after(int seconds) {
    now += Duration.ofSeconds(seconds).toNanos();
    return lag.now();
  }
}
