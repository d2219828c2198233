package io.icewake.sink.internal.verify;

import io.icewake.source.internal.file.ColumnNames;
import io.icewake.source.internal.file.Projection;
import io.icewake.source.internal.file.ReadFailure;
import io.icewake.source.internal.file.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Every row of one data or delete file, by Iceberg's generic reader. */
final class FileRows {
  private final Table table;
  private final StoredFile file;

  FileRows(Table table, ContentFile<?> entry) {
    this.table = table;
    this.file = StoredFile.open(table.io(), entry, ColumnNames.of(table));
  }

  /** Equal for two files of one partition. */
  static List<@Nullable Object> partitionOf(ContentFile<?> entry) {
    List<@Nullable Object> partition = new ArrayList<>();
    for (int i = 0; i < entry.partition().size(); i++) {
      partition.add(entry.partition().get(i, Object.class));
    }
    partition.add(entry.specId());
    return partition;
  }

  ContentFile<?> entry() {
    return file.entry();
  }

  long count() {
    return file.rowCount();
  }

  /** Gives each row with its position. The records are reused. */
  void forEach(Schema columns, ObjLongConsumer<Record> action) {
    Projection projection = new Projection(file, columns, partitionValues(columns));
    TableValues values = new TableValues(projection);
    boolean plain = projection.isPlain();
    long position = 0;
    try (CloseableIterable<Record> rows = projection.records().reuseContainers().build()) {
      for (Record row : rows) {
        action.accept(plain ? row : values.of(columns.asStruct(), row), position++);
      }
    } catch (IOException | RuntimeException e) {
      throw ReadFailure.naming(entry().location(), e);
    }
    if (position != count()) {
      throw ReadFailure.damaged(
          entry().location(), "it gives %d of its %d rows".formatted(position, count()));
    }
  }

  private Map<Integer, @Nullable Object> partitionValues(Schema columns) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    List<PartitionField> fields =
        entry().content() == FileContent.DATA
            ? Objects.requireNonNull(table.specs().get(entry().specId())).fields()
            : List.of();
    for (int i = 0; i < fields.size(); i++) {
      int id = fields.get(i).sourceId();
      if (fields.get(i).transform().isIdentity() && columns.findField(id) != null) {
        Object value = entry().partition().get(i, Object.class);
        // A manifest no longer gives the value of a dropped column.
        if (value != null || table.schema().findField(id) != null) {
          values.put(
              id, value instanceof Number number ? asType(number, columns.findType(id)) : value);
        }
      }
    }
    return values;
  }

  /** The column may have been promoted. */
  private static Object asType(Number number, Type type) {
    return switch (type.typeId()) {
      case INTEGER -> (Object) number.intValue();
      case LONG -> (Object) number.longValue();
      case FLOAT -> (Object) number.floatValue();
      case DOUBLE -> (Object) number.doubleValue();
      default -> number;
    };
  }
}
