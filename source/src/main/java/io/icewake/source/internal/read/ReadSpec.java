package io.icewake.source.internal.read;

import io.icewake.source.internal.file.ColumnNames;
import io.icewake.source.internal.file.ReadFailure;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What to read, and all that a worker needs to know of the table. It describes the table as it was
 * when the spec was made, so make a new one after the table gains a schema or a partition spec.
 *
 * @param allColumns every field that any schema of the table has held, for equality deletes
 * @param droppedIds the fields of {@code allColumns} that the current schema lacks
 */
public record ReadSpec(
    Schema rowSchema,
    Expression filter,
    Schema filterSchema,
    String tableId,
    Schema allColumns,
    Set<Integer> droppedIds,
    Map<Integer, PartitionSpec> specs,
    @Nullable String nameMapping,
    boolean reusesRows)
    implements Serializable {

  /**
   * Describes a read of a table.
   *
   * @param rowSchema the columns to read, by field id: any subset in any order, under any names,
   *     perhaps of wider types. An optional field that the table lacks is null.
   * @param filterSchema a whole schema of the table, which gives the filter's names their meaning
   * @param filter unbound, and free to use columns outside {@code rowSchema}
   */
  public static ReadSpec of(Table table, Schema rowSchema, Schema filterSchema, Expression filter) {
    Schema allColumns = SchemaHistory.allColumns(filterSchema, table.schemas().values());
    Set<Integer> droppedIds = new HashSet<>(TypeUtil.indexById(allColumns.asStruct()).keySet());
    droppedIds.removeAll(TypeUtil.indexById(table.schema().asStruct()).keySet());
    return new ReadSpec(
        rowSchema,
        filter,
        filterSchema,
        identify(table),
        allColumns,
        Set.copyOf(droppedIds),
        Map.copyOf(table.specs()),
        table.properties().get(TableProperties.DEFAULT_NAME_MAPPING),
        true);
  }

  /** For a consumer that keeps the buffers of a row after it has asked for the next. */
  public ReadSpec withFreshRows() {
    return new ReadSpec(
        rowSchema,
        filter,
        filterSchema,
        tableId,
        allColumns,
        droppedIds,
        specs,
        nameMapping,
        false);
  }

  public ColumnNames names() {
    return new ColumnNames(nameMapping, filterSchema);
  }

  List<PartitionField> partitionFields(ContentFile<?> file) {
    PartitionSpec spec = specs.get(file.specId());
    if (spec == null) {
      throw new ReadFailure(file.location(), "its partition spec " + file.specId() + " is unknown");
    }
    return spec.fields();
  }

  // Table.uuid() throws for a v1 table that has none.
  private static String identify(Table table) {
    return table instanceof HasTableOperations stored
        ? table.location() + "#" + stored.operations().current().uuid()
        : table.location();
  }
}
