package io.icewake.sink.internal.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.junit.jupiter.api.Test;

/**
 * A load may be resumed by a later release. {@code -Dicewake.golden.write=true} writes the bytes.
 */
class ReceiptsTest {
  private static final Path GOLDEN = Path.of("src/test/resources/golden/receipt-v1.bin");

  private final InMemoryFileIO store = new InMemoryFileIO();

  @Test
  void readsVersionOne() throws IOException {
    if (Boolean.getBoolean("icewake.golden.write")) {
      Written written = Written.empty();
      written
          .data()
          .add(
              DataFiles.builder(PartitionSpec.unpartitioned())
                  .withPath("lake/a.parquet")
                  .withFileSizeInBytes(3)
                  .withRecordCount(7)
                  .build());
      Receipts.write(store, "new", written, Instant.parse("2200-01-01T00:00:00Z").toEpochMilli());
      Files.write(GOLDEN, store.newInputFile("new").newStream().readAllBytes());
    }
    store.addFile("receipt", Files.readAllBytes(GOLDEN));

    store.addFile("lake/a.parquet", new byte[3]);
    assertThat(Receipts.read(store, "receipt").orElseThrow().data())
        .singleElement()
        .returns("lake/a.parquet", DataFile::location)
        .returns(7L, DataFile::recordCount);
    store.addFile("lake/a.parquet", new byte[2]);
    assertThat(Receipts.read(store, "receipt")).isEmpty();
  }

  @Test
  void passesOverOneWhoseFilesMayBeRemovedAsOrphans() {
    Receipts.write(
        store, "old", Written.empty(), Instant.now().minus(Duration.ofDays(2)).toEpochMilli());
    Receipts.write(
        store, "young", Written.empty(), Instant.now().minus(Duration.ofDays(1)).toEpochMilli());

    assertThat(Receipts.read(store, "old")).isEmpty();
    assertThat(Receipts.read(store, "young")).isPresent();
  }
}
