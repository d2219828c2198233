package io.icewake.source.internal.file;

import io.icewake.serializers.internal.Feature;
import io.icewake.serializers.internal.Line;
import io.icewake.source.internal.base.Columns;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.AvroFormatModel;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * How Iceberg's readers are asked for some columns of one file. Unless it {@linkplain #isPlain is
 * plain}, only generic records can be read, and their values are of the file's types: the caller
 * converts them. A struct may then have more fields than were asked for, in another {@linkplain
 * #place order}.
 */
public final class Projection {
  /** Added to a field's id, it gives one that no file has. */
  private static final int ABSENT_IDS = 1_500_000_000;

  private final StoredFile file;
  private final Schema columns;
  private final Map<Integer, @Nullable Object> constants;
  private final ColumnCheck check;
  private final NullStructs nullStructs;
  private final StructType asked;

  /**
   * Checks the file's columns.
   *
   * @param partitionValues by field id, in Iceberg's internal form
   * @throws Refusal if they cannot give the wanted ones
   */
  public Projection(
      StoredFile file, Schema columns, Map<Integer, @Nullable Object> partitionValues) {
    LineTypes.checkValues(columns);
    this.file = file;
    this.columns = columns;
    this.constants = new HashMap<>();
    if (isOrc()) {
      // Iceberg's ORC reader refuses a file that lacks a column with a default, but takes
      // constants.
      TypeUtil.indexById(columns.asStruct()).values().stream()
          .filter(field -> field.initialDefault() != null && orcFileLacks(field))
          .forEach(field -> constants.put(field.fieldId(), field.initialDefault()));
    }
    constants.putAll(partitionValues);
    this.check = new ColumnCheck(file, columns, constants.keySet());
    this.nullStructs = new NullStructs(file, columns, constants.keySet());
    this.asked = ask(columns.asStruct());
  }

  /** Refuses a file whose columns cannot give the wanted ones. */
  public static void check(StoredFile file, Schema columns) {
    var unused = new Projection(file, columns, Map.of());
  }

  public boolean isPlain() {
    return check.isPlain() && asked.equals(columns.asStruct());
  }

  /** Whether the reader gives the field's values as signed, though they are not. */
  public boolean isUnsigned(NestedField field) {
    return check.unsignedIds().contains(field.fieldId());
  }

  /** Where a wanted field is in the struct of a {@linkplain #records record}. */
  public int place(NestedField field, int wantedPlace) {
    return nullStructs.place(field, wantedPlace);
  }

  public ReadBuilder<Record, ?> records() {
    if (!check.hasEnum()) {
      return builder(Record.class, GenericDataUtil::internalToGeneric);
    }
    for (int id : constants.keySet()) {
      if (!Feature.ENUM_CONSTANTS.isPresent() && columns.findField(id) != null) {
        throw new Refusal(
            "Cannot read column %s of %s: Iceberg 1.11 gives no partition value for an Avro file with"
                + " an enum. Run on Flink 2.1, or rewrite the file",
            columns.findColumnName(id), file.entry().location());
      }
    }
    // The generic reader fails on an Avro enum, wanted or not. This one gives internal values.
    ReadBuilder<Record, ?> builder =
        AvroFormatModel.<Record, Void>create(
                Record.class,
                Void.class,
                null,
                (schema, fileSchema, engineSchema, unused) -> {
                  InternalReader<Record> reader = InternalReader.create(schema);
                  Line.setConstants(reader, constants);
                  return reader;
                })
            .readBuilder(file.input());
    return project(builder, asked.asSchema());
  }

  /** A reader of a plain projection, for rows of any class. */
  public <T> ReadBuilder<T, ?> builder(
      Class<T> rowClass, BiFunction<Type, Object, Object> fromInternal) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    constants.forEach(
        (id, value) ->
            values.put(id, value == null ? null : fromInternal.apply(columns.findType(id), value)));
    return open(rowClass, asked.asSchema()).idToConstant(values);
  }

  private <T> ReadBuilder<T, ?> open(Class<T> rowClass, Schema schema) {
    return project(
        FormatModelRegistry.readBuilder(file.entry().format(), rowClass, file.rowsInput()), schema);
  }

  private <T> ReadBuilder<T, ?> project(ReadBuilder<T, ?> builder, Schema schema) {
    if (!file.names().goesByPosition(file.entry().format())) {
      builder.withNameMapping(file.names().mapping());
    }
    return builder.project(schema);
  }

  private StructType ask(StructType struct) {
    List<NestedField> fields = new ArrayList<>();
    for (NestedField field : struct.fields()) {
      NestedField.Builder asking = NestedField.from(field);
      if (check.nullIds().contains(field.fieldId())) {
        asking =
            NestedField.optional(field.name())
                .withId(ABSENT_IDS + field.fieldId())
                .ofType(Types.BooleanType.get());
      } else if (field.type() instanceof StructType nested) {
        asking.ofType(nullStructs.arranged(field, padded(ask(nested), field)));
      } else if (!check.bytesIds().isEmpty() && !constants.containsKey(field.fieldId())) {
        asking = NestedField.from(withBytes(field));
      }
      nullStructs.checkElements(field);
      // ORC's columns are not known here, so its reader must tell when a delete's key is missing.
      if (isOrc() && file.entry().content() != FileContent.DATA) {
        asking.asRequired();
      }
      fields.add(asking.build());
    }
    return StructType.of(fields);
  }

  private NestedField withBytes(NestedField field) {
    if (check.bytesIds().contains(field.fieldId())) {
      return NestedField.optional(field.fieldId(), field.name(), Types.BinaryType.get());
    }
    return field.type() instanceof Type.NestedType nested
        ? NestedField.from(field)
            .ofType(
                Columns.withFields(nested, nested.fields().stream().map(this::withBytes).toList()))
            .build()
        : field;
  }

  /** ORC's reader drops a struct that holds only constants, and would not see where it is null. */
  private StructType padded(StructType struct, NestedField parent) {
    if (!isOrc()
        || !struct.fields().stream().allMatch(field -> constants.containsKey(field.fieldId()))) {
      return struct;
    }
    List<NestedField> fields = new ArrayList<>(struct.fields());
    fields.add(
        NestedField.optional(ABSENT_IDS + parent.fieldId(), "#padding", Types.BooleanType.get()));
    return StructType.of(fields);
  }

  private boolean orcFileLacks(NestedField field) {
    Schema alone = TypeUtil.select(columns, Set.of(field.fieldId()));
    try (CloseableIterable<Record> rows = open(Record.class, alone).build()) {
      rows.iterator().close();
      return false;
    } catch (UnsupportedOperationException refused) {
      return true;
    } catch (IOException e) {
      throw ReadFailure.naming(file.entry().location(), e);
    }
  }

  private boolean isOrc() {
    return file.entry().format() == FileFormat.ORC;
  }
}
