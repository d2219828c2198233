package io.icewake.source.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalCopyTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLargeCopyReadsBackThroughHadoop(boolean writesChecksums) throws IOException {
    byte[] bytes = new byte[9_000_000];
    new Random(1).nextBytes(bytes);
    Configuration hadoop = new Configuration();
    FileIO source = new HadoopFileIO(hadoop);
    InputFile original =
        source.newInputFile(Files.write(folder.resolve("original"), bytes).toString());
    String location = folder.resolve("copy").toString();
    try (FileSystem files = FileSystem.newInstanceLocal(hadoop)) {
      files.setWriteChecksum(writesChecksums);
      FileIO target = mock();
      when(target.newOutputFile(location))
          .thenReturn(HadoopOutputFile.fromLocation(location, files));

      new FileCopy(source, target, new Room(1 << 20)).copy(original, original, location, () -> {});
    }

    assertThat(Files.exists(folder.resolve(".copy.crc"))).isEqualTo(writesChecksums);
    try (InputStream copy = source.newInputFile(location).newStream()) {
      assertThat(Arrays.equals(copy.readAllBytes(), bytes)).isTrue();
    }
  }
}
