package io.icewake.source.internal.file;

import io.icewake.serializers.internal.Feature;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.FileColumn.Encoding;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Holds the columns of a file against those that are wanted of it. Where Iceberg's readers would
 * give wrong values or fail obscurely, it refuses the file by name.
 */
final class ColumnCheck {
  private static final Set<TypeID> BYTES = Set.of(TypeID.BINARY, TypeID.FIXED, TypeID.STRING);
  private static final Set<TypeID> INSTANTS = Set.of(TypeID.TIMESTAMP, TypeID.TIMESTAMP_NANO);

  /** These have no Iceberg type in a file's schema, or no values. */
  private static final Set<TypeID> OPAQUE =
      Set.of(TypeID.VARIANT, TypeID.GEOMETRY, TypeID.GEOGRAPHY, TypeID.UNKNOWN);

  private final StoredFile file;
  private final Schema wanted;
  private final Set<Integer> constantIds;
  private final Set<Integer> unsignedIds = new HashSet<>();
  private final Set<Integer> nullIds = new HashSet<>();
  private final Set<Integer> bytesIds = new HashSet<>();
  private final boolean hasEnum;
  private boolean plain = true;

  ColumnCheck(StoredFile file, Schema wanted, Set<Integer> constantIds) {
    this.file = file;
    this.wanted = wanted;
    this.constantIds = constantIds;
    List<FileColumn> columns = file.columns().orElse(List.of());
    this.hasEnum =
        FileColumn.all(columns).anyMatch(column -> column.declared().equals(AvroColumns.ENUM));
    if (!Feature.VARIANTS.isPresent() && FileColumn.all(columns).anyMatch(FileColumn::isVariant)) {
      // Wanted or not, only the generic reader gets past it.
      plain = false;
      LineTypes.checkVariantReader(file.entry());
    }
    if (file.columns().isPresent()) {
      checkFields(wanted.columns(), columns, file.names().mapping().asMappedFields());
    } else {
      // ORC's reader refuses other types, but an imported file may have other scales, or nulls.
      plain = file.names().mappingJson() == null;
    }
  }

  /** Whether each reader gives the wanted types as it is. */
  boolean isPlain() {
    return plain && !hasEnum;
  }

  boolean hasEnum() {
    return hasEnum;
  }

  Set<Integer> unsignedIds() {
    return unsignedIds;
  }

  /** The columns of the type that holds only nulls, which Iceberg has no reader for. */
  Set<Integer> nullIds() {
    return nullIds;
  }

  /**
   * The strings that are stored as bare bytes, which the readers would decode whatever they are.
   */
  Set<Integer> bytesIds() {
    return bytesIds;
  }

  private void checkFields(
      List<NestedField> fields, List<FileColumn> columns, @Nullable MappedFields names) {
    Map<@Nullable Integer, FileColumn> byId = new HashMap<>();
    Map<Integer, FileColumn> byName = new HashMap<>();
    for (FileColumn column : columns) {
      byId.put(column.id(), column);
      MappedField named = ColumnNames.find(names, column);
      if (named != null) {
        byName.put(named.id(), column);
      }
    }
    for (NestedField field : fields) {
      FileColumn column = byId.get(field.fieldId());
      FileColumn namesake = byName.get(field.fieldId());
      if (constantIds.contains(field.fieldId())) {
        plain &= column == null || column.holdsPlainly(field.type());
      } else if (field.fieldId() == MetadataColumns.ROW_POSITION.fieldId()) {
        // The readers count it, also where Paimon has stored another column under its id.
      } else if (field.fieldId() == MetadataColumns.ROW_ID.fieldId() && column != null) {
        throw refusal(
            field,
            "is stored, but the file has no first row id, so Iceberg's reader would lose it");
      } else if (namesake != null && isMistaken(namesake, column)) {
        throw refusal(field, "has no field id in the file, and Iceberg's reader would not find it");
      } else if (column != null) {
        checkColumn(field, column, names);
      } else if (isIndispensable(field)) {
        throw refusal(
            field, "is required, and the file has no column of its field id " + field.fieldId());
      }
    }
  }

  /** Whether the column that has a field's name is not the one that the readers take for it. */
  private boolean isMistaken(FileColumn namesake, @Nullable FileColumn taken) {
    return file.isNumberedByPosition()
        ? !namesake.equals(taken)
        : taken == null && namesake.id() == null;
  }

  private boolean isIndispensable(NestedField field) {
    return file.entry().content() != FileContent.DATA
        || (field.isRequired() && field.initialDefault() == null);
  }

  private void checkColumn(NestedField field, FileColumn column, @Nullable MappedFields names) {
    Type type = field.type();
    plain &= field.isOptional() || !column.optional();
    if (OPAQUE.contains(type.typeId())) {
      return;
    }
    if (column.type().typeId() == TypeID.UNKNOWN) {
      nullIds.add(field.fieldId());
    } else if (column.encoding() == Encoding.UNREADABLE
        || (column.encoding() == Encoding.UNSIGNED && type.typeId() != TypeID.LONG)
        || !converts(column.type(), type)) {
      throw refusal(
          field,
          "is %s in the table and %s in the file, which Iceberg's reader cannot read as that"
              .formatted(
                  type.isNestedType() ? type.typeId().name().toLowerCase(Locale.ROOT) : type,
                  column.declared()));
    } else if (type.isNestedType()) {
      MappedField named = names == null ? null : names.field(field.fieldId());
      checkChildren(field, column, named == null ? null : named.nestedMapping());
    } else {
      plain &= column.holdsPlainly(type);
      if (column.encoding() == Encoding.UNSIGNED) {
        unsignedIds.add(field.fieldId());
      } else if (type.typeId() == TypeID.STRING && column.type().typeId() == TypeID.BINARY) {
        bytesIds.add(field.fieldId());
      }
    }
  }

  private void checkChildren(NestedField field, FileColumn column, @Nullable MappedFields names) {
    List<NestedField> fields = field.type().asNestedType().fields();
    if (field.type().isStructType()) {
      checkFields(fields, column.children(), names);
      return;
    }
    // Elements are matched by their place, but Parquet's reader fetches only the ids that it knows,
    // or whole columns where it numbers them itself.
    boolean fetched = file.entry().format() != FileFormat.PARQUET || file.isNumberedByPosition();
    for (int i = 0; i < column.children().size(); i++) {
      FileColumn child = column.children().get(i);
      checkColumn(fields.get(i), child, names);
      fetched |= child.type().isNestedType() || Objects.equals(child.id(), fields.get(i).fieldId());
    }
    if (!fetched) {
      throw refusal(field, "has elements without their field ids in the file");
    }
  }

  /** Whether each value of the stored type means one value of the wanted type. */
  private boolean converts(Type stored, Type type) {
    TypeID from = stored.typeId();
    TypeID to = type.typeId();
    return from == to
        || switch (to) {
          case LONG, DATE -> from == TypeID.INTEGER;
          case DOUBLE -> from == TypeID.FLOAT;
          case TIME -> from == TypeID.LONG;
          // The reader of a file with enums gives bare numbers, whose unit is then unknown.
          case TIMESTAMP, TIMESTAMP_NANO ->
              from == TypeID.LONG || from == TypeID.DATE || (INSTANTS.contains(from) && !hasEnum);
          case STRING -> BYTES.contains(from);
          case BINARY, FIXED -> BYTES.contains(from) || from == TypeID.UUID;
          case UUID -> from == TypeID.BINARY || from == TypeID.FIXED;
          default -> false;
        };
  }

  private Refusal refusal(NestedField field, String problem) {
    return file.refusal(wanted.findColumnName(field.fieldId()), problem);
  }
}
