package io.icewake.source.internal.read;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The values that a data file's rows get from its manifest entry instead of from the file. */
final class Constants {
  private Constants() {}

  /** The constants among {@code columns} at any depth, by field id. A value may be null. */
  static Map<Integer, @Nullable Object> of(ContentFile<?> file, ReadSpec spec, Schema columns) {
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    List<PartitionField> fields =
        file.content() == FileContent.DATA ? spec.partitionFields(file) : List.of();
    for (int i = 0; i < fields.size(); i++) {
      NestedField column = columns.findField(fields.get(i).sourceId());
      if (column != null && fields.get(i).transform().isIdentity()) {
        Object value = partitionValue(file, i, column.type());
        // Manifests lose the value once its column is dropped. Then only the file has it.
        if (value != null || !spec.droppedIds().contains(column.fieldId())) {
          constants.put(column.fieldId(), value);
        }
      }
    }
    if (inheritsLineage(file, columns)) {
      // For the readers these two are not constant: a row's own value comes first, and an
      // inherited id counts up from the first.
      constants.put(MetadataColumns.ROW_ID.fieldId(), file.firstRowId());
      constants.put(
          MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(), file.dataSequenceNumber());
    }
    return constants;
  }

  /** Whether row lineage is wanted, and the file has it. One from before version 3 may not yet. */
  static boolean inheritsLineage(ContentFile<?> file, Schema columns) {
    return file.firstRowId() != null && columns.findField(MetadataColumns.ROW_ID.fieldId()) != null;
  }

  /** A partition value as the given type, which may be from before or after a promotion. */
  static @Nullable Object partitionValue(ContentFile<?> file, int position, Type type) {
    Object value = file.partition().get(position, Object.class);
    if (!(value instanceof Number number)) {
      return value;
    }
    return switch (type.typeId()) {
      case INTEGER -> Integer.valueOf(Math.toIntExact(number.longValue()));
      case LONG -> Long.valueOf(number.longValue());
      case FLOAT -> Float.valueOf(number.floatValue());
      case DOUBLE -> Double.valueOf(number.doubleValue());
      default -> value;
    };
  }
}
