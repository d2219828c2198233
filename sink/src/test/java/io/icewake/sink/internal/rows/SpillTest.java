package io.icewake.sink.internal.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpillTest {
  @TempDir Path folder;

  private record Row(int group, ByteBuffer bytes) {}

  @ParameterizedTest
  @ValueSource(longs = {1, 20_000, 100_000_000})
  void rowsComeBackByGroupInTheOrderOfArrival(long bufferBytes) throws IOException {
    Random random = new Random(1);
    List<Row> added = new ArrayList<>();
    List<Row> drained = new ArrayList<>();
    try (Spill spill = new Spill(folder, bufferBytes)) {
      for (int i = 0; i < 2000; i++) {
        byte[] row = new byte[i % 200 == 0 ? 100_000 : random.nextInt(50)];
        random.nextBytes(row);
        added.add(new Row(random.nextInt(30), ByteBuffer.wrap(row)));
        spill.add(added.get(i).group, row);
      }
      spill.drain((group, row) -> drained.add(new Row(group, ByteBuffer.wrap(row))));
    }

    added.sort(Comparator.comparingInt(Row::group));
    assertThat(drained).isEqualTo(added);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void anOpenSpillHasNoFileThatAKillCouldLeave() throws IOException {
    try (Spill spill = new Spill(folder, 1)) {
      spill.add(0, new byte[100]);

      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void aFolderThatTakesNoFileIsNamedWithTheRemedy() {
    Path missing = folder.resolve("missing");

    assertThatThrownBy(() -> new Spill(missing, 1))
        .hasMessageContainingAll("Cannot sort rows by partition in " + missing, "java.io.tmpdir");
  }
}
