package io.icewake.source.internal.read;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** What the schemas that a table has had say about its files. */
final class SchemaHistory {
  private SchemaHistory() {}

  /** The fields of {@code base} and of all other schemas, optional and at their widest types. */
  static Schema allColumns(Schema base, Collection<Schema> history) {
    List<Schema> newestFirst = new ArrayList<>(history);
    newestFirst.sort(Comparator.comparingInt(Schema::schemaId).reversed());
    StructType all = base.asStruct();
    for (Schema schema : newestFirst) {
      all = merge(all, schema.asStruct());
    }
    return new Schema(all.fields());
  }

  private static StructType merge(StructType base, StructType other) {
    List<NestedField> fields = new ArrayList<>();
    for (NestedField field : base.fields()) {
      NestedField twin = other.field(field.fieldId());
      Type type = wider(field.type(), twin == null ? field.type() : twin.type());
      fields.add(NestedField.from(field).ofType(type).asOptional().build());
    }
    for (NestedField field : other.fields()) {
      if (base.field(field.fieldId()) == null) {
        // The name of a dropped column may have been used again.
        String name = field.name() + "#" + field.fieldId();
        Type type = wider(field.type(), field.type());
        fields.add(NestedField.from(field).withName(name).ofType(type).asOptional().build());
      }
    }
    return StructType.of(fields);
  }

  private static Type wider(Type base, Type other) {
    if (base.isStructType() && other.isStructType()) {
      return merge(base.asStructType(), other.asStructType());
    }
    boolean promoted =
        base.typeId() == Type.TypeID.UNKNOWN
            || (other.isPrimitiveType()
                && TypeUtil.isPromotionAllowed(base, other.asPrimitiveType()));
    return promoted ? other : base;
  }
}
