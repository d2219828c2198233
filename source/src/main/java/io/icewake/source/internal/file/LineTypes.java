package io.icewake.source.internal.file;

import io.icewake.serializers.internal.Feature;
import io.icewake.source.internal.base.Refusal;
import java.util.Set;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.commons.lang3.stream.Streams;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type.TypeID;

/** Refuses by name the columns whose types Flink 1.20 or its Iceberg lacks. */
public final class LineTypes {
  private LineTypes() {}

  /** For columns that are decoded or encoded in any form. */
  public static void checkValues(Schema columns) {
    if (!Feature.SPATIAL_TYPES.isPresent()) {
      refuse(columns, Set.of(TypeID.GEOMETRY, TypeID.GEOGRAPHY), "Iceberg 1.11");
    }
  }

  /** For columns that become Flink's rows. */
  public static void checkFlinkRows(Schema columns) {
    checkValues(columns);
    if (!Feature.VARIANTS.isPresent()) {
      refuse(columns, Set.of(TypeID.VARIANT), "Flink 1.20");
    }
  }

  /** Iceberg 1.11 reads Parquet's variants with a later Commons Lang than Flink 1.20 brings. */
  static void checkVariantReader(ContentFile<?> file) {
    if (file.format() == FileFormat.PARQUET
        && MethodUtils.getAccessibleMethod(Streams.class, "of", Iterable.class) == null) {
      throw new Refusal(
          "Cannot read %s: it has a variant, for which Iceberg needs Commons Lang 3.13 or later. Copy commons-lang3 from the tarball's lib/ folder to Flink's",
          file.location());
    }
  }

  private static void refuse(Schema columns, Set<TypeID> lacking, String library) {
    for (int id : columns.idToName().keySet()) {
      if (lacking.contains(columns.findType(id).typeId())) {
        throw new Refusal(
            "Cannot read column '%s': %s does not support %s. Leave the column out, or run on Flink 2.1",
            columns.findColumnName(id), library, columns.findType(id));
      }
    }
  }
}
