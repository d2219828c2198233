package io.icewake.source.internal.read;

import static io.icewake.testing.Rows.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.testing.Rows;
import io.icewake.testing.StockReader;
import io.icewake.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few rows of a Parquet file are read by their pages, which end at other rows in each column. */
class PageReadTest {
  private static final int ROWS = 12_001;
  private static final int PAGE_ROWS = 700;
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              required(1, "id", Types.IntegerType.get()),
              optional(2, "text", Types.StringType.get()),
              optional(3, "numbers", Types.ListType.ofOptional(5, Types.LongType.get())),
              optional(
                  4,
                  "inner",
                  Types.StructType.of(
                      optional(6, "flag", Types.BooleanType.get()),
                      optional(7, "word", Types.StringType.get())))),
          Set.of(1));

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"v1, 100000000, zstd", "v2, 400000, snappy"})
  void anyFewRowsAreThoseThatIcebergReads(String pageVersion, String groupBytes, String codec) {
    TestTable table = create(pageVersion, groupBytes, codec);
    Random random = new Random(1);
    List<List<Integer>> choices =
        new ArrayList<>(
            List.of(List.of(0), List.of(3, ROWS - 1), List.of(1, 699, 700), List.of(5, 5000)));
    Stream.generate(() -> random.ints(1 + random.nextInt(40), 0, ROWS).distinct().boxed().toList())
        .limit(4)
        .forEach(choices::add);
    Snapshot whole = table.head();
    Rows all = table.rows();

    for (List<Integer> ids : choices) {
      Snapshot after = table.deleteKeys(ids.toArray());
      Rows deleted = all.filter(row -> ids.contains(row.get(0)));
      Schema some = SCHEMA.select("inner.word", "numbers");

      assertThat(Changes.read(table.table(), whole, after).deletes()).isEqualTo(deleted);
      assertThat(
              Changes.read(table.table(), whole, after, some, Expressions.greaterThan("id", 3), 3)
                  .deletes())
          .isEqualTo(
              StockReader.rows(
                  table.table(),
                  whole,
                  some,
                  Expressions.in("id", ids.stream().filter(id -> id > 3).toList())));
      table.rollbackTo(whole);
    }
  }

  @Test
  void otherPagesAreNotFetched() {
    TestTable table = create("v1", "100000000", "uncompressed");
    Snapshot before = table.head();
    Snapshot after = table.positionDelete(row -> List.of(10, ROWS - 10).contains(row.get(0)));
    CountingFileIO io = new CountingFileIO(table.table().io());
    DataFile file = table.dataFiles().get(0);

    Changes changes =
        Changes.read(
            new ChangeReader(io, Changes.wholeRows(table.table())),
            table.table(),
            before,
            after,
            SCHEMA,
            1);

    assertThat(changes).isEqualTo(Changes.between(table.rows(before), table.rows(after)));
    assertThat(file.splitOffsets()).hasSize(1);
    assertThat(io.bytesRead(file)).isLessThan(file.fileSizeInBytes() / 8);
    assertThat(io.openStreams()).isZero();
  }

  @Test
  void aDamagedPageIndexIsDoneWithoutAndADamagedPageIsNot() throws IOException {
    TestTable table = create("v1", "100000000", "uncompressed");
    Snapshot before = table.head();
    Snapshot after = table.positionDelete(row -> row.get(0).equals(1));
    Path file = Path.of(table.dataFiles().get(0).location());
    Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
    byte[] bytes = Files.readAllBytes(file);
    int footerBytes =
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    FileMetaData footer =
        Util.readFileMetaData(
            new ByteArrayInputStream(bytes, bytes.length - 8 - footerBytes, footerBytes));
    ColumnChunk text = footer.getRow_groups().get(0).getColumns().get(1);

    Files.write(file, zeroed(bytes, text.getOffset_index_offset()));
    assertThat(Changes.read(table.table(), before, after).deletes()).isEqualTo(Rows.of(rowOf(1)));

    Files.write(file, zeroed(bytes, text.getMeta_data().getData_page_offset() + 100));
    assertThatThrownBy(() -> Changes.read(table.table(), before, after))
        .hasMessageContainingAll(file.toString(), "damaged");
  }

  private static byte[] zeroed(byte[] bytes, long from) {
    byte[] copy = bytes.clone();
    Arrays.fill(copy, (int) from, (int) from + 20, (byte) 0);
    return copy;
  }

  private TestTable create(String pageVersion, String groupBytes, String codec) {
    TestTable table =
        TestTable.at(folder)
            .schema(SCHEMA)
            .key("id")
            .property("write.parquet.page-version", pageVersion)
            .property(TableProperties.PARQUET_COMPRESSION, codec)
            .property(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, groupBytes)
            .property(TableProperties.PARQUET_PAGE_ROW_LIMIT, String.valueOf(PAGE_ROWS))
            .create();
    table.appendAll(IntStream.range(0, ROWS).mapToObj(PageReadTest::rowOf).toList());
    return table;
  }

  private static List<Object> rowOf(int id) {
    Random random = new Random(id);
    return row(
        id,
        id % 11 == 0
            ? null
            : random.ints(20).mapToObj(Integer::toHexString).collect(Collectors.joining()),
        id % 5 == 0
            ? null
            : LongStream.range(1, id % 5).mapToObj(i -> i == 2 ? null : (Long) (i * id)).toList(),
        id % 7 == 0 ? null : row(id % 2 == 0, id % 3 == 0 ? null : "w" + id % 9));
  }
}
