package io.icewake.sink.internal.replica;

import static io.icewake.sink.internal.replica.Shares.assertHolds;
import static io.icewake.sink.internal.replica.Shares.share;
import static io.icewake.sink.internal.replica.Shares.verify;
import static io.icewake.testing.Rows.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.TestTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plants a word in all that a share leaves out, and looks for it in every file of the target. */
class LeftOutTest {
  private static final String PLANTED = "zq7planted";
  private static final String KEPT = "zq7kept";
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              required(1, "id", Types.IntegerType.get()),
              optional(2, "region", Types.StringType.get()),
              optional(3, "name", Types.StringType.get()),
              optional(4, "email", Types.StringType.get(), "such as " + PLANTED),
              optional(5, "phone", Types.StringType.get()),
              optional(6, PLANTED + "_column", Types.StringType.get()),
              optional(
                  7,
                  "home",
                  StructType.of(
                      optional(9, "city", Types.StringType.get()),
                      optional(10, "street", Types.StringType.get()))),
              optional(8, "notes", Types.ListType.ofOptional(11, Types.StringType.get()))),
          Set.of(1));

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "files,PARQUET,2",
    "files,PARQUET,3",
    "files,ORC,2",
    "files,AVRO,3",
    "rows,PARQUET,2"
  })
  void itIsInNoFileOfTheTarget(String mode, FileFormat format, int version) throws IOException {
    TestTable source =
        TestTable.at(folder.resolve("source"))
            .schema(SCHEMA)
            .formatVersion(version)
            .fileFormat(format)
            .partitionBy(spec -> spec.identity("email").truncate(PLANTED + "_column", 20))
            .property(TableProperties.PARQUET_COMPRESSION, "zstd")
            .property("comment", PLANTED)
            .property("write.sorted-by", PLANTED)
            .property("write.parquet.bloom-filter-enabled.column." + PLANTED + "_column", "true")
            .property("write.summary.partition-limit", "10")
            .create();
    source.table().replaceSortOrder().asc(PLANTED + "_column").commit();
    source
        .table()
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(source.table().schema())))
        .commit();
    Pair pair =
        new Pair(
            source,
            folder.resolve("target"),
            share(
                "mode",
                mode,
                "where",
                "region = 'eu'",
                "columns",
                "id, name, home.city, hmac_sha256(email), sha256(phone) AS p, nullify(notes)"));

    // One file is kept whole, one in part, and one not at all.
    source.append(person(1, "eu"), person(2, "eu"));
    source.append(person(3, "us"), person(4, "eu"), person(5, "us"), person(6, "eu"));
    source.append(person(7, "us"));
    pair.catchUp();
    source.upsert(person(4, "us"), person(5, "eu"));
    source.positionDelete(row -> row.get(0).equals(1));
    pair.catchUp();
    source.compact();
    pair.catchUp();

    assertThat(pair.target().rows().stream().map(row -> row.get(0)))
        .containsExactlyInAnyOrder(2, 5, 6);
    assertThat(verify(pair).isEqual()).isTrue();
    assertThat(holders(folder.resolve("source"), PLANTED))
        .as("the search sees it in the source")
        .hasSizeGreaterThan(10);
    assertThat(holders(pair.targetFolder(), KEPT))
        .anyMatch(file -> file.endsWith(".parquet"))
        .anyMatch(file -> file.endsWith(".avro"));
    assertThat(holders(pair.targetFolder(), PLANTED)).isEmpty();
    assertThat(holders(pair.targetFolder(), System.getenv("ICEWAKE_MASK_KEY"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"files", "rows"})
  void aResyncAndAnExpiryRemoveWhatWiderOptionsCopied(String mode) throws IOException {
    TestTable source =
        TestTable.at(folder.resolve("source"))
            .property(TableProperties.MANIFEST_MIN_MERGE_COUNT, "1")
            .create();
    Pair pair = new Pair(source, folder.resolve("target"), share("mode", mode));
    source.append(row(1, "eu", PLANTED), row(2, PLANTED, PLANTED));
    pair.catchUp();
    source.equalityDelete(List.of("data"), row(PLANTED + "2"));
    pair.catchUp();

    assertHolds(
        pair.restart(
            share(
                "mode", mode, "where", "region = 'eu'", "columns", "id, region", "resync", "true")),
        row(1, "eu"));
    Table target = pair.target().table();
    target
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isTag()) {
                target.manageSnapshots().removeTag(name).commit();
              }
            });
    assertThat(holders(pair.targetFolder(), PLANTED)).isNotEmpty();
    pair.target().expireAllButHead();

    assertThat(holders(pair.targetFolder(), PLANTED)).isEmpty();
    assertThat(target.properties()).doesNotContainKey(TableProperties.MANIFEST_MERGE_ENABLED);
    assertHolds(pair, row(1, "eu"));
  }

  @Test
  void rowsModeDeletesNoKeyOfARowThatItNeverHad() throws IOException {
    Schema schema =
        new Schema(
            List.of(
                required(1, "email", Types.StringType.get()),
                optional(2, "region", Types.StringType.get())),
            Set.of(1));
    TestTable source = TestTable.at(folder.resolve("source")).schema(schema).create();
    Pair pair =
        new Pair(
            source,
            folder.resolve("target"),
            share("mode", "rows", "where", "region = 'eu'", "columns", "email AS mail"));
    source.append(row(KEPT, "eu"), row(PLANTED, "us"));
    pair.catchUp();
    source.upsert(row(KEPT, "us"), row(PLANTED, "asia"));

    assertHolds(pair);
    assertThat(holders(pair.targetFolder(), PLANTED)).isEmpty();
  }

  private static List<Object> person(int id, String region) {
    String shown = region.equals("eu") ? KEPT : PLANTED;
    return row(
        id, region, shown, PLANTED, PLANTED + id, PLANTED, row(shown, PLANTED), List.of(PLANTED));
  }

  private static List<String> holders(Path table, String word) throws IOException {
    List<String> holders = new ArrayList<>();
    try (Stream<Path> files = Files.walk(table)) {
      for (Path file : files.toList()) {
        if (table.relativize(file).toString().contains(word)
            || (Files.isRegularFile(file) && decoded(file).contains(word))) {
          holders.add(file.toString());
        }
      }
    }
    return holders;
  }

  /** Its bytes, and what is compressed in them. */
  private static String decoded(Path file) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Files.copy(file, all);
    if (file.toString().endsWith(".avro")) {
      try (DataFileReader<Object> blocks =
          new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
        while (blocks.hasNext()) {
          all.write(ByteBuffers.toByteArray(blocks.nextBlock()));
        }
      }
    } else if (file.toString().endsWith(".parquet")) {
      try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
        for (int group = 0; group < reader.getRowGroups().size(); group++) {
          PageReadStore chunks = reader.readRowGroup(group);
          for (ColumnDescriptor column : reader.getFileMetaData().getSchema().getColumns()) {
            addPages(chunks.getPageReader(column), all);
          }
        }
      }
    }
    return all.toString(ISO_8859_1);
  }

  private static void addPages(PageReader pages, ByteArrayOutputStream all) throws IOException {
    DictionaryPage dictionary = pages.readDictionaryPage();
    if (dictionary != null) {
      dictionary.getBytes().writeAllTo(all);
    }
    for (DataPage page = pages.readPage(); page != null; page = pages.readPage()) {
      ((DataPageV1) page).getBytes().writeAllTo(all);
    }
  }
}
