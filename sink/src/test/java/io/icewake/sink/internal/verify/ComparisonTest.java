package io.icewake.sink.internal.verify;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.sink.internal.verify.RowDifferences.Sample;
import io.icewake.source.internal.base.MemoryBudget;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
  @TempDir Path folder;

  @Test
  void countsRowsAsAMultiset() throws Exception {
    List<Object> one = row(1, "eu", "a");
    List<Object> two = row(2, "eu", null);

    RowDifferences differences =
        compare(List.of(one, one, one, two), List.of(two, one, two, two), ScanLimits.of(2));

    assertThat(differences.isEqual()).isFalse();
    assertThat(differences.source().surplus().samples())
        .containsExactly(new Sample("{id: 1, region: \"eu\", data: \"a\"}", 2));
    assertThat(differences.target().surplus().total()).isEqualTo(2);
    assertThat(differences.target().duplicateKeys().samples())
        .containsExactly(new Sample("{id: 2}", 3));
  }

  @Test
  void tellsTextFromWhatItLooksLike() throws Exception {
    RowDifferences differences =
        compare(
            List.of(row(1, null, "x"), row(2, "a\", data: \"b", "c")),
            List.of(row(1, "null", "x"), row(2, "a", "b\", data: \"c")),
            ScanLimits.of(2));

    assertThat(differences.source().surplus().total()).isEqualTo(2);
  }

  @Test
  void samplesDifferencesThatAreTooManyToHold() throws Exception {
    List<List<Object>> rows = IntStream.range(0, 500).mapToObj(i -> row(i, "eu", "a")).toList();

    RowDifferences differences =
        compare(rows, List.of(), new ScanLimits(2, new MemoryBudget(100_000)));

    assertThat(differences.complete()).isFalse();
    assertThat(differences.source().rows()).isEqualTo(500);
    assertThat(differences.source().surplus().total()).isBetween(3L, 50L);
    assertThat(differences.source().surplus().samples()).hasSize(3);
  }

  @Test
  void findsRepeatsAmongSpilledKeys() throws IOException {
    try (KeyHashes keys = new KeyHashes()) {
      LongStream.range(0, 10_000).forEach(i -> keys.add(i << 8));
      LongStream.of(0, 0, 9_999L << 8).forEach(keys::add);

      assertThat(keys.repeats(5)).isEqualTo(new KeyHashes.Repeats(2, Set.of(0L, 9_999L << 8)));
    }
  }

  private RowDifferences compare(
      List<List<Object>> sourceRows, List<List<Object>> targetRows, ScanLimits limits)
      throws Exception {
    TestTable source = TestTable.at(folder.resolve("source")).create();
    TestTable target = TestTable.at(folder.resolve("target")).fileFormat(FileFormat.AVRO).create();
    source.appendAll(sourceRows);
    target.appendAll(targetRows);
    return new Comparison(TestTable.SCHEMA, List.of(1), limits, 3)
        .run(Scan.of(source.table()), Scan.of(target.table()));
  }
}
