package io.icewake.sink.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.Test;

class CopyNamesTest {
  /** Replicas hold these names, and nothing else says which copy is whose. */
  @Test
  void theOriginOfACopyNeverChanges() {
    DataFile file = mock(DataFile.class);
    when(file.location()).thenReturn("s3://lake/orders/data/a.parquet");
    when(file.dataSequenceNumber()).thenReturn(7L);
    String origin = CopyNames.origin("0c5bdc52", file, PartitionSpec.unpartitioned());

    assertThat(origin).isEqualTo("527bfd6764bd3e1db1ef397f16fcd515");
    assertThat(
            CopyNames.originOf(
                "/replica/data/" + CopyNames.newName(origin, "random", FileFormat.ORC)))
        .isEqualTo(origin);
  }
}
