package io.icewake.cli.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
  @TempDir Path folder;

  @Test
  void removesOnlyOldFoldersOfItsOwnThatNoProcessHolds() throws IOException {
    Path killed = scratch("icewake-1", Duration.ofHours(1));
    Path starting = scratch("icewake-2", Duration.ZERO);
    Path running = scratch("icewake-3", Duration.ofHours(1));
    Path foreign = Files.createDirectory(folder.resolve("icewake-notes"));

    try (FileChannel lock =
            FileChannel.open(running.resolve(Scratch.LOCK), StandardOpenOption.WRITE);
        FileLock unused = lock.lock()) {
      Scratch.removeAbandoned(folder);
    }

    assertThat(killed).doesNotExist();
    assertThat(List.of(starting, running, foreign)).allMatch(Files::exists);
  }

  private Path scratch(String name, Duration age) throws IOException {
    Path scratch = Files.createDirectory(folder.resolve(name));
    Files.writeString(scratch.resolve("blob"), "data");
    Files.setLastModifiedTime(
        Files.createFile(scratch.resolve(Scratch.LOCK)), FileTime.from(Instant.now().minus(age)));
    return scratch;
  }
}
