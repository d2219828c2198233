package io.icewake.source.internal.file;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ParquetWarmUpTest {
  @Test
  void getsAsFarAsReadingAPage() {
    assertThat(ParquetWarmUp.run()).isTrue();
  }
}
