package io.icewake.cli.foreign;

import static io.icewake.cli.Invocation.exits;
import static io.icewake.sink.internal.options.ReplicaOptions.RESYNC;
import static io.icewake.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.cli.Invocation;
import io.icewake.cli.foreign.Readers.Way;
import io.icewake.source.internal.base.Faults;
import io.icewake.testing.ForeignTable;
import io.icewake.testing.Rows;
import io.icewake.testing.TestTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of file is lost, cut or spoiled in turn. No reader may take it for fewer rows. */
class DamageTest {
  @TempDir Path folder;

  enum Kind {
    METADATA,
    MANIFEST_LIST,
    DATA_MANIFEST,
    DELETE_MANIFEST,
    DATA,
    POSITION_DELETES,
    EQUALITY_DELETES
  }

  /** Bytes that a file may be left with; null for none. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Damage(String name, byte[] bytes) {
    void applyTo(Path file) throws IOException {
      if (bytes == null) {
        Files.delete(file);
      } else {
        Files.write(file, bytes);
      }
    }
  }

  static Stream<Arguments> files() {
    Stream<Arguments> parquet =
        Stream.of(Kind.values()).map(kind -> Arguments.of(kind, FileFormat.PARQUET, 2));
    Stream<Arguments> others =
        Stream.of(Kind.DATA, Kind.POSITION_DELETES, Kind.EQUALITY_DELETES)
            .flatMap(
                kind ->
                    Stream.of(FileFormat.AVRO, FileFormat.ORC)
                        .map(format -> Arguments.of(kind, format, 2)));
    return Stream.concat(
        Stream.concat(parquet, others),
        Stream.of(Arguments.of(Kind.POSITION_DELETES, FileFormat.PARQUET, 3)));
  }

  @ParameterizedTest(name = "{0} in {1}, v{2}")
  @MethodSource("files")
  void everyReaderFailsAndNamesTheFile(Kind kind, FileFormat format, int version) throws Exception {
    TestTable table =
        TestTable.at(folder.resolve("source")).fileFormat(format).formatVersion(version).create();
    Readers readers = new Readers(table.location(), folder);
    table.append(row(1, "eu", "a"), row(2, "us", "b"), row(3, "eu", "c"));
    Rows before = table.rows();
    Stream.of(Way.values()).forEach(readers::replicate);
    table
        .delta()
        .positionDelete(row -> row.get(0).equals(1))
        .upsert(row(2, "us", "new"), row(4, "us", "d"))
        .commit();

    Path file = find(table, kind);
    byte[] whole = Files.readAllBytes(file);
    String name = file.getFileName().toString();

    List<Damage> damages = damages(kind, file, whole);

    for (Damage damage : damages) {
      damage.applyTo(file);
      for (Way way : Way.values()) {
        assertThatThrownBy(() -> readers.replicate(way), "%s, %s", damage.name, way)
            .as("%s, %s", damage.name, way)
            .satisfies(failure -> assertNames(failure, name));
        assertThat(TestTable.load(readers.target(way)).rows()).isEqualTo(before);
      }
    }
    assertThatThrownBy(() -> readers.replayChangelog(TestTable.SCHEMA))
        .satisfies(failure -> assertNames(failure, name));

    Files.write(file, whole);
    for (Way way : Way.values()) {
      readers.assertReplicates(way, table.rows());
    }
    for (Damage damage : damages) {
      damage.applyTo(file);
      assertThat(exits(3, "verify", table.location(), readers.target(Way.KEEP)).err())
          .as(damage.name)
          .contains(name)
          .doesNotContain("REDACTED")
          .hasLineCount(1);
    }
  }

  @Test
  void aFlippedBitInAParquetPageStopsWhateverDecodesIt() throws Exception {
    TestTable table = TestTable.at(folder.resolve("source")).create();
    Readers readers = new Readers(table.location(), folder);
    table.append(row(1, "eu", "a long value that is easy to find"));
    Path file = ForeignTable.path(table.dataFiles().get(0).location());
    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("easy")] ^= 1;
    Files.write(file, bytes);
    String name = file.getFileName().toString();

    assertThatThrownBy(() -> readers.replicate(Way.ROWS))
        .satisfies(failure -> assertNames(failure, name));
    Invocation changes = exits(3, "changes", table.location());
    assertThat(changes.err()).contains(name, "checksum");
    assertThat(changes.out()).doesNotContain("to find");
    readers.replicate(Way.KEEP);
    assertThat(exits(3, "verify", table.location(), readers.target(Way.KEEP)).err()).contains(name);
  }

  @ParameterizedTest
  @EnumSource(Way.class)
  void aReplicasOwnCutManifestListIsNotBuiltOn(Way way) throws Exception {
    TestTable table = TestTable.at(folder.resolve("source")).create();
    Readers readers = new Readers(table.location(), folder);
    table.append(row(1, "eu", "a"));
    Path list = ForeignTable.path(readers.replicate(way).head().manifestListLocation());
    byte[] whole = Files.readAllBytes(list);
    table.append(row(2, "us", "b"));

    for (Damage damage : damages(Kind.MANIFEST_LIST, list, whole)) {
      damage.applyTo(list);
      assertThatThrownBy(() -> readers.replicate(way), damage.name)
          .satisfies(failure -> assertNames(failure, list.getFileName().toString()));
      exits(3, "verify", table.location(), readers.target(way));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"KEEP", "ROWS"})
  void aResyncDiscardsAReplicasDamagedDeleteFile(Way way) throws Exception {
    TestTable table = TestTable.at(folder.resolve("source")).create();
    Readers readers = new Readers(table.location(), folder);
    table.append(row(1, "eu", "a"), row(2, "eu", "b"));
    readers.replicate(way);
    table.deleteKeys(1);
    Files.write(
        ForeignTable.path(readers.replicate(way).deleteFiles().get(0).location()), new byte[9]);

    assertThat(readers.replicate(way, way.options().with(RESYNC, true)).rows())
        .isEqualTo(table.rows());
  }

  private static void assertNames(Throwable failure, String file) {
    assertThat(Faults.describe(failure)).contains(file);
    assertThat(Faults.refusal(failure)).as("exit code 2").isEmpty();
  }

  private static List<Damage> damages(Kind kind, Path file, byte[] whole) {
    SplittableRandom random =
        new SplittableRandom(Long.getLong("icewake.seed", 0) + kind.name().hashCode());
    // A deletion vector is read without the footer of its file, which begins after 46 bytes.
    int needed = file.toString().endsWith(".puffin") ? 46 : whole.length;
    Set<Integer> lengths = new TreeSet<>(List.of(0, random.nextInt(needed), needed - 1));
    if (file.toString().endsWith(".avro")) {
      // Each block ends with the bytes that end the file, and a cut there leaves valid Avro.
      String text = new String(whole, StandardCharsets.ISO_8859_1);
      String marker = text.substring(text.length() - 16);
      lengths.add(text.indexOf(marker) + marker.length());
    }
    List<Damage> damages = new ArrayList<>();
    if (kind != Kind.METADATA) {
      damages.add(new Damage("missing", null));
    }
    byte[] zeroed = whole.clone();
    Arrays.fill(zeroed, needed - 12, needed, (byte) 0);
    damages.add(new Damage("its end zeroed", zeroed));
    lengths.forEach(
        length -> damages.add(new Damage("cut to " + length, Arrays.copyOf(whole, length))));
    return damages;
  }

  private static Path find(TestTable table, Kind kind) {
    Snapshot head = table.head();
    FileIO io = table.table().io();
    return ForeignTable.path(
        switch (kind) {
          case METADATA -> ForeignTable.metadataFile(table.table()).toString();
          case MANIFEST_LIST -> head.manifestListLocation();
          case DATA_MANIFEST -> head.dataManifests(io).get(0).path();
          case DELETE_MANIFEST -> head.deleteManifests(io).get(0).path();
          case DATA -> table.dataFiles().get(1).location();
          case POSITION_DELETES, EQUALITY_DELETES ->
              table.deleteFiles().stream()
                  .filter(file -> file.content().name().equals(kind.name()))
                  .findFirst()
                  .orElseThrow()
                  .location();
        });
  }
}
