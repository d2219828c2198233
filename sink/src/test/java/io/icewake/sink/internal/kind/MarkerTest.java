package io.icewake.sink.internal.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.shape.Mask;
import io.icewake.sink.internal.shape.MaskKey;
import io.icewake.sink.internal.shape.Pick;
import io.icewake.sink.internal.shape.Selection;
import io.icewake.source.internal.base.Refusal;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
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
              Selection.decode("1,2", Set.of()),
              "id,region",
              null,
              StoredFilter.of(Expressions.equal("region", "eu"), TestTable.SCHEMA),
              "region = 'eu'",
              "bucket(4, id)",
              false,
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
              Mode.FILES,
              List.of(),
              "",
              Selection.ALL,
              "",
              null,
              null,
              "",
              null,
              true,
              false,
              3,
              "main"));

  @Test
  void readsAndWritesVersionOne() throws IOException {
    assertThat(Marker.of(golden("v1-rows"))).contains(ROWS);
    assertThat(Marker.of(golden("v1-files"))).contains(FILES);
    assertThat(ROWS.toSummary()).isEqualTo(golden("v1-rows"));
    assertThat(FILES.toSummary()).isEqualTo(golden("v1-files"));
  }

  @Test
  void readsAndWritesTheEntriesThatTellSnapshotsAndSchemasApart() throws IOException {
    Marker marker =
        new Marker(FILES.sourceUuid(), 2L, "1767225600000/snap-2.avro", 4, FILES.definition());

    assertThat(Marker.of(golden("v1-fingerprint"))).contains(marker);
    assertThat(marker.toSummary()).isEqualTo(golden("v1-fingerprint"));
  }

  @Test
  void readsAndWritesVersionTwo() throws IOException {
    Selection selection =
        new Selection(
            List.of(
                new Pick(-1, null, null),
                new Pick(2, null, "an area"),
                new Pick(3, Mask.HMAC_SHA256, null)),
            Set.of(2, 3));
    Marker marker =
        new Marker(
            FILES.sourceUuid(),
            2L,
            "1767225600000/snap-2.avro",
            4,
            new Definition(
                Mode.FILES,
                List.of(),
                "",
                selection,
                "* EXCEPT (region, data),region AS `an area`,hmac_sha256(data)",
                new MaskKey("ICEWAKE_MASK_KEY", "0123456789abcdef"),
                null,
                "",
                "bucket(4, id)",
                true,
                true,
                null,
                "main"));
    assertThat(Marker.of(golden("v2-files"))).contains(marker);
    assertThat(marker.toSummary()).isEqualTo(golden("v2-files"));
  }

  @Test
  void refusesALaterVersion() {
    assertThatThrownBy(() -> Marker.of(Map.of("icewake.marker-version", "3")))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("Upgrade Icewake");
  }

  private static Map<String, String> golden(String mode) throws IOException {
    Properties summary = new Properties();
    try (InputStream in =
        MarkerTest.class.getResourceAsStream("/golden/marker-" + mode + ".properties")) {
      summary.load(in);
    }
    return summary.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, summary::getProperty));
  }
}
