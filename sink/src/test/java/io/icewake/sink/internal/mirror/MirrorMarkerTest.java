package io.icewake.sink.internal.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.sink.internal.commit.Histories;
import io.icewake.sink.internal.commit.Holding;
import io.icewake.sink.internal.commit.Promotion;
import io.icewake.sink.internal.commit.StagedOperations;
import io.icewake.source.internal.base.Refusal;
import io.icewake.testing.Mirrors;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.UpdateProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What mirrors and promoted tables store, which every later release must read. */
class MirrorMarkerTest {
  private static final long HEAD = 5126408071536482817L;

  @TempDir Path folder;

  @Test
  void version1IsReadAndWrittenAsItWas() throws IOException {
    TableMetadata table = TableMetadataParser.fromJson(golden("mirror-v1.json"));
    Instant synced = Instant.parse("2026-03-02T09:14:11Z");

    MirrorMarker marker = MirrorMarker.of(new StagedOperations(table).table()).orElseThrow();
    Promotion promotion = Promotion.of(table.properties()).orElseThrow();
    Retention retention = Retention.of(table.properties());

    assertThat(marker)
        .isEqualTo(
            new MirrorMarker(
                new MirrorPaths("s3://prod/orders", "s3://dr/orders"),
                HistoryPoint.of(table),
                Histories.digest(table),
                HEAD,
                synced));
    assertThat(promotion.holding()).isEqualTo(new Holding(HEAD, synced.minusSeconds(4), synced));
    assertThat(retention.time()).isEqualTo(Duration.ofDays(30));
    Map<String, String> written = marker.over(promotion.toProperties());
    retention.addTo(written);
    written.put(Promotion.EPOCH, "1");
    assertThat(written).isEqualTo(table.properties());
  }

  @Test
  void aLaterVersionIsRefused() throws IOException {
    String later = golden("mirror-v1.json").replace("version\": \"1\"", "version\": \"2\"");

    assertThatThrownBy(
            () ->
                MirrorMarker.of(new StagedOperations(TableMetadataParser.fromJson(later)).table()))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("Upgrade Icewake");
  }

  @Test
  void aNoteOfVersion1IsSwept() throws IOException {
    Table table = TestTable.at(folder).create().table();
    Path statistics = Files.createFile(folder.resolve("old.stats"));
    Path note =
        Files.writeString(
            folder.resolve("note"),
            golden("mirror-freed-v1.json").replace("ROOT", folder.toString()));
    UpdateProperties update = table.updateProperties();
    MirrorMarker.of(Mirrors.metadata(table), new MirrorPaths("/source", table.location()), "any")
        .over(Map.of("icewake.mirror.freed", note.toString()))
        .forEach(update::set);
    update.commit();

    FreedFiles.sweep(table);

    assertThat(statistics).doesNotExist();
    assertThat(note).doesNotExist();
  }

  private static String golden(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/golden", name));
  }
}
