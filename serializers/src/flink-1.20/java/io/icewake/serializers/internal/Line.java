package io.icewake.serializers.internal;

import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/** What differs between the lines of Flink, for Flink 1.20 with Iceberg 1.11. */
@SuppressWarnings("DoNotCallSuggester") // Callers ask Feature first.
public final class Line {
  private Line() {}

  public static Versions builtFor() {
    return Versions.FLINK_1_20;
  }

  public static Object toFlink(Variant variant) {
    throw noVariants();
  }

  public static Variant fromFlink(Object variant) {
    throw noVariants();
  }

  /** Iceberg 1.11 takes none, and writes them in its shared pool. */
  public static void writeManifestsWith(SnapshotUpdate<?> update, ExecutorService executor) {}

  public static void setConstants(
      InternalReader<?> reader, Map<Integer, @Nullable Object> values) {}

  /** Iceberg 1.11 has none, but a file that the other line has serialized keeps them. */
  static @Nullable Map<Integer, Integer> avgValueSizes(ContentFile<?> file) {
    return file instanceof DecodedFile<?> decoded ? decoded.avgValueSizes() : null;
  }

  private static UnsupportedOperationException noVariants() {
    return new UnsupportedOperationException("Flink 1.20 has no variant type");
  }
}
