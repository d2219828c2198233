package io.icewake.sink.internal.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.sink.internal.options.Mode;
import io.icewake.source.internal.base.Refusal;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;

/** Replicas keep their markers for ever, so every release must read the checked-in ones. */
class MarkerTest {
  private static final Marker ROWS =
      new Marker(
          "0c5bdc52-6f2f-4c5e-9d0a-3d1c6f1f7a10",
          4917L,
          null,
          null,
          new Definition(
              Mode.ROWS,
              List.of(2, 1),
              "region,id",
              List.of(1, 2),
              "id,region",
              StoredFilter.of(Expressions.equal("region", "eu"), TestTable.SCHEMA),
              "region = 'eu'",
              "bucket(4, id)",
              false,
              null,
              "audit"));
  private static final Marker FILES =
      new Marker(
          "0c5bdc52-6f2f-4c5e-9d0a-3d1c6f1f7a10",
          null,
          null,
          null,
          new Definition(
              Mode.FILES, List.of(), "", List.of(), "", null, "", null, true, 3, "main"));

  @Test
  void readsAndWritesVersionOne() throws IOException {
    assertThat(Marker.of(golden("rows"))).contains(ROWS);
    assertThat(Marker.of(golden("files"))).contains(FILES);
    assertThat(ROWS.toSummary()).isEqualTo(golden("rows"));
    assertThat(FILES.toSummary()).isEqualTo(golden("files"));
  }

  @Test
  void readsAndWritesTheEntriesThatTellSnapshotsAndSchemasApart() throws IOException {
    Marker marker =
        new Marker(FILES.sourceUuid(), 2L, "1767225600000/snap-2.avro", 4, FILES.definition());

    assertThat(Marker.of(golden("fingerprint"))).contains(marker);
    assertThat(marker.toSummary()).isEqualTo(golden("fingerprint"));
  }

  @Test
  void refusesALaterVersion() {
    assertThatThrownBy(() -> Marker.of(Map.of("icewake.marker-version", "2")))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("Upgrade Icewake");
  }

  private static Map<String, String> golden(String mode) throws IOException {
    Properties summary = new Properties();
    try (InputStream in =
        MarkerTest.class.getResourceAsStream("/golden/marker-v1-" + mode + ".properties")) {
      summary.load(in);
    }
    return summary.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, summary::getProperty));
  }
}
