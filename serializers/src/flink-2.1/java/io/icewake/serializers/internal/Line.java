package io.icewake.serializers.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/** What differs between the lines of Flink, for Flink 2.1 with Iceberg 1.12. */
public final class Line {
  private Line() {}

  public static Versions builtFor() {
    return Versions.FLINK_2_1;
  }

  public static Object toFlink(Variant variant) {
    byte[] content = new byte[variant.value().sizeInBytes()];
    byte[] names = new byte[variant.metadata().sizeInBytes()];
    variant.value().writeTo(littleEndian(content), 0);
    variant.metadata().writeTo(littleEndian(names), 0);
    return new BinaryVariant(content, names);
  }

  public static Variant fromFlink(Object variant) {
    BinaryVariant binary = (BinaryVariant) variant;
    VariantMetadata names = VariantMetadata.from(littleEndian(binary.getMetadata()));
    return Variant.of(names, VariantValue.from(names, littleEndian(binary.getValue())));
  }

  public static void writeManifestsWith(SnapshotUpdate<?> update, ExecutorService executor) {
    update.writeManifestsWith(executor, 1);
  }

  public static void setConstants(InternalReader<?> reader, Map<Integer, @Nullable Object> values) {
    values.forEach(reader::setConstant);
  }

  static @Nullable Map<Integer, Integer> avgValueSizes(ContentFile<?> file) {
    return file.avgValueSizes();
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
