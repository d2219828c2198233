package io.icewake.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;

/**
 * A second set of metadata over a table's files, as a writer with some quirks would have made it.
 * Iceberg's reader stays the oracle, on the original.
 */
public final class ForeignTable {
  private final TestTable original;
  private final Path folder;
  private final Set<Quirk> quirks;
  private int version;

  public ForeignTable(TestTable original, Path folder, Collection<Quirk> quirks) {
    this.original = original;
    this.folder = folder;
    this.quirks = new TreeSet<>(quirks);
  }

  /** Draws each quirk with a chance of one in four. */
  public static ForeignTable seeded(long seed, TestTable original, Path folder) {
    SplittableRandom random = new SplittableRandom(seed).split();
    Set<Quirk> quirks =
        new TreeSet<>(Stream.of(Quirk.values()).filter(quirk -> random.nextInt(4) == 0).toList());
    // An Avro file that lacks bytes, and has no count to speak for it, is taken to be cut short.
    if (quirks.stream().anyMatch(quirk -> quirk.name().endsWith("RECORD_COUNTS"))) {
      quirks.remove(Quirk.HIGH_FILE_SIZES);
    }
    return new ForeignTable(original, folder, quirks);
  }

  /** Changes a table's current metadata file in place. */
  public static void editMetadata(Table table, Consumer<ObjectNode> edit) {
    Path file = metadataFile(table);
    rewrite(file, file, edit);
  }

  /** A local location as a path. */
  public static Path path(String location) {
    return Path.of(location.replaceFirst("^file:", ""));
  }

  public static Path metadataFile(Table table) {
    table.refresh();
    return path(((HasTableOperations) table).operations().current().metadataFileLocation());
  }

  public String location() {
    return folder.toString();
  }

  /** Commits the original's present state. */
  public ForeignTable publish() {
    rewrite(
        metadataFile(original.table()),
        folder.resolve("metadata/v" + ++version + ".metadata.json"),
        metadata -> {
          metadata.put("location", location()).remove("metadata-log");
          for (JsonNode snapshot : metadata.path("snapshots")) {
            ((ObjectNode) snapshot)
                .put("manifest-list", list(snapshot.get("manifest-list").asText()).toString());
          }
          quirks.forEach(quirk -> quirk.metadata(metadata));
        });
    return this;
  }

  @Override
  public String toString() {
    return "quirks " + quirks;
  }

  private Path list(String location) {
    return copy(
        location,
        list -> {
          for (GenericRecord listed : list.records()) {
            Path manifest = manifest(listed.get("manifest_path").toString());
            listed.put("manifest_path", manifest.toString());
            listed.put("manifest_length", manifest.toFile().length());
            quirks.forEach(quirk -> quirk.manifest(listed));
          }
          return list;
        });
  }

  private Path manifest(String location) {
    return copy(
        location,
        manifest -> {
          AvroFile changed = manifest;
          for (Quirk quirk : quirks) {
            manifest.records().forEach(entry -> quirk.file((GenericRecord) entry.get("data_file")));
            changed = changed.withSchema(quirk::manifestSchema);
          }
          return changed;
        });
  }

  private Path copy(String location, UnaryOperator<AvroFile> change) {
    Path copy = folder.resolve("metadata").resolve(path(location).getFileName());
    if (!Files.exists(copy)) {
      change.apply(AvroFile.read(path(location))).write(copy);
    }
    return copy;
  }

  private static void rewrite(Path from, Path to, Consumer<ObjectNode> edit) {
    try {
      ObjectNode metadata = (ObjectNode) new ObjectMapper().readTree(from.toFile());
      edit.accept(metadata);
      Files.createDirectories(to.getParent());
      Files.writeString(to, metadata.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
