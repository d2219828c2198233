package io.icewake.sink.internal.replica;

import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.testing.ImportedFile;
import io.icewake.testing.StockReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows mode joins the row groups of files that it need not decode. */
class CopiedChunksTest {
  private static final int FILE_ROWS = 1500;

  @TempDir Path folder;

  @Test
  void aLoadJoinsFilesAndKeepsTheirPartitions() {
    Pair pair =
        Pair.in(folder, Way.ROWS, table -> table.partitionBy(spec -> spec.identity("region")));
    IntStream.range(0, 12).forEach(file -> append(pair, file, file % 2 == 0 ? "eu" : null));

    pair.sync();

    assertThat(pair.target().dataFiles())
        .hasSize(6)
        .allMatch(file -> file.splitOffsets().size() == 2);
    assertThat(
            StockReader.rows(
                pair.target().table(),
                pair.target().head(),
                pair.target().table().schema(),
                Expressions.equal("id", 4000)))
        .containsExactly(row(4000, "eu", "d4000"));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void rowsThatABacklogDeletesAgainGetPositions(int formatVersion) {
    Pair pair = Pair.in(folder, Way.ROWS, table -> table.formatVersion(formatVersion));
    append(pair, 0, "eu");
    pair.sync();
    IntStream.range(1, 10).forEach(file -> append(pair, file, "eu"));
    pair.source.deleteKeys(IntStream.range(0, 100).mapToObj(i -> i * 149).toArray());

    pair.sync();

    assertThat(pair.target().deleteFiles())
        .anyMatch(file -> file.content() == FileContent.POSITION_DELETES);
    assertThat(pair.target().dataFiles()).anyMatch(file -> file.splitOffsets().size() > 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRowGoesToThePartitionOfItsValuesWhateverTheManifestSays(boolean wrong) {
    Pair pair =
        Pair.in(
            folder, Way.ROWS, table -> table.partitionBy(spec -> spec.truncate("id", 1_000_000)));
    for (int file = 0; file < 9; file++) {
      DataFile written = pair.source.write(rows(file, "eu")).get(0);
      DataFiles.Builder entry = DataFiles.builder(pair.source.table().spec()).copy(written);
      pair.source.commit(
          pair.source
              .table()
              .newAppend()
              .appendFile((wrong ? entry.withPartitionPath("id_trunc=5000000") : entry).build()));
    }

    pair.sync();

    assertThat(pair.target().dataFiles())
        .allMatch(file -> file.partition().get(0, Integer.class) == 0)
        .allMatch(file -> file.splitOffsets().size() == (wrong ? 1 : 3));
  }

  @Test
  void aLoadBringsNoDeadRow() {
    Pair pair = Pair.in(folder, Way.ROWS);
    append(pair, 0, "eu");
    pair.source.deleteKeys(1);

    pair.sync();

    assertThat(pair.target().deleteFiles()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "write.parquet.compression-codec, gzip",
    "write.parquet.page-row-limit, 100",
    "write.parquet.bloom-filter-enabled.column.id, true"
  })
  void aTargetWithSettingsOfItsOwnGetsThem(String property, String value) {
    Pair pair = Pair.in(folder, Way.ROWS);
    pair.source.append(row(-1, "eu", "first"));
    pair.sync();
    pair.target().table().updateProperties().set(property, value).commit();
    IntStream.range(0, 9).forEach(file -> append(pair, file, "eu"));

    pair.sync();

    assertThat(pair.target().dataFiles()).allMatch(file -> file.splitOffsets().size() == 1);
  }

  @Test
  void filesOfOtherColumnsAreNotJoined() {
    Pair pair = Pair.in(folder, Way.ROWS);
    IntStream.range(0, 5).forEach(file -> append(pair, file, "eu"));
    pair.source
        .table()
        .updateSchema()
        .deleteColumn("region")
        .renameColumn("data", "region")
        .addColumn("late", Types.StringType.get())
        .commit();
    IntStream.range(5, 9).forEach(file -> append(pair, file, "eu"));

    pair.sync();

    assertThat(pair.target().dataFiles()).hasSize(4);
  }

  @ParameterizedTest
  @EnumSource(names = {"ROWS", "PARTS"})
  void aDamagedPageIsNotPassedOn(Way way) throws IOException {
    Pair pair = Pair.in(folder, way);
    append(pair, 0, "eu");
    Path file = Path.of(pair.source.dataFiles().get(0).location());
    Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
    byte[] bytes = Files.readAllBytes(file);
    bytes[1000]++;
    Files.write(file, bytes);

    assertThatThrownBy(pair::catchUp)
        .hasStackTraceContaining(file + ": it is cut short or damaged");
    assertThat(pair.filesOnDisk()).isEmpty();
  }

  /** As Parquet's own writer left it before 1.12. */
  @ParameterizedTest
  @EnumSource(names = {"ROWS", "PARTS"})
  void aDictionaryThatTheFooterDoesNotPointToIsCopied(Way way) throws IOException {
    Pair pair = Pair.in(folder, way);
    appendEdited(
        pair,
        footer -> {
          ColumnMetaData region = footer.getRow_groups().get(0).getColumns().get(1).getMeta_data();
          region.setData_page_offset(region.getDictionary_page_offset());
          region.unsetDictionary_page_offset();
        });

    assertThat(pair.sync()).hasSize(FILE_ROWS);
  }

  /** As Arrow writes one. */
  @ParameterizedTest
  @EnumSource(names = {"ROWS", "PARTS"})
  void anEmptyRowGroupIsPassedOver(Way way) throws IOException {
    Pair pair = Pair.in(folder, way);
    appendEdited(
        pair,
        footer -> {
          RowGroup empty = footer.getRow_groups().get(0).deepCopy().setNum_rows(0);
          empty.getColumns().stream()
              .map(ColumnChunk::getMeta_data)
              .forEach(
                  chunk ->
                      chunk
                          .setNum_values(0)
                          .setTotal_compressed_size(0)
                          .setData_page_offset(0)
                          .unsetDictionary_page_offset());
          footer.getRow_groups().add(0, empty);
        });

    pair.catchUp();

    assertThat(pair.target().rows()).containsExactlyInAnyOrderElementsOf(rows(0, "eu"));
  }

  @Test
  void positionsOfManyPagesAreRead() {
    Pair pair = Pair.in(folder, Way.RESOLVE);
    pair.source.appendAll(IntStream.range(0, 50_000).mapToObj(id -> row(id, null, null)).toList());
    pair.source.deleteKeys(IntStream.range(5, 45_000).boxed().toArray());

    assertThat(pair.sync()).hasSize(5005);
    assertThat(pair.target().deleteFiles()).singleElement().matches(ContentFileUtil::isFileScoped);
  }

  private static void append(Pair pair, int file, String region) {
    pair.source.appendAll(rows(file, region));
  }

  private static void appendEdited(Pair pair, Consumer<FileMetaData> edit) throws IOException {
    Path file = Path.of(pair.source.write(rows(0, "eu")).get(0).location());
    Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
    ImportedFile.editFooter(file, edit);
    ImportedFile.append(pair.source, ImportedFile.entry(pair.source, file, FILE_ROWS));
  }

  private static List<List<Object>> rows(int file, String region) {
    return IntStream.range(file * FILE_ROWS, (file + 1) * FILE_ROWS)
        .mapToObj(id -> row(id, region, "d" + id))
        .toList();
  }
}
