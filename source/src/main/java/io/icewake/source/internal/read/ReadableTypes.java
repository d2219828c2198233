package io.icewake.source.internal.read;

import io.icewake.source.internal.base.Refusal;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** Refuses by name the columns that Iceberg's Flink readers would fail on obscurely. */
final class ReadableTypes {
  private ReadableTypes() {}

  static void check(Schema schema, ContentFile<?> file, RowModel<?> model) {
    for (int id : schema.idToName().keySet()) {
      Type type = schema.findType(id);
      if (model.rowClass() == RowData.class && !flinkReads(type, file.format())) {
        throw new Refusal(
            "Cannot read column %s of %s: Iceberg's Flink reader does not support %s in %s. Leave"
                + " the column out, or replicate in files mode.",
            schema.findColumnName(id), file.location(), type, file.format());
      }
    }
  }

  private static boolean flinkReads(Type type, FileFormat format) {
    return switch (type.typeId()) {
      case GEOMETRY, GEOGRAPHY -> false;
      case VARIANT -> format != FileFormat.ORC;
      default -> true;
    };
  }
}
