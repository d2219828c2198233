package io.icewake.cli.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
  private ConfigFiles files;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    files = new ConfigFiles(folder);
  }

  @Test
  void listsReplicationsWithTheirOptions() {
    Config config =
        files.config(
            """
            replications:
              - &common
                source: prod.shop.orders
                target: dr.shop.orders
                once: yes
                key: [id, region]
              - <<: *common
                target: -odd
                once: false
                where: region = '${REGION}'
                interval: ${INTERVAL:-10s}
                partition-by:
                  - bucket(16, id)
                  - $${region}
            """);

    assertThat(config.replications(Options.by(Caller.FLAG)))
        .extracting(
            ListedReplication::source,
            ListedReplication::target,
            listed -> listed.options().toString())
        .containsExactly(
            tuple("prod.shop.orders", "dr.shop.orders", "key=[id, region], once=true"),
            tuple(
                "prod.shop.orders",
                "-odd",
                "interval=PT10S, key=[id, region], once=false, partition-by=bucket(16, id),${region}, where=Where[text=region = 'eu']"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          catalogs: {}                                 | :1: unknown key catalogs. Did you mean catalog?
          index-size: 5GB                              | :1: move index-size into an entry of replications
          catalog: {prod: {warehuose: x}}              | Did you mean warehouse?
          catalog: {prod: {s3: {endpont: x}}}          | unknown key s3.endpont. Did you mean s3.endpoint?
          catalog: {prod: {endpoint: x}}               | Did you mean s3.endpoint?
          catalog: {prod: {uri: a,\\n uri: b}}         | :2: uri is already set on line 1
          catalog: {prod: {s3.acl: a, s3: {acl: b}}}   | s3.acl is already set
          catalog: {prod: {}, PROD: {}}                | PROD is already set
          catalog: {prod: {type: hvie}}                | Did you mean hive?
          catalog: {prod: {warehouse: x}}              | needs a type
          catalog: {prod: {type: hadoop}}              | needs 'warehouse: FOLDER or URI'
          catalog: {prod: {type: hive, uri: host}}     | needs 'uri: thrift://HOST:9083'
          catalog: {prod: {uri: }}                     | uri needs a value
          catalog: {prod: {token: '${ABSENT}'}}        | needs the environment variable ABSENT
          catalog: {prod: {token:hunter2}}             | with a colon and a space
          catalog: {prod: {token: @hunter2}}           | :1: not valid YAML
          catalog: {prod: {token: *hunter2}}           | :1: not valid YAML
          catalog: &loop {prod: *loop}                 | needs lines of 'key: value'
          catalog: [prod]                              | needs lines of 'key: value'
          catalog: {prud: {}}                          | Did you mean prud?
          `# nothing`                                  | Cannot find catalog prod
          replications: {source: a}                    | needs a list
          replications: [{source: a}]                  | needs a source and a target
          replications: [{sorce: a}]                   | Did you mean source?
          replications: [{partition_by: a}]            | Did you mean partition-by?
          replications: [{source: a, target: b, once: 2}] | once needs true or false
          """)
  void refusesAMistakeInOneLineWithoutTheSecret(String yaml, String expected) {
    assertThatThrownBy(
            () -> {
              Config config = files.config(yaml.replace("\\n", "\n"));
              config.replications(Options.by(Caller.FLAG));
              config.table("prod.shop.orders");
            })
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("icewake.yaml", expected)
        .hasMessageNotContainingAny("\n", "hunter2")
        .hasNoCause();
  }

  @Test
  void tellsNamesInCatalogsFromFolders() {
    Config config =
        files.config(
            """
            \uFEFFdefault-catalog: prod\r
            catalog:\r
              prod:\r
                type: hadoop\r
                warehouse: %s\r
              unused:\r
                token: ${ABSENT}\r
            """
                .formatted(files.folder()));

    assertThat(config.table(" PROD.shop.`a.b` ").name()).isEqualTo("prod.shop.a.b");
    assertThat(config.table("./prod.shop.orders").name()).endsWith("/prod.shop.orders");
    assertThat(config.table("orders.copy").name()).endsWith("/orders.copy");
    assertThat(config.namespace("prod.eu.shop").name()).isEqualTo("prod.eu.shop");
    for (String typed : List.of("prod.orders", "prod", "prod..orders", "prod.shop.")) {
      assertThatThrownBy(() -> config.table(typed)).hasMessageContaining("catalog.namespace.table");
    }
    assertThatThrownBy(() -> config.namespace("prd.shop"))
        .hasMessageContaining("Did you mean prod?");
  }

  @Test
  void findsPatternsInCatalogsAndFolders() {
    Config config =
        files.config("catalog: {prod: {type: hadoop, warehouse: %s}}".formatted(files.folder()));
    config.table("prod.shop.orders").create(Map.of());

    assertThat(config.pattern("prod.shop.orders")).isEmpty();
    for (String typed : List.of("prod.shop.ord*", files.folder() + "/shop/ord*/")) {
      TablePattern pattern = config.pattern(typed).orElseThrow();
      assertThat(pattern.glob()).isEqualTo("ord*");
      assertThat(pattern.namespace().tableNames()).containsExactly("orders");
    }
    assertThatThrownBy(() -> config.pattern("prod.*.orders")).hasMessageContaining("wildcard");
  }
}
