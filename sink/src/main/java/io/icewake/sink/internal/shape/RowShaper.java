package io.icewake.sink.internal.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows of the source into rows of some of the target's columns. Names, order and the fields
 * of a struct are left to the reader. This does the rest: masks, and fields taken out of a struct.
 *
 * @param columns the target's, under the ids of the selection's projection
 */
public record RowShaper(Schema source, Selection selection, @Nullable MaskKey key, Schema columns)
    implements Serializable {

  /** Whether the rows need nothing but to be read. */
  public boolean isIdentity() {
    return columns.columns().stream().allMatch(column -> computation(column).isEmpty());
  }

  /** What is to be read of the source. */
  public Schema readSchema() {
    List<NestedField> fields =
        columns.columns().stream().filter(column -> computation(column).isEmpty()).toList();
    for (NestedField column : columns.columns()) {
      Pick pick = computation(column).orElse(null);
      if (pick != null && pick.mask() != Mask.NULLIFY) {
        NestedField field = source.findField(pick.sourceId());
        NestedField path =
            pick.isHashed() ? field : NestedField.from(field).ofType(column.type()).build();
        for (NestedField parent : TypeUtil.ancestorFields(source, pick.sourceId())) {
          path = NestedField.from(parent).ofType(StructType.of(path)).build();
        }
        fields = including(fields, path);
      }
    }
    return new Schema(fields);
  }

  /** What makes a column, unless the reader does. */
  public Optional<Pick> computation(NestedField column) {
    return selection
        .derivation(column.fieldId())
        .filter(pick -> pick.mask() != null || source.asStruct().field(pick.sourceId()) == null);
  }

  public Hasher hasher(Pick pick) {
    return new Hasher(source.findType(pick.sourceId()), requireNonNull(pick.mask()), key);
  }

  /**
   * For records of the {@link #readSchema}, on one thread. A result is valid until the next call.
   */
  public UnaryOperator<Record> newFunction() {
    if (isIdentity()) {
      return UnaryOperator.identity();
    }
    Schema read = readSchema();
    return build(columns.asStruct(), column -> getter(column, read));
  }

  private Function<Record, @Nullable Object> getter(NestedField column, Schema read) {
    Pick pick = computation(column).orElse(null);
    if (pick == null || pick.mask() == null) {
      return value(column, read);
    } else if (pick.mask() == Mask.NULLIFY) {
      return row -> null;
    }
    Hasher hasher = hasher(pick);
    InternalRecordWrapper internal = new InternalRecordWrapper(read.asStruct());
    Accessor<StructLike> accessor = read.accessorForField(pick.sourceId());
    return row -> {
      Object value = accessor.get(internal.wrap(row));
      return value == null ? null : new String(hasher.hash(value), UTF_8);
    };
  }

  /** A field at any depth, without what was read of it only for other columns. */
  private static Function<Record, @Nullable Object> value(NestedField field, Schema read) {
    Function<Record, @Nullable Object> getter = row -> row;
    List<NestedField> path = new ArrayList<>(TypeUtil.ancestorFields(read, field.fieldId()));
    Collections.reverse(path);
    path.add(read.findField(field.fieldId()));
    for (NestedField step : path) {
      getter = then(getter, struct -> struct.getField(step.name()));
    }
    Type type = read.findType(field.fieldId());
    return type instanceof StructType struct && !type.equals(field.type())
        ? then(
            getter,
            build(field.type().asStructType(), inner -> value(inner, struct.asSchema()))::apply)
        : getter;
  }

  private static Function<Record, @Nullable Object> then(
      Function<Record, @Nullable Object> first, Function<Record, @Nullable Object> next) {
    return row -> first.apply(row) instanceof Record struct ? next.apply(struct) : null;
  }

  private static UnaryOperator<Record> build(
      StructType type, Function<NestedField, Function<Record, @Nullable Object>> getters) {
    List<Function<Record, @Nullable Object>> fields = type.fields().stream().map(getters).toList();
    Record shaped = GenericRecord.create(type);
    return row -> {
      for (int i = 0; i < fields.size(); i++) {
        shaped.set(i, fields.get(i).apply(row));
      }
      return shaped;
    };
  }

  private static List<NestedField> including(List<NestedField> fields, NestedField path) {
    List<NestedField> all = new ArrayList<>(fields);
    StructType struct = StructType.of(fields);
    NestedField present = struct.field(path.fieldId());
    if (present == null) {
      boolean taken = struct.field(path.name()) != null;
      all.add(
          taken
              ? NestedField.from(path).withName(path.name() + "_" + path.fieldId()).build()
              : path);
    } else if (present.type() instanceof StructType inner) {
      List<NestedField> wider = inner.fields();
      for (NestedField field : path.type().asStructType().fields()) {
        wider = including(wider, field);
      }
      all.set(all.indexOf(present), NestedField.from(present).ofType(StructType.of(wider)).build());
    }
    return all;
  }
}
