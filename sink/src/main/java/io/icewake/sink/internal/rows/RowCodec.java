package io.icewake.sink.internal.rows;

import io.icewake.source.internal.base.Columns;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.IcebergDecoder;
import org.apache.iceberg.data.avro.IcebergEncoder;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;

/**
 * Turns rows into bytes and back, for a file writer that takes their values by position. A decoded
 * row shares nothing with the next.
 */
interface RowCodec<T> {
  byte[] encode(T row) throws IOException;

  T decode(byte[] bytes) throws IOException;

  static RowCodec<RowData> ofFlinkRows(Schema schema) {
    RowDataSerializer serializer = new RowDataSerializer(FlinkSchemaUtil.convert(bare(schema)));
    return new RowCodec<>() {
      @Override
      public byte[] encode(RowData row) {
        BinaryRowData binary = serializer.toBinaryRow(row);
        return BinarySegmentUtils.copyToBytes(
            binary.getSegments(), binary.getOffset(), binary.getSizeInBytes());
      }

      @Override
      public RowData decode(byte[] bytes) {
        BinaryRowData row = new BinaryRowData(serializer.getArity());
        row.pointTo(MemorySegmentFactory.wrap(bytes), 0, bytes.length);
        return row;
      }
    };
  }

  static RowCodec<Record> ofRecords(Schema schema) {
    Schema bare = bare(schema);
    IcebergEncoder<Record> encoder = new IcebergEncoder<>(bare, false);
    IcebergDecoder<Record> decoder = new IcebergDecoder<>(bare);
    return new RowCodec<>() {
      @Override
      public byte[] encode(Record row) throws IOException {
        return ByteBuffers.toByteArray(ByteBuffers.copy(encoder.encode(row)));
      }

      @Override
      public Record decode(byte[] bytes) throws IOException {
        return decoder.decode(new ByteArrayInputStream(bytes), null);
      }
    };
  }

  /**
   * The same values under new ids and names. Avro allows few names, and its reader would not give
   * back what is stored under the ids of row lineage.
   */
  private static Schema bare(Schema schema) {
    return bare(schema.asStruct(), new AtomicInteger()).asStructType().asSchema();
  }

  private static Type bare(Type type, AtomicInteger ids) {
    if (type instanceof Type.NestedType nested) {
      List<NestedField> fields = new ArrayList<>();
      for (NestedField field : nested.fields()) {
        int id = ids.incrementAndGet();
        fields.add(NestedField.optional(id, "f" + id, bare(field.type(), ids)));
      }
      return Columns.withFields(nested, fields);
    }
    return switch (type.typeId()) {
      case UNKNOWN -> Types.BooleanType.get(); // It holds only nulls.
      case GEOMETRY, GEOGRAPHY -> Types.BinaryType.get();
      default -> type;
    };
  }
}
