package io.icewake.sink.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/** Replicas keep their parts for ever, so these names and bytes must not change. */
class PartFormatTest {
  @Test
  void aNameSaysWhatThePartIsOf() {
    DataFile source = mock(DataFile.class);
    when(source.location()).thenReturn("/t/data/a.parquet");
    when(source.dataSequenceNumber()).thenReturn(7L);
    PartName name =
        new PartName(PartName.origin("uuid", source), "0123456789abcdef", "iw1-2", 3, 16);
    DataFile part = mock(DataFile.class);
    String location =
        "/r/data/420aa3043c9c3369b056b77d6d145d1c-0123456789abcdef-iw1-2-3of16.parquet";
    when(part.location()).thenReturn(location);

    assertThat(PartName.of(part)).contains(name);
    assertThat(location).endsWith("/" + name.fileName());
  }

  @Test
  void aFooterHoldsThePortableFormOfItsPositions() {
    assertThat(KeptRows.toFooter(RoaringBitmap.bitmapOf(1, 5, 9)))
        .isEqualTo(Map.of("icewake.source-positions.v1", "OjAAAAEAAAAAAAIAEAAAAAEABQAJAA=="));
  }

  @Test
  void scatteredRowsAreCutIntoPartsWithSmallFooters() {
    RoaringBitmap rows = new RoaringBitmap();
    IntStream.range(0, 2_000_000).forEach(row -> rows.add(row * 20));

    List<RoaringBitmap> parts = KeptRows.cut(rows.clone()).toList();

    assertThat(parts)
        .hasSize(2)
        .allMatch(part -> KeptRows.toFooter(part).toString().length() < 4 << 20);
    assertThat(parts.get(0).last()).isLessThan(parts.get(1).first());
    assertThat(RoaringBitmap.or(parts.iterator()).equals(rows)).isTrue();
  }
}
