package io.icewake.sink.internal.parquet;

import io.icewake.sink.internal.shape.Hasher;
import io.icewake.source.internal.file.ColumnValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.Function;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Moves the values of a column that may be hashed on the way. */
final class ValueMover {
  private ValueMover() {}

  static ColumnValues.Mover of(ColumnMap.Leaf leaf) {
    PrimitiveType type = leaf.from().getPrimitiveType();
    Hasher hasher = leaf.hash();
    if (hasher != null) {
      Function<ColumnReader, Object> value =
          hasher.takesBytes() ? from -> from.getBinary().getBytes() : internal(type);
      return (from, to, r, d) ->
          to.write(Binary.fromConstantByteArray(hasher.hash(value.apply(from))), r, d);
    }
    return ColumnValues.mover(type);
  }

  /** Reads values in Iceberg's internal form. */
  private static Function<ColumnReader, Object> internal(PrimitiveType type) {
    if (type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
      int scale = decimal.getScale();
      return switch (type.getPrimitiveTypeName()) {
        case INT32 -> from -> BigDecimal.valueOf(from.getInteger(), scale);
        case INT64 -> from -> BigDecimal.valueOf(from.getLong(), scale);
        default -> from -> new BigDecimal(new BigInteger(from.getBinary().getBytes()), scale);
      };
    }
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> ColumnReader::getBoolean;
      case INT32 -> ColumnReader::getInteger;
      case INT64 -> ColumnReader::getLong;
      case FLOAT -> ColumnReader::getFloat;
      case DOUBLE -> ColumnReader::getDouble;
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
          from -> UUIDUtil.convert(from.getBinary().getBytes());
    };
  }
}
