package io.icewake.source.internal.file;

import io.icewake.serializers.internal.Feature;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.file.FileColumn.Encoding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * Parquet tells in a struct's columns whether the struct is null. Iceberg 1.11 asks the first field
 * that has a value, which may be a default or a partition value, and guesses if there is none. So
 * it is given a stored column first.
 */
final class NullStructs {
  private final StoredFile file;
  private final Schema wanted;
  private final Set<Integer> constantIds;
  private final Map<Integer, Integer> places = new HashMap<>();

  NullStructs(StoredFile file, Schema wanted, Set<Integer> constantIds) {
    this.file = file;
    this.wanted = wanted;
    this.constantIds = constantIds;
  }

  /** Where a field is in the struct that the reader gives, if it is wanted at this place. */
  int place(NestedField field, int wantedPlace) {
    return places.isEmpty() ? wantedPlace : places.getOrDefault(field.fieldId(), wantedPlace);
  }

  /** The struct with a stored column first: one of its own, or else one more of the file's. */
  StructType arranged(NestedField field, StructType asked) {
    if (!isMisread(field, asked)) {
      return asked;
    }
    List<FileColumn> others =
        file.column(field).orElseThrow().children().stream()
            .filter(child -> child.id() != null && asked.field(child.id()) == null)
            .toList();
    Optional<NestedField> first =
        asked.fields().stream().filter(this::isRead).findFirst().or(() -> leaf(others));
    if (first.isEmpty()) {
      if (field.isRequired()) {
        return asked;
      }
      throw refusal(field);
    }
    List<NestedField> fields = new ArrayList<>(asked.fields());
    fields.remove(first.get());
    fields.add(0, first.get());
    fields.forEach(each -> places.put(each.fieldId(), fields.indexOf(each)));
    return StructType.of(fields);
  }

  /** Refuses such a struct inside a list or a map. */
  void checkElements(NestedField field) {
    if (!Feature.NULL_STRUCTS.isPresent()
        && (field.type().isListType() || field.type().isMapType())) {
      for (NestedField inner : withDescendants(field).toList()) {
        if (inner.type() instanceof StructType struct && isMisread(inner, struct)) {
          throw refusal(inner);
        }
      }
    }
  }

  private boolean isMisread(NestedField field, StructType asked) {
    return !Feature.NULL_STRUCTS.isPresent()
        && file.entry().format() == FileFormat.PARQUET
        && file.column(field).isPresent()
        && asked.fields().stream()
            .filter(each -> isRead(each) || withDescendants(each).anyMatch(this::isGiven))
            .findFirst()
            .filter(this::isRead)
            .isEmpty();
  }

  /** Whether the reader takes the field, or something inside it, from the file. */
  private boolean isRead(NestedField field) {
    return withDescendants(field)
        .anyMatch(
            each ->
                !each.type().isNestedType()
                    && file.column(each).isPresent()
                    && !constantIds.contains(each.fieldId()));
  }

  private boolean isGiven(NestedField field) {
    return field.initialDefault() != null || constantIds.contains(field.fieldId());
  }

  private static Stream<NestedField> withDescendants(NestedField field) {
    List<NestedField> children =
        field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
    return Stream.concat(Stream.of(field), children.stream().flatMap(NullStructs::withDescendants));
  }

  /** The first readable column, inside the structs that hold it. */
  private static Optional<NestedField> leaf(List<FileColumn> columns) {
    for (FileColumn column : columns) {
      Optional<Type> type =
          column.type().isStructType()
              ? leaf(column.children()).map(StructType::of)
              : Optional.of(column.type())
                  .filter(
                      found -> found.isPrimitiveType() && found.typeId() != Type.TypeID.UNKNOWN);
      if (column.id() != null && column.encoding() != Encoding.UNREADABLE && type.isPresent()) {
        return Optional.of(NestedField.optional(column.id(), "#padding", type.get()));
      }
    }
    return Optional.empty();
  }

  private Refusal refusal(NestedField struct) {
    return new Refusal(
        "Cannot read %s: Iceberg 1.11 cannot tell where column %s is null, since the file does not"
            + " give its first field. Run on Flink 2.1, or rewrite the file",
        file.entry().location(), wanted.findColumnName(struct.fieldId()));
  }
}
