package io.icewake.source.internal.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "200ms,200",
    "' 10 S ',10000",
    "1.5s,1500",
    "2 minutes,120000",
    "1h30m,5400000",
    "PT10S,10000",
    "0,0"
  })
  void readsWhatPeopleType(String typed, long millis) {
    assertThat(Durations.parse(typed)).hasMillis(millis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"10", "", "-1s", "1 fortnight", "1s2", "99999999999999999999d"})
  void refusesWhatIsUnclear(String typed) {
    assertThatThrownBy(() -> Durations.parse(typed)).hasMessageContaining("'" + typed + "'");
  }

  @ParameterizedTest
  @CsvSource({"250,250ms", "1550,1.5s", "20000,20s", "900000,15m", "12000000,3h 20m"})
  void writesAFewDigits(long millis, String text) {
    assertThat(Durations.format(Duration.ofMillis(millis))).isEqualTo(text);
  }
}
