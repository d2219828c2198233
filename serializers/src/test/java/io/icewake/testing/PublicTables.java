package io.icewake.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.icewake.serializers.internal.Feature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables that other engines wrote, in the folder that {@code -Dicewake.tables} names. */
public final class PublicTables {
  private static final String PROPERTY = "icewake.tables";

  /** One table begins with a malformed name mapping, and one had its snapshot ids rewritten. */
  private static final Map<String, Integer> BROKEN_VERSIONS =
      Map.of("name_mapping", 2, "test_default_part", 2);

  private PublicTables() {}

  /** Runs a test with the name of each table, or skips it when there is no folder. */
  @Target(ElementType.METHOD)
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest(name = "{0}")
  @MethodSource("io.icewake.testing.PublicTables#names")
  @EnabledIfSystemProperty(named = PROPERTY, matches = ".+")
  public @interface Each {}

  public static List<String> names() {
    try (Stream<Path> folders = Files.list(root())) {
      return folders
          .filter(folder -> Files.isDirectory(folder.resolve("metadata")))
          .map(folder -> folder.getFileName().toString())
          .filter(name -> Feature.VARIANTS.isPresent() || !hasVariants(name))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The table's own folder, which is only to be read. Skips the test when there is none. */
  public static Path folder(String name) {
    return root().resolve(name);
  }

  public static Table load(String name) {
    return TestTable.load(folder(name)).table();
  }

  /**
   * A table in {@code scratch} that has no version yet, and shares the original's data files. It
   * leaves out early versions that no reader could follow.
   */
  public static Replay replay(String name, Path scratch) {
    return new Replay(
        folder(name).resolve("metadata"), scratch, BROKEN_VERSIONS.getOrDefault(name, 0));
  }

  /** The oracle is Iceberg's Flink reader, which on Flink 1.20 has no variants. */
  private static boolean hasVariants(String name) {
    return TypeUtil.find(load(name).schema(), Type::isVariantType) != null;
  }

  private static Path root() {
    String root = System.getProperty(PROPERTY, "");
    assumeFalse(root.isEmpty(), "Set -D" + PROPERTY + " to run the tests on public tables");
    return Path.of(root);
  }

  /** Gains the original's metadata versions one at a time. */
  public static final class Replay {
    private final Path original;
    private final Path folder;
    private int version;

    private Replay(Path original, Path folder, int version) {
      this.version = version;
      this.original = original;
      this.folder = folder;
    }

    /** Adds the next version, or returns false when there is none. */
    public boolean next() {
      String name = "v" + (version + 1) + ".metadata.json";
      if (!Files.exists(original.resolve(name))) {
        return false;
      }
      try {
        Path metadata = Files.createDirectories(folder.resolve("metadata"));
        // A reader that is polling must not see half a file.
        Files.move(
            Files.copy(original.resolve(name), metadata.resolve("next")), metadata.resolve(name));
        Files.writeString(metadata.resolve("version-hint.text"), "" + ++version);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return true;
    }

    /** Where to load the table from. Its own {@code location()} is the original's. */
    public Path folder() {
      return folder;
    }

    public Table table() {
      return TestTable.load(folder).table();
    }
  }
}
