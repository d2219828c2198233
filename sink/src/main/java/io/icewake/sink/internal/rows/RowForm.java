package io.icewake.sink.internal.rows;

import io.icewake.sink.internal.shape.ShapedRead;
import io.icewake.source.internal.read.ReadSpec;
import io.icewake.source.internal.read.RowModel;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.RowDataWrapper;
import org.apache.iceberg.flink.sink.FlinkFileWriterFactory;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;

/** A form for rows on their way from a reader to a writer. */
record RowForm<T>(
    RowModel<T> model,
    Writers<T> writers,
    Function<Schema, RowCodec<T>> codecs,
    Function<Schema, Function<T, StructLike>> views,
    UnaryOperator<T> shaping) {
  static final RowForm<Record> GENERIC =
      new RowForm<>(
          RowModel.GENERIC,
          (table, schema, settings) ->
              new GenericFileWriterFactory.Builder(table)
                  .dataSchema(schema)
                  .writerProperties(settings)
                  .build(),
          RowCodec::ofRecords,
          schema -> new InternalRecordWrapper(schema.asStruct())::wrap,
          UnaryOperator.identity());

  private static final Set<Type.TypeID> NOT_FOR_FLINK =
      Set.of(Type.TypeID.TIME, Type.TypeID.VARIANT, Type.TypeID.GEOMETRY, Type.TypeID.GEOGRAPHY);

  private static final RowForm<RowData> FLINK =
      new RowForm<>(
          RowModel.FLINK,
          (table, schema, settings) ->
              new FlinkFileWriterFactory.Builder(table)
                  .dataSchema(schema)
                  .dataFlinkType(FlinkSchemaUtil.convert(schema))
                  .writerProperties(settings)
                  .build(),
          RowCodec::ofFlinkRows,
          schema -> new RowDataWrapper(FlinkSchemaUtil.convert(schema), schema.asStruct())::wrap,
          UnaryOperator.identity());

  /** Makes the writers of data files. */
  interface Writers<T> {
    FileWriterFactory<T> create(Table table, Schema schema, Map<String, String> settings);
  }

  /**
   * Flink's form is the faster. But it cuts a time of day to milliseconds, and lacks some types.
   */
  static RowForm<?> suiting(ReadSpec source) {
    boolean plain =
        TypeUtil.find(source.rowSchema(), type -> NOT_FOR_FLINK.contains(type.typeId())) == null;
    return plain ? FLINK : GENERIC;
  }

  /** For one thread. Only generic records can be masked. */
  static RowForm<?> suiting(ShapedRead source) {
    return source.shaper().isIdentity()
        ? suiting(source.spec())
        : new RowForm<>(
            GENERIC.model,
            GENERIC.writers,
            GENERIC.codecs,
            GENERIC.views,
            source.shaper().newFunction());
  }

  /** Shows rows of the schema as partition transforms expect them. */
  Function<T, StructLike> partitionView(Schema schema) {
    return views.apply(schema);
  }
}
