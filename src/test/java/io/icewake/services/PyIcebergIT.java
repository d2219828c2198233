package io.icewake.services;

import static io.icewake.testing.Hashes.sha256;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.testing.SharedCluster;
import io.icewake.testing.TestTable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.junit.jupiter.api.Test;

/** PyIceberg and Icewake share one config file here. */
class PyIcebergIT {
  private static final String READ =
      """
      import sys
      from pyiceberg.catalog import load_catalog
      from pyiceberg.table import StaticTable
      name = sys.argv[1]
      table = StaticTable.from_metadata(name) if '/' in name else load_catalog('dr').load_table(name)
      print(sorted((row['id'], row['data']) for row in table.scan().to_arrow().to_pylist()))
      """;

  /** Each of two row groups gets the whole dictionary. */
  private static final String WRITE_DICTIONARY =
      """
      import sys, pyarrow as pa, pyarrow.parquet as pq
      data = pa.array(['kept', 'planted']).dictionary_encode()
      schema = pa.schema([pa.field('id', pa.int32(), False, {'PARQUET:field_id': '1'}),
                          pa.field('data', data.type, True, {'PARQUET:field_id': '3'})])
      pq.write_table(pa.table([[1, 2], data], schema=schema), sys.argv[1], row_group_size=1, compression='none')
      """;

  @Test
  void readsTheResolvedReplicaOfAnUpsertTableThatItCannotRead() throws Exception {
    Path folder = Workspace.folder("pyiceberg");
    Path config =
        Files.writeString(
            folder.resolve(".pyiceberg.yaml"),
            """
            catalog:
              dr:
                type: sql
                uri: sqlite:///%1$s/catalog.db
                warehouse: file://%1$s/warehouse
            """
                .formatted(folder));
    TestTable source = TestTable.at(folder.resolve("source")).create();

    upsert(source, change(INSERT, 1, "a"), change(INSERT, 2, "b"), change(INSERT, 3, "c"));
    replicate(config, source);
    upsert(source, change(UPDATE_AFTER, 1, "new"), change(DELETE, 2, "b"), change(INSERT, 4, "d"));
    replicate(config, source);

    assertThat(read(source.location() + "/metadata/v3.metadata.json").finish(1))
        .contains("equality deletes");
    for (String replica : List.of("shop.v2", "shop.v3")) {
      assertThat(read(replica).finish(0)).endsWith("[(1, 'new'), (3, 'c'), (4, 'd')]\n");
    }
  }

  @Test
  void pyIcebergAndSparkReadAFilteredAndMaskedShareOfAnUpsertTable() throws Exception {
    Path lake = Workspace.folder("share-lake");
    TestTable source = TestTable.at(lake.resolve("source")).create();
    upsert(
        source,
        change(INSERT, 1, "a"),
        change(INSERT, 2, "b"),
        change(INSERT, 3, "c"),
        change(INSERT, 9, "z"));
    share(source, lake, "id < 9");
    upsert(source, change(UPDATE_AFTER, 1, "new"), change(DELETE, 2, "b"), change(INSERT, 4, "d"));
    share(source, lake, "id < 9");

    try (Engine spark = Engine.spark(lake)) {
      for (String version : List.of("v2", "v3")) {
        TestTable replica = TestTable.load(lake.resolve("shop/" + version));
        assertThat(replica.deleteFiles()).isNotEmpty();
        assertThat(read(TableUtil.metadataFileLocation(replica.table())).finish(0))
            .endsWith(
                "[(1, '%s'), (3, '%s'), (4, '%s')]\n"
                    .formatted(sha256("new"), sha256("c"), sha256("d")));
        assertThat(spark.ask("SELECT id, area, data FROM lake.shop." + version))
            .containsExactlyInAnyOrderElementsOf(
                spark.ask(
                    "SELECT id, 'eu' AS area, sha2(data, 256) AS data FROM VALUES (1, 'new'), (3, 'c'), (4, 'd') AS t(id, data)"));
      }

      // The statements that a resync prints remove what it has narrowed.
      Matcher advice =
          Pattern.compile("(ALTER TABLE T .*); (CALL .*)")
              .matcher(share(source, lake, "id = 4", "--resync"));
      assertThat(advice.find()).isTrue();
      spark.ask(advice.group(1).replace(" T ", " lake.shop.v2 "));
      spark.ask(advice.group(2).replace("system.", "lake.system.").replace("'T'", "'shop.v2'"));
    }
    try (Stream<Path> files = Files.walk(lake.resolve("shop/v2/data"))) {
      assertThat(files.map(Path::toString).filter(file -> file.endsWith(".parquet")))
          .containsExactly(TestTable.load(lake.resolve("shop/v2")).dataFiles().get(0).location());
    }
  }

  @Test
  void aDictionaryThatArrowFilledWithOtherRowsValuesIsNotCopied() throws Exception {
    Path folder = Workspace.folder("arrow-dictionary");
    TestTable source = TestTable.at(folder.resolve("source")).noKey().create();
    Path file = folder.resolve("arrow.parquet");
    Program.run(
        "pyiceberg", Workspace.INSTALLED.resolve("tools/bin/python"), "-c", WRITE_DICTIONARY, file);
    source.commit(
        source
            .table()
            .newAppend()
            .appendFile(
                DataFiles.builder(PartitionSpec.unpartitioned())
                    .withPath(file.toString())
                    .withFileSizeInBytes(Files.size(file))
                    .withRecordCount(2)
                    .build()));

    for (String filter : List.of("true", "id = 1")) {
      Path target = folder.resolve(filter.substring(0, 2));
      Cli.run(
          "replicate",
          source.location(),
          target,
          "--once",
          "--columns=id, data",
          "--where=" + filter);
      String part =
          Files.readString(
              Path.of(TestTable.load(target).dataFiles().get(0).location()),
              StandardCharsets.ISO_8859_1);
      assertThat(part.contains("planted")).as(filter).isEqualTo(filter.equals("true"));
    }
  }

  private static String share(TestTable source, Path lake, String filter, String... more) {
    StringBuilder output = new StringBuilder();
    for (int version = 2; version <= 3; version++) {
      Stream<Object> command =
          Stream.of(
              "replicate",
              source.location(),
              lake.resolve("shop/v" + version),
              "--mode=files",
              "--where=" + filter,
              "--columns=id, region AS area, sha256(data)",
              "--partition-by=bucket(2, id)",
              "--format-version=" + version,
              "--once");
      output.append(Cli.run(Stream.concat(command, Stream.of(more)).toArray()));
    }
    return output.toString();
  }

  private static void replicate(Path config, TestTable source) {
    for (int version = 2; version <= 3; version++) {
      Cli.run(
          "replicate",
          source.location(),
          "dr.shop.v" + version,
          "--config=" + config,
          "--equality-deletes=resolve",
          "--format-version=" + version,
          "--once");
    }
  }

  private static Program read(String table) throws Exception {
    return Program.start(
        "pyiceberg",
        Map.of("PYICEBERG_HOME", Workspace.folder("pyiceberg").toString()),
        List.of(Workspace.INSTALLED.resolve("tools/bin/python"), "-c", READ, table));
  }

  private static void upsert(TestTable table, RowData... changes) throws Exception {
    StreamExecutionEnvironment flink = SharedCluster.environment(1);
    InternalTypeInfo<RowData> type = InternalTypeInfo.of(FlinkSchemaUtil.convert(TestTable.SCHEMA));
    IcebergSink.forRowData(flink.fromData(List.of(changes), type))
        .tableLoader(table.loader())
        .upsert(true)
        .append();
    flink.execute();
  }

  private static RowData change(RowKind kind, int id, String data) {
    return GenericRowData.ofKind(
        kind, id, StringData.fromString("eu"), StringData.fromString(data));
  }
}
